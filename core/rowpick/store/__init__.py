"""The SQLite database: runs, their frontier and rows, and exports."""
