"""Adds to a new seal the name of whoever decided."""

from string import punctuation

from workdoc_grammar.markdown.text import one_line, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.seal import SEAL

_LONGEST_NAME = 60
_MARKUP = set(punctuation) - set("'-.@_")


def newly_settled(before: Plan, after: Plan) -> list[Fork]:
    """The forks that an edit has settled on something that the person said."""
    earlier = {(fork.title, len(fork.resolutions)) for fork in before.forks if fork.resolution}
    sealed = (fork for fork in after.forks if fork.resolution and fork.resolution.sealed)
    return [fork for fork in sealed if fork.words and (fork.title, len(fork.resolutions)) not in earlier]


def name_deciders(plan: Plan, names: dict[Fork, str]) -> Plan:
    lines = split_lines(plan.text) if names else []
    for fork, given in names.items():
        slot, name = fork.resolution, _as_plain_name(given)
        prose = fork.section.prose(slot.body, slot.end) if slot and name else ()
        for line, seal in [(line, seal) for line, text in prose if (seal := SEAL.match(text))][-1:]:
            at, end = plan.line_of(fork) + line, seal.end("date")
            lines[at] = lines[at] if seal["by"] else f"{lines[at][:end]} by {name}{lines[at][end:]}"
    return plan.with_text("".join(lines)) if lines else plan


def _as_plain_name(name: str) -> str:
    """Without what a parser or a formatter could take for markup."""
    kept = (letter if letter.isprintable() and letter not in _MARKUP else " " for letter in name)
    return one_line("".join(kept))[:_LONGEST_NAME].strip(" _")
