"""Reads the texts that git keeps of a plan while its merge is unresolved."""

from pathlib import Path

from workdoc_grammar.markdown.text import BOM, bare, split_lines
from workdoc_grammar.plan import Plan
from workdoc_grammar.queries.conflicts import Branches, conflict_lines
from workdoc_lsp.vcs.git import git


def branches_of(path: Path | None, plan: Plan) -> Branches | None:
    """None if git has none, as when the markers were committed. They get the plan's line ends."""
    if not path or not conflict_lines(plan):
        return None
    real = path.resolve()

    def read(name: str) -> Plan | None:
        if (text := git(real.parent, "cat-file", "blob", f"{name}:./{real.name}")) is None:
            return None
        lines = [bare(line) + plan.newline for line in split_lines(text.removeprefix(BOM))]
        return plan.with_text(BOM * plan.line(0).startswith(BOM) + "".join(lines))

    base, ours, theirs, merged = map(read, (":1", ":2", ":3", "AUTO_MERGE"))
    return Branches(base, ours, theirs, merged) if base and ours and theirs else None
