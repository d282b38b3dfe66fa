"""From the bytes of HTML, XML, JSON or CSV to a document."""
