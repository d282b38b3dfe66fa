"""The date and time in a text."""
