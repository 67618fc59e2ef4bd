"""Parses and words the record that the person has accepted a plan's work."""

import re
from typing import NamedTuple

from workdoc_grammar.markdown.patterns import pattern
from workdoc_grammar.work.start import FILES, FileStates, as_file_list, read_file_list

ACCEPTED = pattern(
    r"Accepted by (?P<name>.{1,200}?) on (?P<date>\d{4}-\d\d-\d\d) \(terms (?P<terms>\w+), tree (?P<tree>\w+)\)\."
    rf"(?: Changed: (?P<changed>{FILES}))?(?: Waived: “(?P<waived>.*)”)?"
)


class Acceptance(NamedTuple):
    """Who accepted which work."""

    name: str
    date: str
    terms: str
    """A digest. The plan is open again once it differs."""
    tree: str
    changed: FileStates = ()
    waived: str = ""
    """Why it was accepted though the gate would not continue, and what the gate said."""

    @property
    def as_record(self) -> str:
        lines = [f"Accepted by {self.name} on {self.date} (terms {self.terms}, tree {self.tree})."]
        lines += [f"Changed: {as_file_list(self.changed)}"] if self.changed else []
        return "\n".join([*lines, f"Waived: “{self.waived}”"] if self.waived else lines)


def read_acceptance(found: re.Match[str]) -> Acceptance:
    facts = found.group("name", "date", "terms", "tree")
    return Acceptance(facts[0], facts[1], facts[2], facts[3], read_file_list(found["changed"]), found["waived"] or "")
