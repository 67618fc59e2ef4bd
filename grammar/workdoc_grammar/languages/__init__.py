"""The words that the parser recognises in a plan, one file for each language. The lists are model-written."""
