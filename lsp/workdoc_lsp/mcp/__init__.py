"""The MCP servers: workdoc's tools for a coding agent, and read-only project files for a pass."""
