"""From bytes to a tree, and from a selector to its nodes and their text."""
