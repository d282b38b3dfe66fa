"""Finding a page type's rows and columns again in a redesigned page, for repair."""
