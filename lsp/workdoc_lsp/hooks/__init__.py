"""The front end for coding agents' hooks: their events in, their replies out."""
