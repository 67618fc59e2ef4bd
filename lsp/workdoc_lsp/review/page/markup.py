"""HTML helpers for the review page: elements, buttons, forms, and inline text with word diffs."""

import json
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from itertools import groupby

from workdoc_grammar.markdown.inline import StyledText, styled_runs

_TAGS = {"strong": "strong", "emphasis": "em", "strikethrough": "s", "codespan": "code"}
_MOST_COMPARED = 3000


def element(tag: str, inside: str, classes: str = "", **attributes: object) -> str:
    """`inside` is HTML already. An attribute that is None or False is left out."""
    named = {"class": classes or None, **{name.replace("_", "-"): value for name, value in attributes.items()}}
    written = "".join(f' {name}="{escape(str(value))}"' for name, value in named.items() if value not in (None, False))
    return f"<{tag}{written}>{inside}</{tag}>"


def button(inside: str, command: str, arguments: dict[str, object], classes: str = "", **attributes: object) -> str:
    return element(
        "button",
        inside,
        classes,
        type="button",
        data_command=command,
        data_arguments=json.dumps(arguments),
        **attributes,
    )


def badge(text: str, kind: str) -> str:
    return element("span", escape(text), f"badge {kind}")


def form(key: str, label: str, submit: str, command: str, arguments: dict[str, object], field: str = "text") -> str:
    """A text box and its button. `key` changes with the question, so that a draft is never restored under another."""
    box = element("textarea", "", rows=1, placeholder=label, aria_label=label, data_draft=key, name=field)
    send = element("button", escape(submit), type="submit", data_key=f"{key} send")
    return element("form", box + send, "words", data_command=command, data_arguments=json.dumps(arguments))


@lru_cache(maxsize=8192)
def inline(markdown: str, was: str | None = None) -> str:
    """Inline Markdown as HTML, with what differs from `was` marked."""
    runs = styled_runs(markdown.strip())
    return _styled(runs) if was is None else _compared(styled_runs(was.strip()), runs)


def verbatim(text: str, was: str | None = None) -> str:
    return escape(text) if was is None else _compared([StyledText(was)], [StyledText(text)])


def _compared(old_runs: list[StyledText], new_runs: list[StyledText]) -> str:
    old, new = (
        [run._replace(text=word) for run in runs for word in re.findall(r"\s*\S+|\s+", run.text)]
        for runs in (old_runs, new_runs)
    )
    one, other = ([(word.text.strip(), word.target) for word in words] for words in (old, new))
    written = []
    for tag, a, b, c, d in SequenceMatcher(None, one, other, autojunk=len(old) > _MOST_COMPARED).get_opcodes():
        if tag == "equal":
            written.append(_styled(new[c:d]))
            continue
        written += [element("del", _styled(old[a:b]))] if a < b else []
        written += [element("ins", _styled(new[c:d]))] if c < d else []
    return "".join(written)


def _styled(runs: Iterable[StyledText]) -> str:
    written = []
    for (styles, target), same in groupby(runs, key=lambda run: run[1:]):
        text = escape("".join(run.text for run in same))
        for style in reversed(styles):
            text = element(_TAGS[style], text) if style in _TAGS else element("span", text, style, title=target)
        written.append(text)
    return "".join(written)
