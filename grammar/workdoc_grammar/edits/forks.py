"""Edits one fork: its marker and number, and its Input, Reply and Resolution slots."""

from workdoc_grammar.edits.guard import changed_fork
from workdoc_grammar.edits.writing import as_line, as_text, insert_paragraphs, replace_columns
from workdoc_grammar.errors import RefusedError, require
from workdoc_grammar.layout.headings import SHORTCODES, SLOT_LABEL, Marker
from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.answers import read_answer
from workdoc_grammar.threads.forks.fork import Fork, Slot
from workdoc_grammar.threads.forks.seal import SEAL, seal_for
from workdoc_grammar.threads.options import Option

ROOM = "\n\n"
"""Goes below an empty Input. With one blank line, an answer would be directly above `---`, and render as a heading."""


def slot_heading(fork: Fork, name: str) -> str:
    level = next((slot.level for slot in reversed(fork.slots) if slot.level), min(fork.heading.level + 1, 6))
    return f"{'#' * level} {name}"


def set_marker(plan: Plan, fork: Fork, marker: Marker) -> Plan:
    heading, line = fork.heading, plan.line_of(fork)
    if heading.marker is marker:
        return plan
    if heading.marker:
        is_shortcode = plan.line(line)[heading.marker_columns[0]] == ":"
        after = replace_columns(
            plan, line, heading.marker_columns, SHORTCODES[marker] if is_shortcode else marker.value
        )
    else:
        after = replace_columns(plan, line, (heading.column, heading.column), f"{marker.value} ")
    require(changed_fork(plan, after, fork).heading.marker is marker)
    return after


def renumber(plan: Plan, fork: Fork) -> Plan:
    """Gives a fork that has a number the next free one."""
    after = replace_columns(plan, plan.line_of(fork), fork.heading.number_columns, str(plan.next_number))
    require(changed_fork(plan, after, fork).number == plan.next_number)
    return after


def append_to_fork(plan: Plan, fork: Fork, *paragraphs: str, marker: Marker | None = None) -> tuple[Plan, Fork]:
    """Adds paragraphs below the fork's last text, and gives the plan and the fork that result."""
    require(not plan.is_swallowed(fork), f"an open code fence or comment in {fork.name} hides what follows; close it")
    after = insert_paragraphs(plan, plan.line_of(fork) + fork.end, *paragraphs) if paragraphs else plan
    changed = changed_fork(plan, after, fork)
    require(
        [slot.source.strip() for slot in changed.inputs[: len(fork.inputs)]] == [s.source.strip() for s in fork.inputs]
    )
    if marker:
        after = set_marker(after, changed, marker)
    return after, changed_fork(plan, after, fork)


def add_input(plan: Plan, fork: Fork) -> Plan:
    """Adds an Input to a fork that has none, above any Resolution."""
    require(not fork.live_input, f"{fork.name} has an Input already")
    line = fork.resolution.line if fork.resolution else fork.end
    after = insert_paragraphs(plan, plan.line_of(fork) + line, slot_heading(fork, "Input"))
    added = changed_fork(plan, after, fork).live_input
    require(added and not added.text)
    return after


def label_to_heading(plan: Plan, fork: Fork, slot: Slot) -> Plan:
    """Turns `**Input:** text` into a heading with the text below it."""
    line = plan.line_of(fork) + slot.line
    label = SLOT_LABEL.match(plan.line(line))
    assert label
    heading = slot_heading(fork, "Input") + ("\n\n" if plan.line(line)[label.end() :].strip() else "")
    after = replace_columns(plan, line, (0, label.end()), heading)
    require(changed_fork(plan, after, fork).answer[:2] == fork.answer[:2])
    return after


def answer(plan: Plan, fork: Fork, text: str) -> Plan:
    """Adds the human's words to the live Input, below anything that is there."""
    require(text.strip(), "the answer is empty")
    require(fork.state != "settled", f"{fork.name} is settled; reopen it first")
    said = read_answer(text, fork.options, fork.advice)
    if said.kind == fork.answer.kind == "plain" and said.option == fork.answer.option:
        return plan  # Said twice, it would no longer be a plain answer.
    if fork.outdated and fork.answer.kind != "empty":
        # The changed Input and the outdated Resolution become history.
        fresh = _hand_back(plan, fork)
        return answer(fresh, changed_fork(plan, fresh, fork), text)
    if not fork.live_input:
        with_input = add_input(plan, fork)
        return answer(with_input, changed_fork(plan, with_input, fork), text)
    slot = fork.live_input
    end = content_end(fork.section.lines, slot.body, slot.end)
    line = plan.line_of(fork) + end
    # Drop the blank lines that were left for typing.
    tidy = plan.spliced(line, line + slot.end - end - 1, []) if slot.end - end > 1 else plan
    after = insert_paragraphs(tidy, line, as_text(text))
    changed = changed_fork(plan, after, fork)
    require(len(changed.slots) == len(fork.slots) and changed.inputs[-1].source.strip().endswith(as_text(text)))
    return after


