"""What a page hides from its reader, by its markup and its style sheets."""
