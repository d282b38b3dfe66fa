"""Scrapers that were written for other tools, as recipes."""
