"""From clicks to selectors. Plain Python on the tree that the crawler reads."""
