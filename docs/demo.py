"""`make demo`: follows docs/guide.md in a folder that is thrown away. The commands are real, and no model is called.

In the guide, a `console` block holds commands with their output, and any other block writes or edits the plan.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

GUIDE = Path(__file__).with_name("guide.md")
PLAN = "greet.workdoc.md"
VARIES = re.compile(r"\b\d{4}-\d\d-\d\d\b|\b[0-9a-f]{7,8}\b")


class Move(NamedTuple):
    """A paragraph, an edit or a command, with what the command printed and what the guide says that it prints."""

    text: str
    printed: str = ""
    shown: str = ""


def patched(text: str, diff: str) -> str:
    old, new = ("".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] != sign) for sign in "+-")
    return text.replace(old, new, 1)


def follow(project: Path, home: Path) -> Iterator[Move]:
    (home / ".gitconfig").write_text("[user]\nname = Your Name\nemail = you@example.com\n")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment, plan = {"HOME": str(home), "PATH": path, "COLUMNS": "120", "LANG": "C.UTF-8"}, project / PLAN
    for prose, language, block in re.findall(r"(.*?)^```(\w+)\n(.*?)^```$", GUIDE.read_text("utf-8"), re.M | re.S):
        yield Move(prose.rstrip() + "\n")
        if language != "console":
            plan.write_text(patched(plan.read_text("utf-8"), block) if language == "diff" else block, "utf-8")
            yield Move(block.rstrip())
            continue
        for command, _, shown in (entry.partition("\n") for entry in re.split(r"^\$ ", block, flags=re.M)[1:]):
            shell = ["/bin/sh", "-c", f"exec 2>&1 </dev/null; {command}"]
            done = subprocess.run(shell, cwd=project, env=environment, stdout=subprocess.PIPE, check=False)
            yield Move(f"$ {command}", done.stdout.decode(), shown)


def main() -> None:
    print("This follows docs/guide.md, and plays both your part and the agent's. Nothing is sent anywhere.\n")
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as project:
        for move in follow(Path(project), Path(home)):
            print(f"{move.text}\n{move.printed}", end="", flush=True)
            if VARIES.sub("…", move.printed) != VARIES.sub("…", move.shown):
                sys.exit(f"The guide shows something else:\n{move.shown}")
        print(f"\n## {PLAN}, at the end\n\n{Path(project, PLAN).read_text('utf-8')}")


if __name__ == "__main__":
    main()
