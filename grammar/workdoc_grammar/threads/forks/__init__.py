"""Our own form of a decision."""
