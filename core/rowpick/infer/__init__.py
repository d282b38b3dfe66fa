"""Inference: a parsed page, and perhaps clicks on it, go in, and parts of a recipe come out.

With no click, `propose_lists` and `propose_details` give page types and fields, and `find_next`
and `find_total` give selectors. `infer_page` gives the page type for a set of clicks, and a
`Draft` takes clicks and corrections one at a time. `suggest_type` reads a column's values.

It is plain Python on the tree that the crawler reads, and fetches nothing. All weights are in
`weights.toml`. Code outside this package imports only the names below.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rowpick.infer.draft import Draft, infer_page
    from rowpick.infer.fields.from_clicks import Clicks, Layout
    from rowpick.infer.fields.metadata import propose_details
    from rowpick.infer.fields.names import tidied
    from rowpick.infer.fields.readings import shows_the_same
    from rowpick.infer.fields.types import suggest_key, suggest_type, typed, with_suggested_types
    from rowpick.infer.fields.value_options import TAKE_LABELS, ValueOption, value_options
    from rowpick.infer.page.class_names import stable_classes
    from rowpick.infer.page.click_targets import subject_of
    from rowpick.infer.pagination.buttons import is_more_button
    from rowpick.infer.pagination.next_page import (
        find_more_button,
        find_next,
        find_next_button,
        is_next_link,
        next_from_click,
        selector_for_control,
    )
    from rowpick.infer.pagination.totals import find_total
    from rowpick.infer.pagination.unread_pages import UnreadPages
    from rowpick.infer.proposals import propose_lists
    from rowpick.infer.redesigns.relearning import relearn_field, relearn_rows
    from rowpick.infer.redesigns.same_items import same_items
    from rowpick.infer.redesigns.similar_items import similar_items
    from rowpick.infer.selectors.notation import as_css, as_xpath
    from rowpick.infer.selectors.single_values import only_selector, rank_on_page
else:

    def __getattr__(name):
        """Import a module only when it is asked for, since a run needs few or none of them."""
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(name)


_HOMES = {
    "draft": "Draft infer_page",
    "proposals": "propose_lists",
    "fields.from_clicks": "Clicks Layout",
    "fields.metadata": "propose_details",
    "fields.names": "tidied",
    "fields.readings": "shows_the_same",
    "fields.types": "suggest_key suggest_type typed with_suggested_types",
    "fields.value_options": "TAKE_LABELS ValueOption value_options",
    "page.click_targets": "subject_of",
    "page.class_names": "stable_classes",
    "pagination.buttons": "is_more_button",
    "pagination.next_page": "find_more_button find_next find_next_button is_next_link "
    "next_from_click selector_for_control",
    "pagination.totals": "find_total",
    "pagination.unread_pages": "UnreadPages",
    "redesigns.relearning": "relearn_field relearn_rows",
    "redesigns.same_items": "same_items",
    "redesigns.similar_items": "similar_items",
    "selectors.notation": "as_css as_xpath",
    "selectors.single_values": "only_selector rank_on_page",
}
