"""What a page type can read besides the HTML: data files, JSON in or behind a page, and CSS."""
