"""What a project's plans are and were: finding them, an index that follows the files, and their earlier texts."""
