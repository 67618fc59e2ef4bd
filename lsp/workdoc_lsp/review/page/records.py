"""Words a record of evidence for a reader. The record itself is the tooltip."""

from contextlib import suppress
from datetime import datetime

from workdoc_grammar.markdown.inline import as_code
from workdoc_grammar.markdown.text import sentence_case
from workdoc_grammar.work.evidence import Evidence, naming, outcome_of
from workdoc_lsp.review.page.blocks import ShownBlock


def in_few_words(block: ShownBlock, evidence: Evidence, *, names_command: bool, is_outdated: bool) -> ShownBlock:
    record = evidence.record
    if block.piece.kind not in ("item", "paragraph") or not (record.command or record.marks):
        return block
    if record.command:
        words = sentence_case(outcome_of(record)) + (", but out of date" if is_outdated else "")
        words = " · ".join(filter(None, [words, as_code(record.command) if names_command else "", _when(record.time)]))
    else:
        words = sentence_case(evidence.text.replace(f" {naming(record.marks)}", "", 1))
    margin = block.text[: len(block.text) - len(block.text.lstrip())]
    bullet = "- " if block.piece.kind == "item" else ""
    return block._replace(text=f"{margin}{bullet}{words}", was=None, tooltip=evidence.text)


def _when(time: str) -> str:
    with suppress(ValueError):
        moment = datetime.fromisoformat(time)
        time = f"{moment.day} {moment:%b, %H:%M}"
    return f"{time} UTC"
