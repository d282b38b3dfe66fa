"""The `rowpick` and `recipe` commands, and the demo shop."""
