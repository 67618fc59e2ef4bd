"""Edits behind quick fixes: closes a block, demotes a heading, ends a fork, dismisses a finding."""

from workdoc_grammar.edits.guard import changed_fork, same_forks
from workdoc_grammar.edits.writing import insert_lines, insert_paragraphs, replace_columns
from workdoc_grammar.errors import require
from workdoc_grammar.layout.unclosed import Unclosed
from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork


def close_block(plan: Plan, index: int, unclosed: Unclosed) -> Plan:
    """Closes the open fence or comment of part `index` above the first thing that it hides."""
    lines, block = plan.parts[index].section.lines, unclosed.block
    end = content_end(lines, block.start + 1, unclosed.first_hidden)
    if end > block.start + 1 and lines[end - 1].strip() == "---":
        end = content_end(lines, block.start + 1, end - 1)
    after = insert_lines(plan, plan.starts[index] + end, block.mark)
    still_open = after.parts[index].unclosed
    require(not still_open or still_open.block.start != block.start)
    return after


def demote_heading(plan: Plan, fork: Fork, line: int) -> Plan:
    """Makes the heading on `line` deep enough to be part of the fork's answer."""
    text = plan.line(line)
    start = len(text) - len(text.lstrip(" "))
    level = min(max(fork.heading.level, fork.inputs[-1].level or 0) + 1, 6)
    after = replace_columns(plan, line, (start, len(text) - len(text[start:].lstrip("#"))), "#" * level)
    require(changed_fork(plan, after, fork).end > fork.end)
    return after


def end_fork(plan: Plan, fork: Fork) -> Plan:
    """Adds the rule that says where the fork ends."""
    return same_forks(plan, insert_paragraphs(plan, plan.line_of(fork) + fork.end, "---"))


def dismiss(plan: Plan, line: int, code: str) -> Plan:
    """Adds the comment that silences `code` in the fork, step or section that holds `line`."""
    index = plan.index_at(line)
    section, fork = plan.parts[index].section, plan.parts[index].fork
    if not fork and (step := plan.work.step_at(line)) and step.row.kind != "heading":
        end = len(plan.shown_line(step.line).rstrip())
        return same_forks(plan, replace_columns(plan, step.line, (end, end), f" <!-- workdoc-ignore: {code} -->"))
    below = plan.starts[index] + section.headings[0].end if section.headings else line
    after = insert_paragraphs(plan, below, f"<!-- workdoc-ignore: {code} -->")
    if not fork:
        return same_forks(plan, after)
    changed_fork(plan, after, fork)
    return after
