"""Where a page leads: its links and its next page."""
