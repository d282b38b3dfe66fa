"""Addresses, cookies and a page's failures, as plain data that every layer may use."""
