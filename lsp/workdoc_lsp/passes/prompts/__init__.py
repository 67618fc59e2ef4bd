"""The prompts for a pass, a review and a draft, and the code that assembles them."""
