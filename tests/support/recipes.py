"""Recipes written briefly."""

import json

from rowpick.recipe.file import parse_recipe

LIST = '[pages.list]\nrows = "li"\nnext = "a.next"\nfields = { name = "." }\n'
DETAILS = """
[pages.list]
rows = "li"
next = "a.next"
fields = { name = "a", link = { select = "a", attr = "href", follow = "item" } }
[pages.item]
fields = { stock = "p" }
"""
WHOLE_SITE = '[pages.any]\nlinks = [{ page = "any" }]\nfields = { name = "h1" }\n'


def recipe_text(body=LIST, start="http://127.0.0.1:9/", top="", **crawl):
    """`start` is an address, a list of them, or TOML. Keywords go under [crawl]."""
    is_toml = isinstance(start, str) and start.startswith("[")
    settings = "".join(f"{key} = {json.dumps(value)}\n" for key, value in crawl.items())
    return f"start = {start if is_toml else json.dumps(start)}\n{top}\n[crawl]\n{settings}{body}"


def recipe_of(*args, **kwargs):
    return parse_recipe(recipe_text(*args, **kwargs))
