"""The open recipe: its undo history, its file, and the queue that applies edits to it."""
