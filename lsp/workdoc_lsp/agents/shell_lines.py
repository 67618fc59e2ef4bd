"""Finds the workdoc commands in a shell line, with a real parser. It cannot see into an alias or another script."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from workdoc_lsp.agents.guard import Call

_FLAGS = re.compile(
    r"-\w|--(?:passed|failed|close|done|yes|stale|prompt|again|diff|fix|remove|user|force|help|accept|decline|all|log)"
)
_ONLY_MENTION = ("echo", "printf", "grep", "rg", "which", "man")
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")
_LITERAL = ("word", "number", "raw_string", "string", "string_content", "concatenation", "command_name")
_PARSER = Parser(Language(tree_sitter_bash.language()))


def calls_in(script: str, folder: Path) -> list[Call]:
    """Every one, wherever it stands: in a list, a loop, a substitution, or a script that is given to a shell."""
    return list(_Script(folder).calls(script))


def sole_call(script: str, folder: Path) -> Call | None:
    """The call, if the line is one workdoc command of plain words, perhaps with a here-document, and nothing else."""
    root = _parse(script)
    if root.has_error or root.child_count != 1:
        return None
    command, *redirections = (
        root.children[0].children if root.children[0].type == "redirected_statement" else root.children
    )
    if command.type != "command" or not all(map(_is_literal, command.children)) or not all(map(_is_text, redirections)):
        return None
    words = [_Script(folder).value(each) for each in command.children]
    return _call(words[1], words[2:], folder) if words[0] == "workdoc" and len(words) > 1 else None


def _parse(script: str) -> Node:
    return _PARSER.parse(script.encode(errors="replace")).root_node


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _is_literal(node: Node) -> bool:
    is_expanded = node.type == "word" and re.search(r"[*?\[{$`\\\n]", _text(node))
    return node.type in _LITERAL and not is_expanded and all(map(_is_literal, node.named_children))


def _is_text(redirection: Node) -> bool:
    """Whether it is a here-document that expands nothing, and that the shell will end where the parser did."""
    if [each.type for each in redirection.named_children] != ["heredoc_start", "heredoc_body", "heredoc_end"]:
        return False
    start, body, end = map(_text, redirection.named_children)
    first, *lines = _text(redirection).split("\n")
    is_quoted = start in (f"'{end}'", f'"{end}"')
    is_plain = end.isidentifier() and (is_quoted or (start == end and not re.search(r"[$`\\]", body)))
    ends = [at for at, line in enumerate(lines, 1) if line.strip() == end]
    return is_plain and first.lstrip("<- ").rstrip() == start and ends == [len(lines)]


class _Script:
    """Reads commands in order, following `cd` and plain assignments."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._variables = folder, dict[str, str]()

    def calls(self, script: str) -> Iterator[Call]:
        waiting = [_parse(script)]
        while waiting:
            node = waiting.pop()
            waiting += reversed(node.named_children)
            if node.type == "variable_assignment" and node.named_child_count == 2:
                self._variables[_text(node.named_children[0])] = self.value(node.named_children[1])
            elif node.type == "command":
                yield from self._in_command(self._words(node), _here_document(node))
            elif node.type == "ERROR" or (node.type == "heredoc_body" and "`" in _text(node) and _expands(node)):
                # The parser could not read this, as in a shell that is not POSIX. Asking too often does less harm.
                for piece in re.split(r"[;&|()`\n]", _text(node)):
                    yield from self._in_command(piece.split(), "")

    def _words(self, command: Node) -> list[str]:
        """The parser takes the words that follow a redirection for more of its targets."""
        parts = [*command.children_by_field_name("name"), *command.children_by_field_name("argument")]
        for redirection in _redirections(command):
            parts += redirection.children_by_field_name("destination")[1:]
            parts += redirection.children_by_field_name("argument")
        return [self.value(each) for each in parts]

    def _in_command(self, words: list[str], given: str) -> Iterator[Call]:
        if not words or words[0] in _ONLY_MENTION:
            return
        if words[0] == "cd" and len(words) > 1:
            self._folder /= words[1]
        if words[0] == "eval":
            yield from self.calls(" ".join(words[1:]))
            return
        for at, word in enumerate(words):
            program, rest = PureWindowsPath(word).name.lower().removesuffix(".exe"), words[at + 1 :]
            if program == "workdoc" and rest:
                yield _call(rest[0], rest[1:], self._folder)
                return
            if program in ("sh", "bash", "zsh", "dash", "pwsh", "powershell", "cmd"):
                for script in [*rest, given]:
                    yield from self.calls(script)

    def value(self, node: Node) -> str:
        """The word as the shell would pass it on. What cannot be worked out stays as it is written."""
        text = _text(node)
        if node.type in ("concatenation", "command_name"):
            return "".join(map(self.value, node.children))
        if node.type == "string":
            return self._quoted(node)
        if node.type in _EXPANSIONS:
            inner = node.named_children[0] if node.named_children else node
            if (body := inner.child_by_field_name("body")) and _text(body) == "cat":
                return _here_document(body).rstrip("\n") or text
            name = "PWD" if text == "$(pwd)" else text.strip("${}")
            return {**os.environ, "PWD": str(self._folder), **self._variables}.get(name, text)
        if re.match(r"[A-Za-z]:\\|\.\\", text):  # A Windows path.
            return text
        with suppress(ValueError):
            unquoted = "".join(shlex.split(text.removeprefix("$") if node.type == "ansi_c_string" else text))
            return os.path.expanduser(unquoted) if text.startswith("~") else unquoted  # noqa: PTH111 (Path's may raise)
        return text

    def _quoted(self, string: Node) -> str:
        source, pieces, at = string.text or b"", [], 1
        for inner in (each for each in string.named_children if each.type in _EXPANSIONS):
            start = inner.start_byte - string.start_byte
            pieces += [_unescaped(source[at:start]), self.value(inner)]
            at = inner.end_byte - string.start_byte
        return "".join([*pieces, _unescaped(source[at:-1])])


def _unescaped(quoted: bytes) -> str:
    return re.sub(r'\\([$`"\\])|\\\n', r"\1", quoted.decode(errors="replace"))


def _redirections(command: Node) -> list[Node]:
    """In a list or a pipeline, the parser hangs the last command's on the whole."""
    node = command
    while node.parent and node.parent.type in ("list", "pipeline") and node.parent.named_children[-1] == node:
        node = node.parent
    is_redirected = node.parent and node.parent.type == "redirected_statement"
    outer = node.parent.children_by_field_name("redirect") if node.parent and is_redirected else []
    return [*command.children_by_field_name("redirect"), *outer]


def _here_document(command: Node) -> str:
    parts = (part for each in _redirections(command) for part in each.named_children)
    return next((_text(part) for part in parts if part.type == "heredoc_body"), "")


def _expands(body: Node) -> bool:
    start = next(each for each in (body.parent or body).children if each.type in ("heredoc_start", "heredoc_body"))
    return _text(start).isidentifier()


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
    file = folder / words[0] if words else None
    if file and "*" in file.name:
        file = next(file.parent.glob(file.name.replace("**", "*")), file)
    return Call(name, file, words[1:], options)
