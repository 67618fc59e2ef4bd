"""Parses questions in other tools' syntax, with a module for each form."""
