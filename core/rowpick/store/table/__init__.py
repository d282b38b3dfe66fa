"""A run's table: joining it from the pages' records, and reading it."""
