"""A click in each row of a list: doing it, reading what came of it, and putting the list back."""
