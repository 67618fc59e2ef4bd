"""Read-only questions about a whole Plan: approval, differences, look-ups and which tool it belongs to."""
