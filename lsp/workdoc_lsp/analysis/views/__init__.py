"""What is shown of a plan, as plain data for a front end to present."""
