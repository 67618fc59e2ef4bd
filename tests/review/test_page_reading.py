"""How the review page shows a plan's Markdown."""

import re
from html import unescape

import pytest

from support import fork
from workdoc_grammar.plan import parse
from workdoc_lsp.editing.links import locate
from workdoc_lsp.memory.revisions import revisions
from workdoc_lsp.review.page.frame import Situation
from workdoc_lsp.review.page.page import build_page
from workdoc_lsp.store.project import Project

CURSOR = """---
name: Cache
overview: "Keep prices
  for a week."
todos:
  - id: store
    content: Add the store
      and its tests
    status: completed
    dependencies:
      - other
  - id: mount
    content: Mount it
    status: pending
isProject: false
---

# Cache
"""


def page_of(text, was=None):
    plan = parse(text)
    return build_page(plan, revisions(parse(was), plan) if was else [], Situation("plan.md", 1))


def body(text, was=None):
    return "".join(page_of(text, was).sections[1:])


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def inside(tag, html):
    return [words(each) for each in re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", html, re.S)]


@pytest.mark.parametrize(
    ("markdown", "leads"),
    [
        ("[a](https://a.test/b?c=1&d)", ['href="https://a.test/b?c=1&amp;d"']),
        ("See http://a.test/b.py.", ['href="http://a.test/b.py"']),
        ("<me@a.test>", ['href="mailto:me@a.test"']),
        ("[a](#the-end)", ['data-anchor="the-end"']),
        ("[a](../b%20c.md#L3) [d](e.py:4)", ['data-file="../b%20c.md#L3"', 'data-file="e.py:4"']),
        ("`src/a.py:12`, (b/c.py:3) and/or `x = a.b`", ['data-file="/src/a.py:12"', 'data-file="/b/c.py:3"']),
        ("![a](b.png)", ['data-file="b.png"', 'data-image="b.png"']),
        ("![a](https://a.test/b.png)", ['href="https://a.test/b.png"']),
        ("[![a](b.png)](https://a.test)", ['href="https://a.test"', 'data-image="b.png"']),
        ("[a][B c], [b c] and [d]\n\n[b C]: https://a.test", ['href="https://a.test"'] * 3),
        ("[a](command:b) [c](javascript:d) [e](vscode://f) ![g](data:h) [i](//a.test/j) [k](file:////a.test/l)", []),
        ("[Answer] and [note]\n\n[Answer]: a.b\n[note]: C", []),
        ("<a href=https:a>b</a> <img src=c>", []),
    ],
)
def test_where_links_lead(markdown, leads):
    assert re.findall(r'(?:href|src|data-(?:file|anchor|image))="[^"]*"', body(markdown)) == leads


def test_a_button_holds_no_link():
    page = page_of(f"# [Plan](a.md)\n\n## `b.py`\n\n{fork(1).replace('The first way', '[Way](https://a.test)')}")
    buttons = re.findall(r"<button.*?</button>", "".join([*page.sections, page.bar]))
    assert any("Way" in each for each in buttons)
    assert not any("<a" in each for each in buttons)
    assert inside("nav", page.bar) == ["Plan b.py 1. Question 1?"]


def test_a_target_is_located_only_inside_the_project(tmp_path):
    root, outside = tmp_path.resolve() / "project", tmp_path / "secret.txt"
    (root / "docs").mkdir(parents=True)
    for path in (outside, root / "a b.py", root / "README.md", root / "docs/README.md"):
        path.touch()
    (root / "link.txt").symlink_to(outside)

    def at(target):
        return locate(target, Project(root), root / "docs/plan.md")

    assert at("../a%20b.py#L3-L5") == at("/a%20b.py:3") == at(f"{root.as_posix()}/a b.py:3:7") == (root / "a b.py", 3)
    assert at("README.md#top") == (root / "docs/README.md", None)
    assert at("/README.md") == (root / "README.md", None)
    assert at("/docs/") == (root / "docs", None)
    assert not any(map(at, ["../../secret.txt", "link.txt", str(outside), "gone.py", "", "%00", "a" * 5000]))


def test_a_footnote_leads_to_its_words():
    html = body("It is so[^Why], not [^this].\n\n[^why]: We **measured** it.\n[^2]: Twice.\n")
    assert re.search(r'data-anchor="\^why"[^>]*><sup>Why</sup>', html)
    assert 'data-note="^why"' in html
    assert inside("p", html) == ["It is so Why , not [^this].", "[why] We measured it.", "[2] Twice."]


def test_a_quote_keeps_its_blocks_and_marks_what_changed_in_them():
    quote = "> [!NOTE]\n> Run:\n>\n> ```python\n> if a:\n>     pass\n> ```\n>\n> 1. b\n> 1. c\n>\n> | d |\n> |---|\n"
    html = body(quote)
    assert '<span class="code-keyword">if</span> a:\n    <span class="code-keyword">pass</span></pre>' in html
    assert words(html) == "Note Run: if a: pass 1. b 2. c d"
    assert html.count("data-block") == 1
    changed = body(quote.replace("pass", "break"), quote)
    assert (inside("del", changed), inside("ins", changed)) == (["pass"], ["break"])


@pytest.mark.parametrize("text", ["> " * 500 + "words", "> > ❗ **Comment:** words", "> a {>> words <<}"])
def test_a_quote_loses_no_words(text):
    assert "words" in body(text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("1. a\n1. b\n   1. c\n   1. d\n\n   e\n1. f", "1. a 2. b 1. c 2. d e 3. f"),
        ("1. a\n\nb\n\n1. c\n- d\n1. e", "1. a b 1. c • d 1. e"),
        ("3. a\n7. b", "3. a 7. b"),
        ("## Steps\n\n1. a\n2. b\n2. c", "Steps 1. a 2. b 2. c"),
    ],
)
def test_lists_are_counted(text, shown):
    assert words(body(text)) == shown


