"""The front end for agents that speak MCP."""
