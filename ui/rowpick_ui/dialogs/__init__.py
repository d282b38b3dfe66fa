"""The dialogs. Each gives back what the user chose, and changes no recipe itself."""
