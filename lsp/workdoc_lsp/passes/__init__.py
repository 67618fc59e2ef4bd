"""When a pass runs, its lock and memory, and where its edits go."""
