"""The step `each`: making every choice of tabs or a drop-down, and reading what each shows."""
