"""Views for reviewing a plan: the card, the status overview, the changes, and the review page."""
