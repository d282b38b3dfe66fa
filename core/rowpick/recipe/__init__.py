"""The recipe: its model, its checks and its file."""
