"""The data, templates and static files that ship beside this module."""

from functools import cache
from importlib.resources import files


@cache
def read_text(*path: str) -> str:
    return files("rowpick_app.demo").joinpath(*path).read_text(encoding="utf-8")
