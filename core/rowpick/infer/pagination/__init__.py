"""Next links, "load more" buttons and stated totals."""
