"""A program that serves the read tools of one pass to Claude Code or Codex. Its argument is the project's root."""

import sys
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from workdoc_lsp.errors import RequestError
from workdoc_lsp.passes.served_tools import ProjectFiles

_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def serve(root: Path) -> None:
    files, server = ProjectFiles(root), MCPServer("project", log_level="WARNING")

    def run(name: str, **arguments: object) -> str:
        try:
            return files.run(name, **arguments)
        except RequestError as error:
            raise ToolError(str(error)) from error

    def list_files(path: str = ".") -> str:
        return run("list_files", path=path)

    def read_file(path: str, line: int = 1) -> str:
        return run("read_file", path=path, line=line)

    def search(text: str, path: str = ".") -> str:
        return run("search", text=text, path=path)

    for tool in (list_files, read_file, search):
        server.tool(description=files.descriptions[tool.__name__], annotations=_READS, structured_output=False)(tool)
    server.run()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
