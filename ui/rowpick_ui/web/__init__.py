"""The embedded browser, and the picking that goes on over it."""
