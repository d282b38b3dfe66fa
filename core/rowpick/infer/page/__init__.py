"""What a page's elements are: their classes, labels, similarity and prominence."""
