"""Recipes, extraction, inference, crawling and storage. Never imports Qt."""

import logging

__version__ = "0.1.0"

# A program that wants the library's log adds a handler of its own, as `recipe -v` does.
logging.getLogger(__name__).addHandler(logging.NullHandler())
