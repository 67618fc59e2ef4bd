from lsprotocol.types import DiagnosticSeverity as Severity

from support import fork
from support.editor import until


async def codes(buffer):
    return [diagnostic.code for diagnostic in await buffer.diagnostics()]


async def test_the_unanswered_fork_is_reported_until_it_is_answered(editor, export):
    buffer = editor.open(export)
    [warning] = [found for found in await buffer.diagnostics() if found.severity != Severity.Hint]
    assert (warning.code, warning.severity, warning.source) == ("unanswered-fork", Severity.Warning, "workdoc")
    assert warning.range.start.line == 57
    assert "fork 3" in warning.message.lower()
    buffer.answer(3, "B")
    assert await codes(buffer) == ["awaiting-agent"] * 4
    buffer.close()
    await until(lambda: not editor.published[buffer.uri].diagnostics)


async def test_a_contradiction_points_at_its_other_side(editor):
    buffer = editor.open("a.md", fork(1, "B", marker="✅", resolution="**A.** The first way."))
    [found] = await buffer.diagnostics()
    [related] = found.related_information
    assert (found.code, found.severity) == ("contradiction", Severity.Error)
    assert buffer.text_in(found.range) == "**A.** The first way."
    assert (related.location.uri, buffer.text_in(related.location.range)) == (buffer.uri, "B")


async def test_project_settings_apply_and_are_read_again_on_save(editor, tmp_path):
    settings = tmp_path / ".workdoc.toml"
    settings.write_text('[rules]\nunanswered-fork = "error"\n')
    buffer = editor.open("a.md", fork(1))
    assert [found.severity for found in await buffer.diagnostics()] == [Severity.Error]
    settings.write_text('exclude = ["a.md"]\n')
    buffer.save()
    await until(lambda: not editor.published[buffer.uri].diagnostics)


async def test_broken_project_settings_are_named_once(editor, tmp_path):
    (tmp_path / ".workdoc.toml").write_text("include = [")
    for name in ("a.md", "b.md"):
        assert await codes(editor.open(name, fork(1))) == ["unanswered-fork"]
    [message] = editor.messages
    assert ".workdoc.toml: not valid TOML" in message


async def test_ordinary_markdown_gets_silence(editor):
    for index, text in enumerate(
        ["# Notes\n\n## ✅ Done\n\nAll.\n", "# API\n\n## Input\n\nB\n", f"---\nworkdoc: false\n---\n\n{fork(1, 'B')}"]
    ):
        buffer = editor.open(f"{index}.md", text)
        buffer.type("More. ", after="\n\n")
        buffer.save()
        assert not await buffer.symbols()
        assert not await buffer.actions("#")
        assert await buffer.command("workdoc.nextInput") is None
        buffer.close()
    assert await editor.stays_quiet()
    assert not editor.published


async def test_a_file_becomes_a_plan_and_stays_one_while_it_is_edited(editor):
    buffer = editor.open("notes.md", "# Notes\n\n")
    buffer.type(fork(1), after="# Notes\n\n")
    assert await codes(buffer) == ["unanswered-fork"]
    buffer.replace("#### Input\n", "")
    assert await codes(buffer) == ["missing-input"]
    assert await buffer.symbols()
    buffer.close()
    assert not await editor.open("notes.md", buffer.text).symbols()
