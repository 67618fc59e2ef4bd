"""What proposes operations: rules, a model or a program."""
