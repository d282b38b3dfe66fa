"""Which elements are the rows of a list, and the selector for them."""
