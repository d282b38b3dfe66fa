"""The rules that every request keeps, one to a file. `policy.py` says how they are called."""
