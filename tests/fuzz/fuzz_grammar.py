"""Fuzzes the grammar, the rules and the edits. atheris is no dependency of the project, so install it first:

    uv pip install atheris
    .venv/bin/python tests/fuzz/fuzz_grammar.py /tmp/fuzz -max_total_time=600

The folder keeps the corpus between runs, and further arguments go to libFuzzer. A failure does not end the run: the
shortest input for each distinct one is kept in `finds/` there, beside its traceback, and the exit status ignores it.
"""

import json
import random
import re
import sys
import traceback
import zlib
from pathlib import Path

import atheris

ROOT = Path(__file__).parents[2]
sys.path[:0] = [str(ROOT / folder) for folder in ("grammar", "lsp", "tests")]

with atheris.instrument_imports(include=["workdoc_grammar", "workdoc_lsp"], enable_loader_override=False):
    from support.reading import read_in_every_way, views_of
    from support.strategies import WILD
    from workdoc_grammar.dialects import tools
    from workdoc_grammar.markdown.text import Span, TextEdit, bare, split_lines
    from workdoc_grammar.plan import parse
    from workdoc_grammar.queries.changes import differences
    from workdoc_grammar.queries.detection import place_of, recognised
    from workdoc_grammar.queries.diff import edits_between
    from workdoc_grammar.queries.screening import may_be_plan
    from workdoc_lsp.editing.actions.offers import offers
    from workdoc_lsp.passes.applying import apply_operations
    from workdoc_lsp.passes.backends.rules import propose
    from workdoc_lsp.review.page.frame import Situation
    from workdoc_lsp.review.page.page import build_page
    from workdoc_lsp.server.features.outline import Outline
    from workdoc_lsp.server.wire.positions import Positions

FOREIGN = [*tools.TOOLS, tools.GENERIC]
WORDS = [
    *("\n", "\r", "\r\n", "\n\n", "\t", "    ", "\ufeff", "\u2028", "\x0c", "\xa0", "²", "٣", "İ", "ſ", "│", "─"),
    *("---\n", "===\n", "***\n", "```\n", "```yaml\n", "~~~", "<!--", "-->", "%%", "<pre>", "> ", "| a | b |\n"),
    *("- ", "1. ", "- [ ] ", "- [x] ", "**", "`", "❗", "⚠️", "✅", "### ❗ 1. Why?\n", "- **A.** ", "(recommended)"),
    *("#### Input\n", "#### Reply\n", "#### Resolution\n", "**Input:** ", "**Recommendation:** ", "Options:\n"),
    *("## Steps\n", "## Files\n", "## Decisions\n", "## Invariants\n", "## Approval\n", "## Open questions\n"),
    *("Estimated cost: ", "Goal: ", "goal: [", "evidence_needed:\n", "Unchanged: ", "`a/b.py`", "PLAN: ", "Step 1: "),
    *("Verify: ", "Evidence: ", "Approval gate: ", "before step 2", "Approved by A (plan 0)", "Base commit: abcdef0"),
    *(
        "A in fork 1",
        "Superseded by fork 1.",
        "assumed",
        "at most 3 s",
        "never ",
        "<!-- workdoc-ignore: needs-gate -->",
    ),
    *("[NEEDS CLARIFICATION: why?]", "[Answer]: ", "- Q: a → A: ", ":::question\n", ":::\n", "Answer: ", "Q1. "),
    *(
        "> Comment: ",
        "> **Reply:** ",
        "> [!comment]\n",
        "{>>",
        "<<}",
        "{==",
        "==}",
        "**Closed.**",
        "Revised on 2026-01-01.",
    ),
    *("*Settled on 2026-01-01 (abc123).*", "Left open: “a” (abc123)", "Skipped: step 1", ", tree 0123456789ab"),
    *(f"{text}\n" for text in WILD),
    "---\ntodos:\n  - id: a\n    content: b\n    status: pending\n---\n",
]


def model(plan):
    return [(s.lines, s.headings, s.blocks, fork and fork.slots, rows) for s, _, fork, _, rows in plan.parts]


def try_actions(plan, dice):
    findings = read_in_every_way(plan)
    json.loads(Outline("file:///plan.md", Positions("utf-8"), nested=False).render(plan))
    line = dice.randint(0, plan.line_count)
    results = [offer.result for offer in offers(plan, findings, line, line)]
    for result in [*results, apply_operations(plan, plan, propose(plan, {})).plan]:
        assert model(result) == model(parse(result.text).in_dialect(result.dialect))
        patched = plan
        for edit in reversed(edits_between(plan, result)):
            patched = patched.edited(edit)
        assert patched.text == result.text


def try_typing(plan, dice):
    lines = split_lines(plan.text) or [""]
    first = dice.randrange(len(lines))
    last = min(first + dice.choice([0, 0, 1, 5]), len(lines) - 1)
    (_, start), (_, end) = sorted((line, dice.randint(0, len(bare(lines[line])))) for line in (first, last))
    typed = dice.choice(["", *WORDS])
    text = "".join([*lines[:first], lines[first][:start], typed, lines[last][end:], *lines[last + 1 :]])
    edited = plan.edited(TextEdit(Span(first, start, last, end), typed))
    fresh = parse(text).in_dialect(plan.dialect)
    assert model(edited) == model(fresh)
    assert views_of(edited) == views_of(fresh)
    build_page(edited, differences(plan, edited), Situation("plan.md", 1, "the approval"))


def try_input(data):
    """The input also decides which dialect, line and edit are tried, so that each find can be repeated."""
    text, dice = data.decode("utf-8", "replace"), random.Random(data)
    plan = parse(text)
    assert plan.text == text
    recognised(plan, place_of("plans/a.md"))
    assert may_be_plan(text, place_of("a.md")) or not recognised(plan, place_of("a.md"))
    plan = plan.in_dialect(dice.choice([tools.WORKDOC, dice.choice(FOREIGN)]))
    try_actions(plan, dice)
    views_of(plan)
    try_typing(plan, dice)


def keep_failure(finds, data):
    try:
        try_input(data)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        kept = finds / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}.md"
        if not kept.exists() or len(data) < kept.stat().st_size:
            kept.write_bytes(data)
            kept.with_suffix(".log").write_text(traceback.format_exc(), encoding="utf-8")


def main(folder, *arguments):
    corpus, finds, dictionary = (Path(folder, name) for name in ("corpus", "finds", "dictionary"))
    corpus.mkdir(parents=True, exist_ok=True)
    finds.mkdir(exist_ok=True)
    for path in [*ROOT.glob("docs/examples/*.md"), *ROOT.glob("tests/lint/cases/*/*.txt")]:
        seed = re.sub(r" ?«.*?»", "", path.read_text(encoding="utf-8").partition("\n== ")[0]).encode()
        (corpus / f"seed-{zlib.crc32(seed):x}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped), encoding="ascii")
    options = [f"-dict={dictionary}", f"-artifact_prefix={finds}/", "-max_len=1500", "-timeout=60"]
    atheris.Setup([sys.argv[0], str(corpus), *options, *arguments], lambda data: keep_failure(finds, data))
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
