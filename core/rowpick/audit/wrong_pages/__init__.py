"""Finding the notices and other pages that came in the place of the wanted ones."""
