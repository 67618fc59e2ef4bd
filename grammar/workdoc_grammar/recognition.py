"""Whether a text is a plan, going by the text alone."""

import re

from workdoc_grammar.fork import Fork
from workdoc_grammar.headings import Marker
from workdoc_grammar.plan import Plan

_DECLARATION = re.compile(r"""workdoc\s*:\s*["']?(?:(true|yes)|false|no)\b""", re.I)


def declared(plan: Plan) -> bool | None:
    """What `workdoc:` in the front matter says, if it is there."""
    top = plan.parts[0].section
    if top.blocks and top.blocks[0].kind == "front_matter":
        for line in top.lines[: top.blocks[0].end]:
            if declaration := _DECLARATION.match(line):
                return bool(declaration[1])
    return None


def looks_like_plan(plan: Plan) -> bool:
    return any(map(is_unmistakable, plan.forks))


def is_unmistakable(fork: Fork) -> bool:
    """A marker heading with an Input. A bold `Answer:`, which any FAQ has, needs more beside it."""
    if not fork.heading.marker or not fork.live_input:
        return False
    return bool(fork.live_input.level or fork.options or fork.heading.marker is Marker.OPEN)
