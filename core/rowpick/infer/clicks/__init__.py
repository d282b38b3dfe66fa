"""What the clicks so far say of a page, and how a further click changes that."""
