"""Finds a project's plans, keeps an index of them as files change, and stores their earlier versions."""
