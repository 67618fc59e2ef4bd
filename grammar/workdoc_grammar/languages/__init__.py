"""The words that are recognised in a plan, as data. The lists are model-written."""
