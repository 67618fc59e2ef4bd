"""Adds to a new seal the name of whoever decided."""

import re

from workdoc_grammar.edits.writing import replace_columns
from workdoc_grammar.plan import Plan
from workdoc_grammar.threads.forks.fork import Fork
from workdoc_grammar.threads.forks.seal import SEAL

_LONGEST_NAME = 60


def newly_settled(before: Plan, after: Plan) -> list[Fork]:
    """The forks that an edit has settled on something that the person said."""
    earlier = {(fork.title, len(fork.resolutions)) for fork in before.forks if fork.resolution}
    sealed = (fork for fork in after.forks if fork.resolution and fork.resolution.sealed)
    return [fork for fork in sealed if fork.words and (fork.title, len(fork.resolutions)) not in earlier]


def name_deciders(plan: Plan, names: dict[Fork, str]) -> Plan:
    """A name keeps only what no parser or formatter could take for markup."""
    places = {fork: plan.line_of(fork) for fork in names}
    for fork, given in names.items():
        name, slot = (
            " ".join(re.findall(r"[^\s!-&(-,/:-?\[-^`{-~]+", given))[:_LONGEST_NAME].strip(" _"),
            fork.resolution,
        )
        lines = fork.section.prose(slot.body, slot.end) if slot and name.isprintable() and name else ()
        for line, seal in [(line, seal) for line, text in lines if (seal := SEAL.match(text))][-1:]:
            if not seal["by"]:
                plan = replace_columns(plan, places[fork] + line, (seal.end("date"),) * 2, f" by {name}")
    return plan
