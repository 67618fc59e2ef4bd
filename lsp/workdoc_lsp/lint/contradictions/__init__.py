"""The `contradiction` rule: two binding statements cannot both hold."""
