"""The user's files and folders, handled alike on Windows, macOS and Linux."""
