"""The rule that two binding statements cannot both hold."""
