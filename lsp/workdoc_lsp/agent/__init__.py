"""Backends that propose operations, and the checks that those operations pass through."""
