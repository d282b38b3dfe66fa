"""What a page about one item holds: its blocks of facts, its article, and its own values."""
