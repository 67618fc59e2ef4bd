"""Two statements with the same words for their subject, and amounts or demands that cannot both hold."""
