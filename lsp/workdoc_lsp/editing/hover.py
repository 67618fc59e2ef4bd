"""The hover text for a mention of a fork or an option."""

from workdoc_grammar.markdown.inline import plain
from workdoc_grammar.markdown.text import shorten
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


def _inert(markdown: str) -> str:
    return inert(shorten(plain(markdown), _LONGEST))
