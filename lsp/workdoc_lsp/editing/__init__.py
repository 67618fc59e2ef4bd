"""What an editor shows and offers in a plan: outline, lenses, hover, completion, actions, answers and comments."""
