"""CSS, XPath and JSONPath, applied to a document."""
