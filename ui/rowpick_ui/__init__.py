"""The window, and the browser that runs use."""
