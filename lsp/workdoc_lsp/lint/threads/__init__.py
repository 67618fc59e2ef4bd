"""Rules about forks and questions."""
