"""What passes between a person's editor and their coding agent: the news, who has heard it, and who holds a plan."""
