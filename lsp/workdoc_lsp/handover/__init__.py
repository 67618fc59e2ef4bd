"""Records shared by the editor and the coding agent: the person's news, what was delivered, and who holds a plan."""
