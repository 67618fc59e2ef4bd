"""One file holds a rule's check, its fixes and its explanation."""
