"""The workdoc format: text to Plan, and Plan plus intent to edits. No I/O and no LSP."""
