"""From a field's match to the cleaned and typed value of its cell."""
