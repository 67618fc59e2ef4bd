"""Adds notes, files and sections to the work state, and checks that such edits leave the steps alone."""

import json
import re

from workdoc_grammar.edits.guard import same_forks
from workdoc_grammar.edits.writing import as_line, bullet, insert_lines, insert_paragraphs, replace_columns, set_box
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.layout.labels import CHECKLISTS
from workdoc_grammar.markdown.inline import as_code, comparable
from workdoc_grammar.markdown.paths import paths_in
from workdoc_grammar.markdown.text import sentence_case, shorten
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import GUEST_FORKS
from workdoc_grammar.work.file_entries import FileEntry
from workdoc_grammar.work.items import Item

_ORDER = (
    *("goal", "invariants", "facts", "unknowns", "next_action", "decisions", "files", "unchanged", "steps", "gate"),
    *("risks", "cost", *CHECKLISTS, "work_record", "approval"),
)
_FORK_HEADINGS = ("forks", GUEST_FORKS.casefold())


def add_section(plan: Plan, key: str, text: str) -> Plan:
    """Adds a paragraph under the key's heading, and the heading if there is none."""
    if regions := [region for region in plan.work.named(key) if region.opener]:
        last = [regions[-1].opener, *(row for row in regions[-1].rows if row.kind != "rule")][-1]
        assert last
        return insert_paragraphs(plan, last.end, text)
    openers = [region.opener for region in plan.work.regions if region.opener and not region.is_labelled]
    level = next((opener.level for opener in openers if opener.level > 1), 2)
    line = _place_for(plan, key)
    ends_fork = line == plan.line_count and (fork := plan.parts[-1].fork) and fork.rule is None
    heading = f"{'#' * level} {sentence_case(key.replace('_', ' '))}"
    return insert_paragraphs(plan, line, *(["---"] if ends_fork else []), heading, text)


def _place_for(plan: Plan, key: str) -> int:
    """The line for a new section: above the forks, where a reader finds it, except that Approval comes last."""
    if key == "approval":
        return plan.line_count
    if key == "work_record":
        return min((opener.line for opener in plan.work.openers("approval") if opener.level), default=plan.line_count)
    later = [
        opener.line for label in _ORDER[_ORDER.index(key) + 1 :] for opener in plan.work.openers(label) if opener.line
    ]
    for start, part in zip(plan.starts, plan.parts, strict=False):
        if part.fork or (part.section.headings and part.section.headings[0].title.casefold() in _FORK_HEADINGS):
            return min([start, *later])
    return min(later, default=plan.line_count)


def add_note(plan: Plan, key: str, text: str) -> Plan:
    """Adds an item to the work state, in the form that the plan keeps it in. The same item is added once."""
    require(comparable(text), "the note is empty")
    items = plan.work.items(key)
    if any(comparable(item.text) == comparable(as_line(text)) for item in items):
        return plan
    require(key != "goal" or not items, "the plan has a goal already")
    regions = plan.work.named(key)
    last = items[-1].row if items else regions[-1].opener if regions else None
    words = json.dumps(as_line(text), ensure_ascii=False) if last and last.is_yaml else as_line(text)
    if key in CHECKLISTS and not (last and last.is_yaml):
        words = f"[ ] {words}"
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
    require(
        sum(item.is_ticked for item in after.work.items(key)) == sum(item.is_ticked for item in items),
        "a new item is not met",
    )
    return same_work(plan, after)


def add_file(plan: Plan, text: str, *, changes: bool) -> Plan:
    """Lists files as to change or to leave. `text` is a path, perhaps with others or with a reason."""
    entry = as_line(text if "`" in text else re.sub(r"^[^\s:,]+", r"`\g<0>`", text.strip()))
    names = [path.name for path in paths_in(entry)]
    require(names, f"“{shorten(text)}” names no file or folder; give a path, and end a folder's with /")
    listed = {file.name: file.changes for file in plan.work.files}
    if listed.get(names[0]) == changes:
        return plan
    require(names[0] not in listed, f"{names[0]} is listed {'as unchanged' if changes else 'to change'}")
    line = f"{bullet(plan)} {'Change' if changes else 'Unchanged'}: {entry}"
    rows = [row for region in plan.work.named("files")[-1:] for row in region.rows if row.kind != "rule"]
    after = (
        insert_lines(plan, rows[-1].end, line) if rows and rows[-1].kind == "item" else add_section(plan, "files", line)
    )
    is_read = any((file.name, file.changes) == (names[0], changes) for file in after.work.files)
    require(is_read, f"{names[0]} cannot be added to this plan's list of files; revise that list")
    return same_work(plan, after)


def allow_file(plan: Plan, name: str) -> Plan:
    """Lists a file as to change, and takes it off the unchanged list if it is there by that name."""
    after = plan
    while entry := next((each for each in after.work.file_entries if not each.changes and name in each.names), None):
        after = _without_entry(after, entry, name)
    others = [[each.names for each in version.work.file_entries if name not in each.names] for version in (plan, after)]
    require(others[0] == others[1], f"{name} cannot be taken off this plan's unchanged list; revise that list")
    return add_file(same_work(plan, after), as_code(name), changes=True)


def _without_entry(plan: Plan, entry: FileEntry, name: str) -> Plan:
    is_alone = sum(each.line == entry.line for each in plan.work.file_entries) == 1
    if is_alone:
        return plan.spliced(entry.line, entry.end, [])
    written = rf"`?(?<![\w./-]){re.escape(name)}(?![\w/-]|\.\w)`?"
    for line in range(entry.line, entry.end):
        if found := re.search(rf"{written}(?:,|,? and) ?|(?:,|,? and) {written}", plan.line(line)):
            return replace_columns(plan, line, found.span(), "")
    raise RefusedError(f"{name} cannot be taken off this plan's unchanged list; revise that list")


def _under_new_heading(plan: Plan, key: str, text: str) -> Plan:
    heading = f"## {sentence_case(key.replace('_', ' '))}"
    return insert_paragraphs(plan, plan.line_count, heading, f"{bullet(plan)} {as_line(text)}")


def same_consent(before: Plan, after: Plan) -> None:
    """Refuses if a verdict was added or removed, or a gated step is no longer gated."""
    old, new = before.work, after.work
    verdicts = [[(entry.verdict, entry.digest) for entry in work.approvals] for work in (old, new)]
    require(verdicts[0] == verdicts[1], "only a person can approve, reject or request changes")
    is_held = all(new.is_gated(b) for a, b in zip(old.steps, new.steps, strict=False) if old.is_gated(a))
    # A gate that names a missing step blocks every step. Once that step is added, the earlier ones are rightly free.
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
