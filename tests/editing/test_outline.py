import pytest

from support import fork

FORKS = [
    "✅ 1. How often is a failed job tried?",
    "❗ 2. Where do jobs wait?",
    "❗ 3. How long does the old endpoint stay?",
    "❗ 4. Where do finished files go?",
    "❗ 5. Who is told when a job ends?",
]


def walk(symbols):
    for symbol in symbols:
        yield symbol
        yield from walk(getattr(symbol, "children", None) or ())


async def test_headings_nest_and_each_fork_shows_its_state_and_slot(editor, export):
    buffer = editor.open(export)
    [title] = await buffer.symbols()
    assert [child.name for child in title.children] == ["Goal", "Invariants", "Forks"]
    forks = title.children[2].children
    assert [symbol.name for symbol in forks] == FORKS
    assert [symbol.detail.split(":")[0] for symbol in forks] == ["settled", "answered", "open", "answered", "answered"]
    assert [slot.name for symbol in forks for slot in symbol.children] == [f"Input · {name[2:]}" for name in FORKS]
    for parent in walk([title]):
        for inner in [parent.selection_range, *(child.range for child in parent.children or ())]:
            assert parent.range.start <= inner.start <= inner.end <= parent.range.end


async def test_flat_symbols_name_their_fork(start_editor, export):
    buffer = (await start_editor(nested=False)).open(export)
    symbols = await buffer.symbols()
    slots = [symbol for symbol in symbols if symbol.name.startswith("Input")]
    assert len(symbols) == 17
    assert [slot.container_name for slot in slots] == FORKS
    assert {slot.location.uri for slot in slots} == {buffer.uri}
    assert {buffer.lines[slot.location.range.start.line] for slot in slots} == {"#### Input"}


async def test_the_outline_follows_typing(editor):
    buffer = editor.open("a.workdoc.md", fork(1) + fork(2))
    await buffer.symbols()
    buffer.answer(1, "Why?\n\n#### Reply\n\nBecause.\n\n#### Input\n\nB")
    first, second = await buffer.symbols()
    assert [slot.detail for slot in first.children] == ["Why?", "B"]
    assert buffer.text_in(second.selection_range) == "### ❗ 2. Question 2?"


@pytest.mark.parametrize("nested", [True, False])
async def test_awkward_headings_give_usable_names(start_editor, nested):
    editor = await start_editor(nested=nested)
    for index, (text, names) in enumerate(
        [
            ("", []),
            ("## \n", ["(untitled)"]),
            ("# A\n\n## \n\n# B", ["A", "(untitled)", "B"]),
            ('# 100% "%d" \\ done\n', ['100% "%d" \\ done']),
            ("### A\n\n## B\n\n#### C\n\n# D\n", ["A", "B", "C", "D"]),
            (f"## A\n\n{fork(1, title='5%s?')}## B\n", ["A", "❗ 1. 5%s?", "Input · 1. 5%s?", "B"]),
        ]
    ):
        symbols = await editor.open(f"{index} 50%.workdoc.md", text).symbols()
        assert [symbol.name for symbol in walk(symbols)] == names


async def test_no_phantom_slots_and_no_hidden_forks(editor):
    phantom = "### ❗ 9. Phantom\n\n#### Input\n"
    for index, start in enumerate(
        [f"```\n{phantom}```\n\n", f"<!--\n{phantom}-->\n\n", "---\ntitle: x\n#### Input\n...\n\n", "\ufeff"]
    ):
        symbols = await editor.open(f"{index}.md", start + fork(1)).symbols()
        assert [symbol.name for symbol in walk(symbols)] == ["❗ 1. Question 1?", "Input · 1. Question 1?"], start
