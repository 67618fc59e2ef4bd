"""The shell lines by which a hook runs workdoc. They name no machine's path, and do nothing where it is missing."""

import json
import re
from typing import Literal, NamedTuple

from workdoc_lsp.agents.program_link import LINK_FOLDER
from workdoc_lsp.agents.twin_hooks import SOURCE_VARIABLE

Source = Literal["project", "user", "plug-in"]

_LINK = f"~/{LINK_FOLDER}/workdoc"
_PLAIN = re.compile(r"(.*\bworkdoc(?:\.exe)?[\"']?) hook(?: --background)?")


class HookLine(NamedTuple):
    """One hook's command, for each kind of shell. Its input and its exit code pass through."""

    source: Source
    arguments: str = ""
    if_missing: str = ""
    """What the user is told where there is no workdoc. It must have no apostrophe."""

    @property
    def posix(self) -> str:
        """Also good in fish. With no workdoc it still reads the event, or the agent could fail to write a long one."""
        run = f"hook{self.arguments}"
        return "; ".join(
            [
                *([] if self.source == "project" else [f"export {SOURCE_VARIABLE}={self.source}"]),
                f"command -v workdoc >/dev/null && exec workdoc {run}",
                f"test -x {_LINK} && exec {_LINK} {run}",
                "cat >/dev/null",
                *self._ending,
            ]
        )

    @property
    def powershell(self) -> str:
        """Only 2 is an exit code of ours. Another comes from Windows' copy of a program that was uninstalled."""
        return "; ".join(
            [
                *([] if self.source == "project" else [f"$env:{SOURCE_VARIABLE}='{self.source}'"]),
                f"foreach ($w in Get-Command workdoc,{_LINK} -ea Ignore) {{ & $w hook{self.arguments}",
                "exit (2 * ($LASTEXITCODE -eq 2)) }",
                "$null = [Console]::In.ReadToEnd()",
                *self._ending,
            ]
        )

    @property
    def either(self) -> str:
        """For a file that has one command for all systems. Each shell takes the other's half for a comment."""
        return f"echo `# <#` >/dev/null; {self.posix} #> >$null; {self.powershell}"

    @property
    def _ending(self) -> list[str]:
        told = json.dumps({"systemMessage": self.if_missing})
        return [f"echo '{told}'", "exit 0"] if self.if_missing else ["exit 0"]


def program_run_by(command: str) -> str | None:
    """The words by which a hook's command starts workdoc, or None if it is not our hook."""
    if "command -v workdoc >/dev/null && exec workdoc hook" in command:
        return "workdoc"
    return plain[1] if (plain := _PLAIN.fullmatch(command)) else None
