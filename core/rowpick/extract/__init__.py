"""A page type and a document give rows and the addresses to read next."""
