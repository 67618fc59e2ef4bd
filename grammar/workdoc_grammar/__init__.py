"""The workdoc format: parses Markdown into a `Plan`, queries it and edits it. No I/O and no LSP."""
