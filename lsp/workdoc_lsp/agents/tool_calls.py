"""Parses a coding agent's tool call into the files that it would edit and the workdoc commands that it would run."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from workdoc_lsp.agents.events import Edits, McpCall, ShellLine, ToolCall
from workdoc_lsp.agents.guard import Call, FileEdit

_FLAGS = re.compile(r"-\w|--(?:passed|failed|close|done|yes|stale|prompt|again|diff|fix|remove|user|force|help)")
_HEREDOC = re.compile(r"<<-?\s*\\?(['\"]?)(\w+)\1([^\n]*)\n.*?\n\s*\2\s*$", re.S | re.M)
_QUOTED_HEREDOC = re.compile(r"\"\$\(cat <<-?\s*(['\"]?)(\w+)\1\n(.*?)\n\s*\2\s*\)\"", re.S)
_WORKING_FOLDER = re.compile(r"\$(?:PWD\b|\{PWD\}|\(pwd\))")
_REDIRECTION = re.compile(r"(?<!\S)\d(?=[<>])")
_OPERATORS = ";&|()<>\n`"


def edits_by(tool: ToolCall | None, folder: Path) -> list[FileEdit]:
    return [FileEdit(folder / name, change) for name, change in tool.changes if name] if isinstance(tool, Edits) else []


def calls_by(tool: ToolCall | None, folder: Path) -> list[Call]:
    if isinstance(tool, ShellLine):
        return list(_in_script(tool.text, folder))
    if not isinstance(tool, McpCall) or not isinstance((given := tool.arguments).get("file"), str):
        return []
    words = [str(given[key]) for key in ("step", "state", "text") if key in given]
    return [Call(tool.name, folder / given["file"], words, {"--done": ""} if given.get("done") else {})]


def _in_script(script: str, folder: Path) -> Iterator[Call]:
    """The workdoc commands in a shell script. It cannot see through a variable, an alias or another script."""
    for words in _commands(script):
        if words[0] == "cd" and len(words) > 1:
            folder = folder / _expanded(words[1], folder)
        for index, word in enumerate(words[:-1]):
            if Path(word).stem == "workdoc" and not Path(word).suffix.endswith("md") and words[0] != "echo":
                yield _call(words[index + 1], words[index + 2 :], folder)
                break
            if re.fullmatch(r"-[a-z]*c", word) and words[0].endswith("sh"):
                yield from _in_script(words[index + 1], folder)


def _commands(script: str) -> Iterator[list[str]]:
    script = _QUOTED_HEREDOC.sub(lambda found: shlex.quote(found[3]), script)
    script = _REDIRECTION.sub("", _HEREDOC.sub(r"\3", script.replace("\\\n", " ")))
    lexer = shlex.shlex(script, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:  # An apostrophe in a comment, or a shell that is not POSIX.
        tokens = [token for line in script.splitlines() for token in (*line.split(), ";")]
    words: list[str] = []
    for token in [*tokens, ";"]:
        if not token or token.strip(_OPERATORS):
            words.append(token)
        elif words:
            yield words
            words = []


def _call(name: str, arguments: list[str], folder: Path) -> Call:
    words, options, rest = list[str](), dict[str, str](), iter(arguments)
    for argument in rest:
        if argument == "--":
            words += rest
        elif argument.startswith("--") or _FLAGS.fullmatch(argument):
            option, has_value, value = argument.partition("=")
            options[option] = value if has_value or _FLAGS.fullmatch(option) else next(rest, "")
        else:
            words.append(argument)
    file = folder / _expanded(words[0], folder) if words else None
    if file and "*" in file.name:
        file = next(file.parent.glob(file.name.replace("**", "*")), file)
    return Call(name, file, words[1:], options)


def _expanded(name: str, folder: Path) -> str:
    name = _WORKING_FOLDER.sub(lambda _: str(folder), name)
    return os.path.expandvars(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
