"""The hover text for a mention of a fork or an option, and for a decision that a later plan has superseded."""

from pathlib import Path

from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten
from workdoc_grammar.queries.decided import Decided
from workdoc_grammar.queries.mentions import Mention
from workdoc_lsp.editing.escaping import inert
from workdoc_lsp.editing.outline import fork_detail, fork_name

_LONGEST = 400


def describe_mention(mention: Mention) -> str:
    fork, option = mention.fork, mention.option
    paragraphs = [f"**{_inert(fork_name(fork))}** ({inert(fork_detail(fork))})"]
    if option:
        is_recommended = fork.advice and fork.advice.option == option
        paragraphs.append(
            f"**{inert(option.label)}.** {_inert(option.text)}" + (" *(recommended)*" if is_recommended else "")
        )
    elif fork.resolution and fork.state == "settled":
        paragraphs.append(_inert(fork.resolution.text))
    else:
        paragraphs.append("\n".join(f"- **{inert(each.label)}.** {_inert(each.text)}" for each in fork.options))
        paragraphs.append(fork.answer.text and f"Answer: {_inert(fork.answer.text)}")
    return "\n\n".join(filter(None, paragraphs))


def describe_supersession(plan_name: str, root: Path, by: Decided) -> str:
    link = f"[{inert(plan_name)}](<{(root / plan_name).as_uri()}#L{by.line + 1}>)"
    return f"**Superseded** in {link}{by.date and f', on {by.date}'}\n\n{_inert(by.title)}\n\n{_inert(by.decision)}"


def _inert(markdown: str) -> str:
    return inert(shorten(plain(markdown), _LONGEST))
