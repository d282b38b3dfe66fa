"""Running the open recipe, and reading what its runs have stored."""
