"""Runs that the system starts by itself. `registry` is the way in."""
