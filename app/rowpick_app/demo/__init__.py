"""A small shop served on loopback, so that a first run needs no internet."""
