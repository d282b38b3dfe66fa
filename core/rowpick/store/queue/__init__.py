"""The pages that a run has yet to read, and what each page adds to them."""
