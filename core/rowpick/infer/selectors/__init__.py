"""The CSS and XPath that may lead to a node, each with the risk that it fails elsewhere."""
