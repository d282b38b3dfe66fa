"""Checking a list's selectors on its second page, and choosing again those that it shows wrong.

A new selector must give just what the old one gave on the first page, which the user has seen.
"""
