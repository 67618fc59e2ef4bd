"""Adds to the plan's record of where the work stands."""

import json

from workdoc_grammar.edits.guard import same_forks
from workdoc_grammar.edits.writing import as_line, bullet, insert_lines, insert_paragraphs, set_box
from workdoc_grammar.errors import require
from workdoc_grammar.layout.labels import STATE_LABELS
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.plan import Plan
from workdoc_grammar.work.items import Item


def add_section(plan: Plan, key: str, text: str) -> Plan:
    """Adds a paragraph under the key's heading, and the heading if there is none: work state above the forks."""
    if regions := [region for region in plan.work.named(key) if region.opener]:
        last = [regions[-1].opener, *(row for row in regions[-1].rows if row.kind != "rule")][-1]
        assert last
        return insert_paragraphs(plan, last.end, text)
    openers = [region.opener for region in plan.work.regions if region.opener and not region.is_labelled]
    level = next((opener.level for opener in openers if opener.level > 1), 2)
    later = [opener.line for opener in plan.work.openers("approval")] if key != "approval" else []
    if key in STATE_LABELS:
        titles = [part.section.headings[0].title.casefold() if part.section.headings else "" for part in plan.parts]
        later += [
            at
            for at, part, title in zip(plan.starts, plan.parts, titles, strict=False)
            if part.fork or title == "forks"
        ]
        later += [opener.line for opener in plan.work.openers("steps") if opener.line]
    line = min(later, default=plan.line_count)
    ends_fork = line == plan.line_count and (fork := plan.parts[-1].fork) and fork.rule is None
    heading = f"{'#' * level} {sentence_case(key.replace('_', ' '))}"
    return insert_paragraphs(plan, line, *(["---"] if ends_fork else []), heading, text)


def add_note(plan: Plan, key: str, text: str) -> Plan:
    """Adds an item to the work state, in the form that the plan keeps it in. The same item is added once."""
    require(comparable(text), "the note is empty")
    items = plan.work.items(key)
    if any(comparable(item.text) == comparable(as_line(text)) for item in items):
        return plan
    regions = plan.work.named(key)
    last = items[-1].row if items else regions[-1].opener if regions else None
    words = json.dumps(as_line(text), ensure_ascii=False) if last and last.is_yaml else as_line(text)
    if last and last.kind == "item":
        end = max(row.end for region in regions for row in region.rows if row.kind == "item")
        after = insert_lines(plan, end, plan.line(last.line)[: last.column] + words)
    elif last and last.is_yaml:
        # A value on the key's own line cannot take a list below it, so the item goes under a heading.
        item = f"{' ' * last.indent}- {words}"
        after = _under_new_heading(plan, key, text) if last.after_label else insert_lines(plan, last.end, item)
    elif last and last.label and last.kind == "text":
        after = insert_lines(plan, last.end, f"{bullet(plan)} {words}")
    else:
        after = add_section(plan, key, words if key == "goal" else f"{bullet(plan)} {words}")
    require(any(comparable(as_line(text)) == comparable(item.text) for item in after.work.items(key)))
    return same_work(plan, after)


def _under_new_heading(plan: Plan, key: str, text: str) -> Plan:
    heading = f"## {sentence_case(key.replace('_', ' '))}"
    return insert_paragraphs(plan, plan.line_count, heading, f"{bullet(plan)} {as_line(text)}")


def same_consent(before: Plan, after: Plan) -> None:
    """No verdict came or went, and no step slipped out from behind a gate."""
    old, new = before.work, after.work
    verdicts = [[(entry.verdict, entry.digest) for entry in work.approvals] for work in (old, new)]
    require(verdicts[0] == verdicts[1], "only a person can approve, reject or request changes")
    is_held = all(new.is_gated(b) for a, b in zip(old.steps, new.steps, strict=False) if old.is_gated(a))
    # A gate before a step that was missing held everything back, and rightly lets go once that step is there.
    found_its_step = len(new.steps) > len(old.steps) and any(gate.unknown_step for gate in old.gates)
    require(len(old.gates) <= len(new.gates) and (is_held or found_its_step), "that would remove an approval gate")


def same_work(before: Plan, after: Plan) -> Plan:
    old, new = before.work, same_forks(before, after).work
    require([(step.text, step.state) for step in old.steps] == [(step.text, step.state) for step in new.steps])
    require([len(step.evidence) for step in old.steps] == [len(step.evidence) for step in new.steps])
    same_consent(before, after)
    return after


def tick(plan: Plan, item: Item) -> Plan:
    """Marks an item of evidence or a checkpoint as met."""
    require(item.row.kind == "item" and not item.row.is_yaml, "only an item of a Markdown list has a box")
    return same_work(plan, set_box(plan, item.row, "x"))
