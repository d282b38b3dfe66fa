"""Finds the cheapest source that really holds what is on screen."""
