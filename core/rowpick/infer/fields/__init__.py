"""A column's selector, name and type, from clicks or with none."""
