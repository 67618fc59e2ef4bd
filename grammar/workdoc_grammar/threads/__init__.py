"""What waits for someone, or once did: forks, and the questions of other tools."""
