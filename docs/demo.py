"""`make demo`: the whole loop, in a folder that is thrown away. The commands are real, and the model is scripted."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

WORKDOC = Path(sys.executable).with_name("workdoc")
PLAN = "greet.workdoc.md"


def say(text: str) -> None:
    print(f"\n# {text}", flush=True)


def run(*arguments: str, code: int = 0) -> None:
    print(f"$ workdoc {shlex.join(arguments)}", flush=True)
    if subprocess.run([WORKDOC, *arguments], stdin=subprocess.DEVNULL, check=False).returncode != code:
        sys.exit("The demo did not go as scripted.")


def script_model(home: Path, *operations: dict[str, object]) -> None:
    """Its next reply, whatever it is asked."""
    command = [sys.executable, "-c", f"print({json.dumps({'operations': operations})!r})"]
    (home / "workdoc").mkdir(exist_ok=True)
    (home / "workdoc/config.toml").write_text(f'[agent]\nbackend = "command"\ncommand = {json.dumps(command)}\n')


def first_comment() -> str:
    return str(json.loads(subprocess.check_output([WORKDOC, "status", "--format", "json"]))[0]["comments"][0]["ref"])


def decide(home: Path) -> None:
    say("The model drafts a plan, with a fork for the one decision. That holds the gate.")
    fork = {"title": "How is the language chosen?", "options": ["An argument.", "The locale."]}
    script_model(home, {"op": "ask", **fork, "recommendation": {"choice": "A", "reason": "It is easy to test."}})
    run("new", PLAN, "--task", "Greet in French")
    run("gate", PLAN, code=1)

    say("You answer in your own words. In an editor you would type them, and saving would start the pass.")
    run("answer", PLAN, "1", "A, but English stays the default")
    step = {
        "action": "edit",
        "target": "greet.sh",
        "text": "say Salut for fr",
        "verify": "`sh greet.sh fr | grep -v Hello`",
    }
    resolution = "An argument chooses it. The default is English."
    script_model(
        home,
        {"op": "settle", "fork": 1, "choice": "A", "resolution": resolution},
        {"op": "add_step", **step},
    )
    run("pass", PLAN)


def revise(home: Path) -> None:
    say("You comment on a step. The model revises it and replies, and you see what changed.")
    run("comment", PLAN, "--on", "say Salut", "Too familiar for a login screen.")
    ref = first_comment()
    script_model(
        home,
        {"op": "revise", "for": ref, "old": "Salut", "new": "Bonjour"},
        {"op": "respond", "comment": ref, "text": "It now says Bonjour.", "close": True},
    )
    run("pass", PLAN)
    run("changes", PLAN)


def work() -> None:
    say("Nothing is open, and the gate waits for your approval of the terms.")
    run("gate", PLAN, code=1)
    run("approve", PLAN, "--yes")
    run("gate", PLAN)

    say("The check fails until the work is done. The plan keeps its latest run.")
    run("verify", PLAN, "--yes", code=1)
    say("greet.sh is edited.")
    Path("greet.sh").write_text('if [ "$1" = fr ]; then echo Bonjour; else echo Hello; fi\n')
    run("verify", PLAN, "--yes")
    run("step", PLAN, "1", "done")
    run("gate", PLAN, "--done")


def main() -> None:
    print("The model in this demo is scripted: its replies are written in docs/demo.py. Nothing is sent anywhere.")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
        os.environ |= {"XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home}
        os.chdir(project)
        Path("greet.sh").write_text("echo Hello\n")
        decide(Path(home))
        revise(Path(home))
        work()
        say(f"This is {PLAN} now.")
        print(Path(PLAN).read_text("utf-8"))


if __name__ == "__main__":
    main()
