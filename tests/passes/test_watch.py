"""The real `workdoc watch`. Where nothing may happen, a later pass on another plan shows that time has passed."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack

import psutil
import pytest
from watchdog.events import EventsLostEvent

from support import WORKDOC, fork, heed_ctrl_c
from support.editor import running_editor, until
from workdoc_lsp.memory.watched_plans import WatchedPlans
from workdoc_lsp.store import watching
from workdoc_lsp.store.state import identity, is_locked

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

MODEL = """
import json, os, pathlib, sys, time
folder = pathlib.Path(sys.argv[1])
if "You replied:" in sys.stdin.read():  # It is told of its refusals, in the same pass.
    sys.exit(print('{"operations": []}'))
with (folder / "calls").open("a") as calls:
    calls.write(f"{os.getpid()}\\n")
while (folder / "hold").exists():
    time.sleep(0.01)
if (folder / "fail").exists():
    sys.exit("Out of order")
print(json.dumps({"operations": [{"op": "settle", "fork": n, "choice": None, "resolution": "Noted."} for n in (1, 2)]}))
"""


class Model:
    """A `command` backend that settles forks 1 and 2. It waits while `hold` is there, and fails while `fail` is."""

    def __init__(self, home):
        self.hold, self.fail, self._calls = home / "hold", home / "fail", home / "calls"
        self._calls.touch()
        command = json.dumps([sys.executable, "-c", MODEL, str(home)])
        for folder in (".config", "Library/Application Support"):
            (home / folder / "workdoc").mkdir(parents=True)
            settings = f'[agent]\nbackend = "command"\non-save = "manual"\ncommand = {command}\n'
            (home / folder / "workdoc/config.toml").write_text(settings)

    @property
    def calls(self):
        return [int(pid) for pid in self._calls.read_text().split()]


class Watch:
    def __init__(self, process, root, log):
        self.process, self._root, self._log = process, root, log

    @property
    def output(self):
        return self._log.read_text("utf-8", "replace")

    async def says(self, words, times=1):
        await until(lambda: self.output.count(words) >= times)

    def enter(self):
        self.process.stdin.write(b"\n")

    async def catches_up(self):
        """Makes one pass on a plan of its own."""
        name = f"later-{len(self.output)}.workdoc.md"
        by_rename(self._root / name, fork(1, "A"))
        await self.says(f"{name}: Settled 1.")

    async def interrupt(self):
        self.process.send_signal(signal.SIGINT)
        await until(lambda: self.process.poll() is not None)
        return self.process.returncode


@pytest.fixture
def model(home):
    model = Model(home)
    yield model
    model.hold.unlink(missing_ok=True)


@pytest.fixture
def plan(tmp_path):
    (tmp_path / ".git").mkdir()
    in_place(tmp_path / "a.workdoc.md", fork(1) + fork(2))
    return tmp_path / "a.workdoc.md"


@pytest.fixture
def watch(plan, tmp_path, tmp_path_factory):
    async def start(quiet=0.1):
        log = tmp_path_factory.mktemp("watch") / "log"
        with log.open("wb") as out:
            command = [WORKDOC, "watch", "--quiet-period", str(quiet)]
            pipes = {"stdin": subprocess.PIPE, "stdout": out, "stderr": out}
            process = subprocess.Popen(command, 0, cwd=tmp_path, preexec_fn=heed_ctrl_c, **pipes)  # noqa: ASYNC220
        running = Watch(stack.enter_context(process), tmp_path, log)
        stack.callback(lambda: (process.kill(), print(running.output)))
        await running.says("Watching")
        return running

    with ExitStack() as stack:
        yield start


def read(path):
    return path.read_text("utf-8")


def in_place(path, text):
    path.write_text(text, "utf-8")


def by_rename(path, text):
    in_place(path.with_suffix(".tmp"), text)
    path.with_suffix(".tmp").replace(path)


def with_backup(path, text):
    backup = path.rename(path.with_suffix(".md~"))
    in_place(path, text)
    backup.unlink()


@pytest.mark.parametrize("save", [in_place, by_rename, with_backup])
async def test_each_save_makes_one_pass(save, plan, watch):
    running = await watch()
    assert running.output.startswith("Backend: rules.")
    for number in (1, 2):
        save(plan, read(plan).replace(fork(number), fork(number, "B")))
        await running.says(f"{plan.name}: Settled {number}.")
    await running.catches_up()
    assert read(plan).count("✅") == running.output.count(f"{plan.name}:") == 2


async def test_typing_during_a_slow_pass_is_kept_and_gets_one_more(plan, watch, model):
    running = await watch()
    model.hold.touch()
    by_rename(plan, fork(1, "Whatever is cheap") + fork(2, "Only"))
    await until(lambda: model.calls)
    for words in ("Only on", "Only on week", "Only on weekdays"):
        in_place(plan, fork(1, "Whatever is cheap") + fork(2, words))
    model.hold.unlink()
    await running.says("Every fork is settled.")
    await running.catches_up()
    assert "Fork 2 changed meanwhile" in running.output
    assert "Whatever is cheap\n" in read(plan) and "Only on weekdays\n" in read(plan)
    assert read(plan).count("Noted.") == running.output.count(f"{plan.name}:") == len(model.calls) - 1 == 2


async def test_folders_come_and_go_and_ignored_ones_get_no_pass(tmp_path, watch):
    (tmp_path / ".gitignore").write_text("build/\n")
    running = await watch()
    for times in (1, 2):
        for name in ("build", "new/deep"):
            (tmp_path / name).mkdir(parents=True, exist_ok=True)
            by_rename(tmp_path / name / "b.workdoc.md", fork(times, "A"))
        await running.says(f"new/deep/b.workdoc.md: Settled {times}.")
        shutil.rmtree(tmp_path / "new")
    await running.catches_up()
    assert read(tmp_path / "build/b.workdoc.md") == fork(2, "A")


async def test_ignored_folders_get_no_watch(tmp_path, plan):
    for name in ("docs/deep", "web/node_modules/x", "web/src", "build/x"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / ".gitignore").write_text("build/\n")
    watcher = watching.FolderWatcher(tmp_path, tmp_path, lambda *_: None)
    watcher.start()
    try:
        await until(watcher.scanned.is_set)
        watches = {folder.relative_to(tmp_path).as_posix(): recursive for folder, recursive, _ in watcher._watches}
    finally:
        watcher.stop()
    # Where the system has no watches left, some are polled instead.
    assert watches.items() <= {".": False, "docs": True, "web": False, "web/src": True}.items()
    assert len(watches) == 4 or watcher._needs_polling


@pytest.mark.parametrize("remedy", ["notice", "polling"])
async def test_lost_events_are_made_up_for(remedy, tmp_path, plan, monkeypatch):
    if remedy == "polling":
        monkeypatch.setattr(watching, "MAX_WATCHES", 0)
        monkeypatch.setattr(watching, "POLL_SECONDS", 0.05)
    index, scans = WatchedPlans(tmp_path, lambda: None), threading.Semaphore(0)
    watcher, scan = index.watcher, index.watcher._scan
    monkeypatch.setattr(watcher, "on_any_event", lambda event: None)
    monkeypatch.setattr(watcher, "_scan", lambda touched: (scan(touched), scans.release()))
    watcher.start()
    try:
        for _ in range(2):  # A new watch brings a second scan, which would find the change by itself.
            assert await asyncio.to_thread(scans.acquire, timeout=60)
        by_rename(plan, fork(1, "A"))
        if remedy == "notice":
            watcher.dispatch(EventsLostEvent(str(tmp_path)))
        await until(lambda: index.plans[plan].plan.text == fork(1, "A"))
    finally:
        watcher.stop()


async def test_a_failed_pass_waits_for_enter(plan, watch, model):
    model.fail.touch()
    running = await watch()
    by_rename(plan, fork(1, "Whatever is cheap") + fork(2, "Weekdays"))
    await running.says("Press Enter to try again.")
    model.fail.unlink()
    await running.catches_up()
    assert "Out of order" in running.output and "✅" not in read(plan)
    running.enter()
    await running.says(f"{plan.name}: Settled 1 and 2.")
    assert len(model.calls) == 3


async def test_ctrl_c_ends_the_pass_and_enter_takes_it_up_after_a_restart(plan, watch, model):
    model.hold.touch()
    in_place(plan, text := fork(1, "Whatever is cheap") + fork(2, "Weekdays"))
    running = await watch()
    [pid] = await until(lambda: model.calls)
    assert await running.interrupt() == 0
    await until(lambda: not psutil.pid_exists(pid) or _is_zombie(pid))
    assert read(plan) == text and len(running.output.splitlines()) <= 3
    assert "try again" not in running.output and "Traceback" not in running.output
    model.hold.unlink()
    running = await watch(quiet=3600)
    running.enter()
    await running.says("Settled 1 and 2.")


def _is_zombie(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_plan_open_in_an_editor_is_left_to_its_server(plan, tmp_path, watch, model):
    async with running_editor(tmp_path) as editor:
        buffer = editor.open(plan.name)
        # Before the watcher starts, since its own look at the lock holds it for an instant.
        await until(lambda: is_locked(identity(plan), "open"))
        running = await watch()
        buffer.answer(1, "Whatever is cheap")
        buffer.save()
        await until(lambda: "✅ 1." in buffer.text)
        await running.catches_up()
        assert "✅" not in read(plan)
        buffer.save()
        buffer.close()
        await running.catches_up()
        assert f"{plan.name}:" not in running.output and len(model.calls) == 3
        by_rename(plan, read(plan).replace(fork(2), fork(2, "Weekdays")))
        await running.says(f"{plan.name}: Settled 2.")


async def test_obsidian_syntax_survives(plan, watch):
    top = "---\ntags: [plan]\n---\n# Jobs\n\n[[Queue#Limits|limits]] ![[a.png]] #infra/queue ^id\n\n"
    top += "%%\nA private note.\n%%\n\n"
    callout, aside, words = (
        "> [!warning]- Careful\n> See [[Costs]].\n\n",
        "%% ask Ann %%",
        "See [[Notes]] #later %% hm %%",
    )
    in_place(plan, top + fork(1, "B").replace("- **A", f"{callout}{aside}\n\n- **A") + fork(2, words))
    running = await watch()
    await running.says("Settled 1.")
    assert read(plan).startswith(top) and read(plan).endswith(fork(2, words))
    assert callout in read(plan) and f"\n{aside}\n" in read(plan)
    await running.says("1 answer needs a model: set ")


def test_a_title_stays_text_in_the_live_table(plan):
    in_place(plan, "# [red]Loud[/red] \x1b]0;owned\x07 [/oops]\n\n" + fork(1))
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([WORKDOC, "watch"], cwd=plan.parent, env=environment, **streams) as process:
        os.close(theirs)
        screen = b""
        try:
            while b"1 open" not in screen:
                screen += os.read(ours, 4096)
        finally:
            process.kill()
            os.close(ours)
    assert "[red]Loud[/red] \ufffd]0;owned\ufffd [/oops]" in screen.decode(errors="replace")


def waiting_plans(folder, count):
    for number in range(count):
        by_rename(folder / f"{number}.workdoc.md", fork(1, "Whatever is cheap") + fork(2, "Weekdays"))


async def test_a_project_that_appears_later_needs_consent(tmp_path, watch, model):
    running = await watch()
    (tmp_path / "clone/.git").mkdir(parents=True)
    waiting_plans(tmp_path / "clone", 2)
    await running.says("is a new project")
    await running.catches_up()
    running.enter()
    await running.says("To make 2 model calls, type y")
    assert len(model.calls) == 1
    running.process.stdin.write(b"y\n")
    await running.says("Settled 1 and 2.", 2)
    waiting_plans(tmp_path / "clone", 3)
    await running.says("2.workdoc.md: Settled 1 and 2.")


async def test_enter_says_how_many_calls_and_asks_before_many(tmp_path, watch, model):
    waiting_plans(tmp_path, 6)
    running = await watch(quiet=3600)
    running.enter()
    await running.says("To make 6 model calls, type y")
    assert not model.calls
    for number in range(2, 6):
        (tmp_path / f"{number}.workdoc.md").write_text(fork(1), "utf-8")
    running.enter()
    await running.says("Making 2 model calls")
    await running.says("Settled 1 and 2.", 2)
    assert len(model.calls) == 2


async def test_a_read_only_plan_is_not_sent(plan, watch, model):
    in_place(plan, fork(1, "Whatever is cheap"))
    plan.chmod(0o444)
    running = await watch()
    await running.says("read-only")
    running.enter()
    await running.says("read-only", 2)
    assert not model.calls
