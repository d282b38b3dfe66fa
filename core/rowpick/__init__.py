"""Recipes, extraction, inference, crawling and storage. Never imports Qt."""

__version__ = "0.1.0"
