"""Several runs of one job: how they differ, and what is kept of the old ones."""