def write_resolution(plan: Plan, fork: Fork, option: Option | None, text: str) -> tuple[Plan, Fork]:
    """Adds a Resolution, its seal and the ✅. An earlier Resolution stays above it as history."""
    body = as_text(text)
    if option:
        starts_block = body.startswith(("```", "~~~", "- ", "* ", "> ", "|"))
        body = f"**{option.label}.**" + ("\n\n" if starts_block else " ") + body
    last = fork.slots[-1] if fork.slots else None
    has_empty_heading = last and last.kind == "resolution" and not last.text and not last.sealed
    heading = [] if has_empty_heading else [slot_heading(fork, "Resolution")]
    seal = seal_for(fork.live_input.source if fork.live_input else "", body)
    after, changed = append_to_fork(plan, fork, *heading, body.rstrip(), seal, marker=Marker.SETTLED)
    require(changed.resolution and changed.resolution.source.rstrip().endswith(body.rstrip()))
    require(len(changed.inputs) == len(fork.inputs) and (not option or changed.resolved_option == option))
    return after, changed


def let_stand(plan: Plan, fork: Fork) -> Plan:
    """Seals an outdated Resolution again, as it now reads. Whatever was typed below it stays."""
    slot = fork.outdated
    if not slot or not slot.sealed or not slot.text:
        raise RefusedError(f"{fork.name} has no Resolution that could stand")
    at, said = plan.line_of(fork), fork.live_input.source if fork.live_input else ""
    if slot.sealed.below:
        seal = seal_for(said, f"{slot.sealed.above}\n{slot.sealed.below}")
        after = insert_paragraphs(plan, at + content_end(fork.section.lines, slot.body, slot.end), seal)
    else:
        line, old = [
            (line, found) for line, text in fork.section.prose(slot.body, slot.end) if (found := SEAL.match(text))
        ][-1]
        after = replace_columns(plan, at + line, old.span(), seal_for(said, slot.sealed.above))
    after = set_marker(after, changed_fork(plan, after, fork), Marker.SETTLED)
    require(changed_fork(plan, after, fork).resolution)
    return after


def reply(plan: Plan, fork: Fork, text: str) -> Plan:
    """Adds a Reply and a fresh Input, which hands the fork back to the human."""
    require(text.strip(), "the reply is empty")
    return _hand_back(plan, fork, slot_heading(fork, "Reply"), as_text(text))


def reopen(plan: Plan, fork: Fork, why: str = "") -> Plan:
    """Reopens a settled fork. The old Resolution stays as history, and no longer binds."""
    require(fork.state == "settled" or fork.resolution or fork.outdated, f"{fork.name} is not settled")
    if why.strip():
        return reply(plan, fork, why)
    if fork.live_input and fork.answer.kind == "empty" and not (fork.resolution or fork.outdated):
        return set_marker(plan, fork, Marker.OPEN)
    return _hand_back(plan, fork)


def _hand_back(plan: Plan, fork: Fork, *paragraphs: str) -> Plan:
    heading = slot_heading(fork, "Input") + ("" if fork.rule is None else ROOM)
    after, changed = append_to_fork(plan, fork, *paragraphs, heading, marker=Marker.OPEN)
    require(changed.state == "open" and len(changed.inputs) == len(fork.inputs) + 1)
    return after


def hold(plan: Plan, fork: Fork, why: str) -> Plan:
    """Sets ⚠️ and says why in a Reply. The answer above it stays the live one."""
    require(why.strip(), "a hold needs its reason")
    if fork.is_held:
        return plan
    paragraphs = slot_heading(fork, "Reply"), f"On hold: {as_line(why)}"
    after, changed = append_to_fork(plan, fork, *paragraphs, marker=Marker.WORKING)
    require(changed.is_held)
    return after
