"""Adds options to a fork, and moves answers that were typed among the options into its Input."""

from string import ascii_uppercase

from workdoc_grammar.edits.forks import answer
from workdoc_grammar.edits.guard import changed_fork_options
from workdoc_grammar.edits.new_forks import option_lines
from workdoc_grammar.edits.writing import (
    bullet,
    cut_span,
    insert_lines,
    insert_paragraphs,
    replace_columns,
    replace_span,
)
from workdoc_grammar.errors import require
from workdoc_grammar.layout.sections import blocks_between
from workdoc_grammar.markdown.inline import comparable
from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.markdown.text import content_end
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.strays import find_strays
from workdoc_grammar.threads.options import RECOMMENDATION_LABEL, Option, option_named, without_name

_LEAD = pattern(
    r"[ \t]*(?:#{1,6} +|[-*+] +(?:\[[ xX]\] +)?|(?P<number>\d+)[.)] +)?"
    r"(?:[*_]*(?:Option )?\(?(?P<letter>[A-Z])\b[.):]?[*_]*[.):]? +)?"
)


def add_option(plan: Plan, fork: Fork, text: str, *, recommend: bool = False) -> Plan:
    """Adds the next letter below the fork's options."""
    require(fork.state != "settled", f"{fork.name} is settled; reopen it first")
    require(comparable(text), "the option is empty")
    require(len(fork.options) < len(ascii_uppercase), "a fork can have at most 26 options")
    for option in fork.options:
        require(
            comparable(option.in_full) != comparable(text), f"option {option.label} of {fork.name} says that already"
        )
    letter = chr(max((ord(option.letter) for option in fork.options), default=ord("A") - 1) + 1)
    after = _insert(plan, fork, letter, without_name(text, letter))
    changed = changed_fork_options(plan, after, fork)
    added = option_named(changed.options, letter)
    require(
        added and len(changed.options) == len(fork.options) + 1, f"the options of {fork.name} take no other; reword it"
    )
    assert added
    if recommend:
        after = _recommend(after, changed, added)
    answer = changed_fork_options(plan, after, fork).answer
    is_same = fork.answer.kind != "plain" or (answer.option and answer.option.letter) == (
        fork.answer.option and fork.answer.option.letter
    )
    require(is_same, f"the human agreed with the recommendation of {fork.name}, which must stay as it is")
    return after


def _insert(plan: Plan, fork: Fork, letter: str, text: str) -> Plan:
    at, section = plan.line_of(fork), fork.section
    first_slot = fork.slots[0].line if fork.slots else fork.end
    listed = [option for option in fork.options if option.line < first_slot]
    if not listed:
        line = fork.recommendation.line if fork.recommendation else first_slot
        return insert_paragraphs(plan, at + line, option_lines(f"{bullet(plan)} **{letter}.** ", text).rstrip())
    last = listed[-1]
    found = _LEAD.match(section.lines[last.line])
    assert found
    lead = found[0].replace("[x]", "[ ]").replace("[X]", "[ ]")
    if found["letter"] == last.letter and (found["number"] is None):
        lead = lead[: found.start("letter")] + letter + lead[found.end("letter") :]
        lead = lead.rstrip() + "** " if lead.count("**") % 2 else lead
    elif found["number"]:
        lead = f"{int(found['number']) + 1}{lead[found.end('number')]} "
    else:
        lead = lead[: found.start("letter")] if found["letter"] else lead
    item = next((block for block in blocks_between(section, last.line, last.line + 1) if block.kind == "item"), None)
    if item:
        return insert_lines(
            plan, at + content_end(section.lines, item.start, item.end), option_lines(lead, text).rstrip()
        )
    advice = fork.recommendation
    end = advice.line if advice and advice.line > last.line else first_slot
    return insert_paragraphs(plan, at + content_end(section.lines, last.line, end), option_lines(lead, text).rstrip())


def _recommend(plan: Plan, fork: Fork, option: Option) -> Plan:
    """Recommends `option`. The earlier recommendation's text stays, since its reasons still help to choose."""
    at, advice = plan.line_of(fork), fork.recommendation
    label = advice and RECOMMENDATION_LABEL.match(plan.line(at + advice.line))
    if advice and label:
        after = replace_columns(
            plan, at + advice.line, (label.end(), label.end()), f"{option.label}. Before that, it was: "
        )
    else:
        line = fork.slots[0].line if fork.slots else fork.end
        after = insert_paragraphs(plan, at + line, f"**Recommendation:** {option.label}.")
    renewed = changed_fork_options(plan, after, fork).recommendation
    require(
        renewed and renewed.option == option, f"the recommendation of {fork.name} cannot be changed; say it in a reply"
    )
    return after


def move_strays(plan: Plan, fork: Fork) -> Plan:
    """Moves what was typed beside the options or under the Recommendation into the Input."""
    strays, at, after = find_strays(fork), plan.line_of(fork), plan
    require(strays, f"nothing in {fork.name} is out of place")
    for stray in reversed(strays):
        span = stray.span.moved(at)
        after = cut_span(after, span) if stray.words else replace_span(after, span, " ")
    said = [": ".join(filter(None, [stray.beside and stray.beside.label, stray.words])) for stray in strays]
    return answer(after, changed_fork_options(plan, after, fork), "\n\n".join(said))
