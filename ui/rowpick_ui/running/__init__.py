"""Running the open recipe in a child process, and following it."""
