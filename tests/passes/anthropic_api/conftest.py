"""The real SDK, in the real server, against a scripted API. The SDK is slow to import, so tests share one server."""

import os
import shutil

import pytest
import pytest_asyncio
from lsprotocol import types

from support.editor import running_editor
from support.messages_api import KEY, messages_api
from support.model_pass import configure


@pytest.fixture(scope="module")
def api():
    with messages_api() as api:
        yield api


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_editor(api, tmp_path_factory):
    home = tmp_path_factory.mktemp("shared-home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "XDG_"))]:
            patch.delenv(name)
        env = api.environment | dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME"), str(home))
        env["XDG_CACHE_HOME"] = str(home / "cache")
        async with running_editor(tmp_path_factory.mktemp("projects"), env=env) as editor:
            editor.cache = home / "cache"
            yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(shared_editor, api, capsys):
    """With default settings and nothing remembered. Afterwards, no message is left over and the key is nowhere."""
    editor = shared_editor
    shutil.rmtree(editor.cache, ignore_errors=True)
    api.play()
    editor.reply, editor._read = None, len(editor.messages)
    for record in (editor.edits, editor.questions, editor.client.progress_reports):
        record.clear()
    await configure(editor)
    yield editor
    for buffer in list(editor.buffers):
        await buffer.command("workdoc.cancelPass")
        buffer.close()
    assert await editor.stays_quiet(0.05), editor.messages[-1]
    stderr = capsys.readouterr().err
    assert "Traceback" not in stderr
    assert KEY not in f"{stderr} {editor.messages} {editor.progress} {editor.client.log_messages}"


@pytest.fixture
def unanswered(editor, monkeypatch):
    """Leaves each question on the screen. Gives a function for each, which presses one of its buttons."""
    buttons = []
    protocol = editor.client.protocol
    handle = protocol._handle_request

    def hold(request_id, method, params):
        def press(title):
            editor.reply = title
            handle(request_id, method, params)

        if method == types.WINDOW_SHOW_MESSAGE_REQUEST:
            buttons.append(press)
        else:
            handle(request_id, method, params)

    monkeypatch.setattr(protocol, "_handle_request", hold)
    return buttons
