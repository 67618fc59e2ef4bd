"""The hooks' command lines, in each shell that some agent gives them to."""

import json
import shutil
import subprocess
import sys

import pytest

from support import program
from workdoc_lsp.agents.hook_lines import HookLine, program_run_by
from workdoc_lsp.agents.program_link import link_path

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="its stand-in is a shell script"),
    pytest.mark.parametrize(
        ("shell", "form"),
        [
            *((shell, form) for shell in ("sh", "bash") for form in ("posix", "either")),
            ("fish", "posix"),
            ("pwsh", "powershell"),
            ("pwsh", "either"),
        ],
    ),
]

EVENT = json.dumps({"tool_input": {"content": "é" * 200_000}}, ensure_ascii=False).encode()


@pytest.fixture
def run(tmp_path, home, shell, form):
    (tmp_path / "bin").mkdir()
    for name in ("cat", "dirname"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    environment = {"HOME": str(home), "PATH": str(tmp_path / "bin"), "POWERSHELL_TELEMETRY_OPTOUT": "1"}

    def run(line):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [program(shell), *(["-NoProfile", "-NonInteractive"] if shell == "pwsh" else []), "-c"]
        with subprocess.Popen([*command, getattr(line, form)], env=environment, **pipes) as process:
            process.stdin.write(EVENT)  # Unlike `communicate`, this fails if the hook does not read it.
            output, errors = process.communicate()
        return process.returncode, output.decode(), errors.decode()

    return run


def stand_in(path, name, status=2):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'#!/bin/sh\ncat >"$0.read"\necho "{name} $* $WORKDOC_HOOK"\necho Wake up >&2\nexit {status}\n')
    path.chmod(0o755)
    return path.with_suffix(".read")


def test_with_no_workdoc_it_does_nothing(run):
    assert run(HookLine("project")) == (0, "", "")
    status, output, errors = run(HookLine("plug-in", if_missing="Install it."))
    assert (status, json.loads(output), errors) == (0, {"systemMessage": "Install it."}, "")


def test_a_link_to_what_was_uninstalled_is_no_failure(run, shell):
    if shell == "pwsh":
        stand_in(link_path(), "No Python at", status=103)
    else:
        link_path().parent.mkdir(parents=True)
        link_path().symlink_to("nowhere")
    assert run(HookLine("project"))[0] == 0


def test_input_output_and_exit_code_get_through_and_path_comes_before_the_link(run, tmp_path, form):
    read = stand_in(link_path(), "linked")
    assert run(line := HookLine("user", " --background")) == (2, "linked hook --background user\n", "Wake up\n")
    assert read.read_bytes() == EVENT
    assert form == "powershell" or program_run_by(getattr(line, form)) == "workdoc"

    read = stand_in(tmp_path / "bin/workdoc", "found")
    assert run(HookLine("project")) == (2, "found hook \n", "Wake up\n")
    assert read.read_bytes() == EVENT
