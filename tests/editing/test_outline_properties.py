"""The fast path reuses each section's JSON. After any edits it must say what a fresh outline says."""

import json

from hypothesis import given
from hypothesis import strategies as st

from support.strategies import DIALECTS, any_plans, fragments, typing
from workdoc_grammar.markdown.text import Span, TextEdit, bare
from workdoc_grammar.plan import parse
from workdoc_lsp.lint.engine import check
from workdoc_lsp.server.features.diagnostics import to_diagnostic
from workdoc_lsp.server.features.outline import Outline
from workdoc_lsp.server.wire.positions import Positions

URI = "file:///a%20b.md"


def diagnostics(plan):
    return [to_diagnostic(finding, plan, URI, Positions()) for finding in check(plan, {})]


def ends(span):
    return [(span[end]["line"], span[end]["character"]) for end in ("start", "end")]


def assert_sound(symbols):
    """VS Code drops a whole outline for one blank name, or one selection outside its range."""
    for symbol in symbols:
        (start, end), (first, last) = ends(symbol["range"]), ends(symbol["selectionRange"])
        assert symbol["name"].strip() and start <= first <= last <= end
        assert_sound(symbol.get("children", []))


@given(any_plans, st.sampled_from(DIALECTS), st.booleans(), st.data())
def test_symbols_and_diagnostics_after_edits_equal_those_of_a_fresh_parse(text, dialect, nested, data):
    plan, outline = parse(text).in_dialect(dialect), Outline(URI, Positions(), nested=nested)
    for _ in range(6):
        outline.render(plan)
        line = data.draw(st.integers(0, max(plan.line_count - 1, 0)))
        last = min(line + data.draw(st.sampled_from([0, 0, 1, 9])), max(plan.line_count - 1, 0))
        end = len(bare(plan.line(last))) * data.draw(st.booleans())
        plan = plan.edited(TextEdit(Span(line, 0, last, end), data.draw(st.one_of(typing, fragments))))

        fresh = parse(plan.text).in_dialect(dialect)
        symbols = json.loads(outline.render(plan))
        assert symbols == json.loads(Outline(URI, Positions(), nested=nested).render(fresh))
        assert diagnostics(plan) == diagnostics(fresh)
        assert_sound(symbols if nested else [])
