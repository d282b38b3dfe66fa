"""One run of a recipe, from its frontier to its commits."""
