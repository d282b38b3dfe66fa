"""Whether each list was read to its end, and each of its rows once."""
