"""What the window shows, as plain data, and all that follows from it. No Qt."""
