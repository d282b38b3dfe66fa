"""The word lists: how sites name fields, boilerplate, pagers and the like."""
