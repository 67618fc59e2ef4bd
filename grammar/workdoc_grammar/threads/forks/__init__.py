"""Parses forks. A fork is workdoc's form of a decision: a question, options, an Input and a Resolution."""
