"""What each `recipe` command does."""
