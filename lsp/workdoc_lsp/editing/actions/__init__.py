"""What a person can do at a place in a plan."""
