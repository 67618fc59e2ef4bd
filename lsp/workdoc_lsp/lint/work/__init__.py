"""Rules about steps, decisions, gates and approvals."""
