"""What waits for someone, or once did: forks, the questions of other tools, and comments."""
