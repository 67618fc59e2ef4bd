"""Renders one changed file for the review page: a line that names it, and its diff once that is wanted."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import islice

from workdoc_grammar.markdown.text import counted
from workdoc_grammar.threads.comments import Comment
from workdoc_lsp.memory.finding_plans import Found
from workdoc_lsp.review.following_lines import line_in
from workdoc_lsp.review.page.highlighting import highlighted_lines
from workdoc_lsp.review.page.markup import badge, button, element, inline
from workdoc_lsp.vcs.checkout import Checkout
from workdoc_lsp.vcs.diffs import DiffLine, FileDiff, texts_of

_MOST_LINES = 3000
_LONGEST_LINE = 2000
_KINDS = {"+": "plus", "-": "minus", " ": "same"}
_STATES = {"open": "Needs you", "answered": "With the agent", "settled": "Settled"}


def size_of(file: FileDiff) -> int:
    return file.patch.count("\n")


def file_fold(found: Found, checkout: Checkout, file: FileDiff, key: str, *, is_open: bool) -> str:
    comments = [each for each in found.plan.comments if each.at and each.at.path == file.path]
    status = f"renamed from {file.old_path}" if file.old_path else "" if file.status == "changed" else file.status
    facts = " · ".join(filter(None, [status, file.note]))
    counts = (("+", "more", file.count("+")), ("−", "less", file.count("-")))
    waiting = sum(each.state != "settled" for each in comments)
    head = element("span", escape(file.path), "path") + element("span", escape(facts), "facts")
    head += "".join(element("span", f"{sign}{count}", kind) for sign, kind, count in counts if count)
    head += badge(counted(waiting, "comment"), "open") if waiting else ""
    sides = {"path": file.path, "oldPath": file.old_path, "before": file.before, "after": file.after}
    if not file.patch:
        return element("div", element("div", head, "head"), "changed-file")
    head += button(
        "Open",
        "openDiff",
        {**sides, "root": checkout.root.as_uri()},
        "quiet",
        data_key=f"{key} open",
        title="Open in the editor’s diff",
    )
    body = _diff(found, checkout, file, comments) if is_open else element("p", "Loading…", "facts")
    return element(
        "details",
        element("summary", head, "head", data_key=key) + body,
        "changed-file",
        open=is_open and "open",
        data_fold=key,
        data_path=file.path,
        data_before=file.before,
        data_after=file.after,
    )


def _diff(found: Found, checkout: Checkout, file: FileDiff, comments: Sequence[Comment]) -> str:
    states = [(file.old_path or file.path, file.before), (file.path, file.after)]
    read = iter(texts_of(checkout, [(name, state) for name, state in states if state]))
    before, after = ((state and next(read)) or "" for _, state in states)
    below: dict[tuple[bool, int], str] = {}
    for comment in comments:
        assert comment.at
        now = line_in(found, comment.at, after)
        place = (True, now) if now else (False, line_in(found, comment.at, before) or 0)
        below[place] = below.get(place, "") + _thread(comment)
    rows = _rows(file, before, after)
    shown = "".join(
        row + below.pop((line.sign != "-", line.old if line.sign == "-" else line.new), "") if line.sign != "@" else row
        for line, row in rows
    )
    rest = element("p", "The rest is too long to show here. Open it in the editor.", "facts")
    return element("div", shown, "diff") + (rest if len(rows) == _MOST_LINES else "")


@lru_cache(maxsize=256)
def _rows(file: FileDiff, before: str, after: str) -> list[tuple[DiffLine, str]]:
    old, new = (highlighted_lines(text.replace("\r\n", "\n"), file.path) for text in (before, after))

    def rows() -> Iterator[tuple[DiffLine, str]]:
        for line in file.lines():
            if line.sign == "@":
                yield line, element("div", escape(line.text), "hunk")
                continue
            side, number = (old, line.old) if line.sign == "-" else (new, line.new)
            is_coloured = number <= len(side) and len(line.text) <= _LONGEST_LINE
            code = (
                side[number - 1]
                if is_coloured
                else escape(line.text[:_LONGEST_LINE] + "…" * (len(line.text) > _LONGEST_LINE))
            )
            numbers = (("" if line.sign == "+" else line.old), ("" if line.sign == "-" else line.new))
            margin = element(
                "button",
                "".join(element("span", str(each)) for each in numbers),
                "margin",
                type="button",
                tabindex=-1,
                title="Comment on this line",
            )
            yield line, element("div", margin + element("code", code), f"line {_KINDS[line.sign]}", data_line=number)

    return list(islice(rows(), _MOST_LINES))


def _thread(comment: Comment) -> str:
    """What was said. Its box and buttons are with the thread itself, in the plan."""
    said = (
        element("p", element("span", "Agent" if by_agent else "You", "label") + inline(text))
        for by_agent, text in comment.said
    )
    go = element("button", "Reply", "quiet", type="button", data_go_thread=comment.ref)
    return element("div", "".join(said) + badge(_STATES[comment.state], comment.state) + go, "remarks")
