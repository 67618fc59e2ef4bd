"""Adds to the plan's record of where the work stands."""

from workdoc_grammar.edits.guard import require, same_forks
from workdoc_grammar.edits.writing import as_line, bullet, insert_lines, insert_paragraphs
from workdoc_grammar.inline import comparable
from workdoc_grammar.plan import Plan
from workdoc_grammar.text import content_end, sentence_case


def add_note(plan: Plan, key: str, text: str) -> Plan:
    """Adds an item under the key's heading, and the heading if it is not there. The same item is added once."""
    require(comparable(text), "the note is empty")
    name = key.replace("_", " ")
    item = as_line(text) if key == "goal" else f"{bullet(plan)} {as_line(text)}"
    titles = [comparable(part.section.headings[0].title) if part.section.headings else "" for part in plan.parts]
    if name not in titles:
        index = next((i for i, part in enumerate(plan.parts) if part.fork or titles[i] == "forks"), len(titles))
        return same_forks(plan, insert_paragraphs(plan, plan.starts[index], f"## {sentence_case(name)}", item))
    index = titles.index(name)
    lines = plan.parts[index].section.lines
    if any(comparable(line) == comparable(text) for line in lines):
        return plan
    end = content_end(lines, 0, len(lines))
    insert = insert_lines if end > 1 and key != "goal" else insert_paragraphs
    return same_forks(plan, insert(plan, plan.starts[index] + end, item))
