"""What a person judges: the card, the overview, changes to the plan, and the page."""
