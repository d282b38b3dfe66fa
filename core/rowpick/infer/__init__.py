"""Inference: a parsed page, and perhaps clicks on it, go in, and parts of a recipe come out.

With no click, `propose_lists` and `propose_item` give page types, and `find_next`
and `find_total` give selectors. `infer_page` gives the page type for a set of clicks, and a
`Draft` takes clicks and corrections one at a time. `suggest_type` reads a column's values.

It is plain Python on the tree that the crawler reads, and fetches nothing. All weights are in
`weights.toml`. Code outside this package imports only `UnreadPages` and what `public.py` lists.
"""

# ruff: noqa: F401, F403
# mypy: implicit-reexport
from importlib import import_module
from typing import TYPE_CHECKING

from rowpick.infer.pagination.unread_pages import UnreadPages

if TYPE_CHECKING:
    from rowpick.infer.public import *
else:

    def __getattr__(name):
        """Import the rest only when it is asked for, since a run needs none of it."""
        return getattr(import_module("rowpick.infer.public"), name)
