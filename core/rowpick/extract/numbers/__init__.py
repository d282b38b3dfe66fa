"""The number in a text."""
