"""Working a page in a browser: steps, waiting, and rows that come a part at a time."""