def test_a_table_has_its_breaks_and_alignment():
    html = body("| a | b |\n|:-:|--:|\n| c<br>d<BR />e | `<br>` |\n")
    assert '<td class="center">c <br>d <br>e</td><td class="right"><code>&lt;br&gt;</code></td>' in html


def test_a_diagram_carries_its_source_and_shows_what_changed():
    text = '- It flows:\n\n  ```mermaid\n  graph TD\n    A["<b>"] --> B\n  ```\n'
    assert 'data-diagram="graph TD\n  A[&quot;&lt;b&gt;&quot;] --&gt; B"' in body(text)
    assert inside("ins", body(text.replace("> B", "> C"), text)) == ["C"]


def test_front_matter_reads_as_prose():
    assert words(body(CURSOR)) == (
        "Name: Cache Overview: Keep prices for a week. Todos: ✓ Add the store and its tests ○ Mount it "
        "Is project: false Cache"
    )


@pytest.mark.parametrize(
    ("old", "new", "marks"),
    [
        ("a week", "a day", (["week."], ["day."])),
        ("its tests", "its docs", (["tests"], ["docs"])),
        ("id: mount", "id: mounting", (["mount"], ["mounting"])),
    ],
)
def test_a_change_to_front_matter_is_marked(old, new, marks):
    html = body(CURSOR.replace(old, new), CURSOR)
    assert (inside("del", html), inside("ins", html)) == marks


def test_a_run_is_a_few_words_and_names_its_command_where_that_is_not_plain():
    run = "  - Evidence: {}, `{}`, 2030-01-02 09:00 UTC, at 41d07be, tree 5f0c1e9a77b20c3d\n"
    one = "- [x] 1. Saw\n  - Verify: `make`\n" + run.format("passed", "make")
    two = "- [x] 2. Glue\n  - Verify: `make`\n  - Verify: `pytest`\n" + run.format("failed 2 times", "pytest")
    html = body(f"## Steps\n\n{one}{two}")
    assert [words(each) for each in re.findall(r'evidence [^>]*title="[^"]*41d07be[^>]*>(.*?)</div>', html)] == [
        "• Passed · 2 Jan, 09:00 UTC",
        "• Failed 2 times · pytest · 2 Jan, 09:00 UTC",
    ]
