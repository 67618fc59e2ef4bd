"""The server's copy of a text must be the editor's, whatever the encoding, line ends and URI."""

import asyncio

import pytest

from support import fork, unsealed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
async def test_positions_are_in_the_clients_encoding(start_editor, encoding):
    editor = await start_editor(encoding=encoding)
    assert editor.server.capabilities.position_encoding == encoding
    buffer = editor.open("a.workdoc.md", "## 🚀 ❗ Cache é𝒳\n\n#### Input\n\n🚀 Yes\n")
    buffer.type(" size", after="Cache é𝒳")
    buffer.replace("Yes", "Small", after="🚀 ")
    [symbol] = await buffer.symbols()
    assert buffer.text_in(symbol.selection_range) == "## 🚀 ❗ Cache é𝒳 size"
    assert symbol.children[0].detail == "🚀 Small"
    before = buffer.text
    await buffer.act("Cache", "Mark resolved")
    assert buffer.text.startswith(before.replace("❗", "✅") + "\n#### Resolution\n")


async def test_line_ends_and_bom_are_kept(editor):
    text = fork(1, "B") + fork(2)
    buffers = [editor.open(f"{i}.md", t) for i, t in enumerate([text, text.replace("\n", "\r\n"), f"\ufeff{text}"])]
    for buffer in buffers:
        await buffer.act("Question 2", "Choose A")
        await buffer.act("Question 2", "New fork")
        await buffer.command("workdoc.agentPass")
    plain, crlf, bom = (buffer.text for buffer in buffers)
    assert plain.count("✅") == 2
    assert crlf == plain.replace("\n", "\r\n")
    assert bom == f"\ufeff{plain}"


async def test_only_cr_and_lf_end_a_line(editor):
    for index, character in enumerate("\f\v\x1c\x85\u2028\u2029"):
        buffer = editor.open(f"{index}.md", fork(1, f"One{character}two") + fork(2))
        buffer.answer(2, "B")
        _, second = await buffer.symbols()
        assert buffer.text_in(second.selection_range) == "### ❗ 2. Question 2?"
        await buffer.command("workdoc.agentPass")
        settled = fork(2, "B", marker="✅", resolution="**B.** The second way.")
        assert unsealed(buffer.text) == fork(1, f"One{character}two") + settled


async def test_spellings_of_one_uri_are_one_document(editor):
    buffer = editor.open("file:///c%3A/my%20plan.md", fork(1))
    for spelling in ("file:///c:/my%20plan.md", "file:///C:/my plan.md", "file:///C%3a/my%20plan.md"):
        buffer.uri = spelling
        buffer.type("x", after="Question ")
        [symbol] = await buffer.symbols()
        assert f"### {symbol.name}" == buffer.lines[0]
    buffer.uri = "file:///c%3A/my%20plan.md"
    await buffer.act("Question", "Choose B")
    assert "✅" in buffer.text


async def test_names_with_uri_punctuation_are_different_documents(editor):
    names = ["a#1.md", "a#2.md", "a?1.md", "a?2.md", "a b.md", "a%20b.md"]
    buffers = [editor.open((editor.root / name).as_uri(), fork(number)) for number, name in enumerate(names, 1)]
    for number, buffer in enumerate(buffers, 1):
        assert [symbol.name for symbol in await buffer.symbols()] == [f"❗ {number}. Question {number}?"]


async def test_an_untitled_buffer_works(editor):
    buffer = editor.open("untitled:Untitled-1", fork(1))
    assert [found.code for found in await buffer.diagnostics()] == ["unanswered-fork"]
    buffer.answer(1, "B")
    assert (await buffer.command("workdoc.agentPass"))["changed"]
    assert "✅ 1." in buffer.text


async def test_other_markdown_files_are_neither_listed_nor_opened(start_editor, tmp_path, tmp_path_factory):
    (tmp_path / "others").mkdir()
    for index in range(8000):
        (tmp_path / "others" / f"{index}.md").touch()
    spy = tmp_path_factory.mktemp("spy")
    (spy / "sitecustomize.py").write_text(
        f"import sys\nlog = open({str(spy / 'log')!r}, 'w', buffering=1)\n"
        "sys.addaudithook(lambda event, a: event in ('open', 'os.scandir', 'os.listdir') and print(a[0], file=log))\n"
    )
    editor = await start_editor(env={"PYTHONPATH": str(spy)})
    buffer = editor.open("a.md", fork(1))
    buffer.answer(1, "B")
    assert await buffer.symbols()
    buffer.save()
    assert (await editor.message()).startswith("Settled 1.")
    touched = (spy / "log").read_text().splitlines()
    assert any("coordinator" in name for name in touched)
    assert [name for name in touched if name.startswith(str(tmp_path / "others"))] == []


async def test_keys_that_follow_the_opening_of_a_long_plan_keep_their_order(editor):
    text = "".join(map(fork, range(1, 501)))
    closed = editor.open("a.workdoc.md", text)
    closed.close()
    buffer = editor.open("a.workdoc.md")
    buffer.answer(500, "B")
    buffer.type(", later", after="Input\n\nB")
    symbols = await buffer.symbols()
    assert (len(symbols), symbols[-1].children[0].detail) == (500, "B, later")


async def test_findings_for_an_old_text_never_follow_those_for_a_newer(editor):
    buffer = editor.open("a.workdoc.md", "".join(map(fork, range(1, 501))))
    for number in range(1, 6):
        buffer.answer(number, "B")
        await asyncio.sleep(0.06)  # Past the pause, so that a check is under way at the next key.
    found = await buffer.diagnostics()
    assert sum(each.code == "unanswered-fork" for each in found) == 495
    assert await editor.stays_quiet()
    assert editor.published[buffer.uri].version == buffer.version
