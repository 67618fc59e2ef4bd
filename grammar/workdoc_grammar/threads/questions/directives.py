"""Questions between `:::question` and `:::`."""

from collections.abc import Sequence
from string import ascii_uppercase

from workdoc_grammar.layout.passages import Passage, Placed, as_one, found_in
from workdoc_grammar.layout.rows import Row
from workdoc_grammar.markdown.inline import comparable, plain
from workdoc_grammar.threads.answers import answer_of
from workdoc_grammar.threads.options import Option
from workdoc_grammar.threads.questions.question import Question, decides, live_words

_OPENER = ":::question"


def directives(passages: Sequence[Placed]) -> list[Question]:
    """One may hold headings, so it is read together with the sections up to its end."""
    runs: list[list[Placed]] = []
    is_open = False
    for placed in passages:
        fence = placed.passage.read(_last_fence)
        if is_open:
            runs[-1].append(placed)
        elif fence:
            runs.append([placed])
        if fence:
            is_open = fence.startswith(_OPENER)
    return found_in(map(as_one, runs), _read)


def _last_fence(rows: Passage) -> str:
    return next((row.text for row in reversed(rows) if row.text.startswith(":::")), "")


def _read(rows: Passage) -> list[Question]:
    questions, start = [], None
    for index, row in enumerate(rows):
        if row.text.startswith(_OPENER):
            start = index
        elif row.text.startswith(":::") and start is not None:
            questions.append(_question(rows[start], rows[start + 1 : index], row))
            start = None
    return questions


def _question(opener: Row, body: Sequence[Row], closer: Row) -> Question:
    boxes = [row for row in body if row.box is not None]
    options = tuple(Option(a, a, row.full_text, row.line) for a, row in zip(ascii_uppercase, boxes, strict=False))
    ticked = [option for option, row in zip(options, boxes, strict=False) if row.is_ticked]
    labelled = {comparable(row.text.partition(":")[0]): row for row in body if row.kind == "text" and ":" in row.text}

    def after(name: str) -> str:
        return labelled[name].full_text.partition(":")[2].strip("*_ ") if name in labelled else ""

    written = live_words(after("answer"))
    said = "; ".join(filter(None, [*(option.text for option in ticked), written]))
    return Question(
        "directive",
        opener,
        opener.line,
        closer.end,
        plain(body[0].text) if body else "",
        bool(ticked) or decides(written),
        options=options,
        answer=answer_of(said, ticked[0] if len(ticked) == 1 else None),
        recommended=after("recommended"),
        slot=labelled["answer"].line if "answer" in labelled else None,
        takes_many=opener.text.startswith(f"{_OPENER}-multi"),
    )
