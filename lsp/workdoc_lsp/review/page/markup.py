"""HTML helpers for the review page: elements, buttons, forms, and inline text with word diffs."""

import json
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from html import escape
from itertools import groupby

from workdoc_grammar.markdown.inline import Definitions, StyledText, styled_runs
from workdoc_lsp.review.page.highlighting import coloured_parts
from workdoc_lsp.review.page.links import link_attributes, with_file_names

_TAGS = {"strong": "strong", "emphasis": "em", "strikethrough": "s", "codespan": "code", "footnote": "sup"}
_MOST_COMPARED = 3000
_LONGEST_UNBROKEN = 24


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
def inline(markdown: str, was: str | None = None, definitions: Definitions = frozenset()) -> str:
    """Inline Markdown as HTML, with what differs from `was` marked."""
    runs = with_file_names(styled_runs(markdown.strip(), definitions))
    return _styled(runs) if was is None else _compared(with_file_names(styled_runs(was.strip(), definitions)), runs)


@lru_cache(maxsize=8192)
def caption(markdown: str, definitions: Definitions = frozenset()) -> str:
    """Inline Markdown for the inside of a button, where a click must not follow a link."""
    return _styled(run._replace(target="", image="") for run in styled_runs(markdown.strip(), definitions))


def verbatim(text: str, was: str | None = None, language: str = "") -> str:
    def runs(code: str) -> list[StyledText]:
        return [StyledText(part, (classes,) if classes else ()) for part, classes in coloured_parts(code, language)]

    return _styled(runs(text)) if was is None else _compared(runs(was), runs(text))


def _words(run: StyledText) -> list[StyledText]:
    return [run] if run.image else [run._replace(text=word) for word in re.findall(r"\s*\S+|\s+", run.text)]


def _compared(old_runs: list[StyledText], new_runs: list[StyledText]) -> str:
    old, new = ([word for run in runs for word in _words(run)] for runs in (old_runs, new_runs))
    one, other = ([(word.text.strip(), word.target, word.image) for word in words] for words in (old, new))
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
    for target, linked in groupby(runs, key=lambda run: run.target):
        inside = "".join(
            _in_style("".join(run.text for run in same), styles, image, is_linked=bool(target))
            for (styles, image), same in groupby(linked, key=lambda run: (run.styles, run.image))
        )
        written.append(element("a", inside, "", **link_attributes(target)) if target else inside)
    return "".join(written)


def _in_style(text: str, styles: tuple[str, ...], image: str, *, is_linked: bool) -> str:
    if styles == ("linebreak",):
        return " <br>" * len(text)
    html = escape(text)
    if "codespan" in styles and len(text) > _LONGEST_UNBROKEN:
        html = html.replace("/", "/<wbr>")
    if image:
        leads_to = link_attributes(image)
        html = element("span", html, "image", data_image=leads_to.get("data_file"))
        html = html if is_linked else element("a", html, "", **leads_to)
    for style in reversed(styles):
        html = element(_TAGS[style], html) if style in _TAGS else element("span", html, style)
    return html
