"""Clicks on something that has no value in any row, which must not become an empty column."""

from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.nodes import element_of
from rowpick.document.tree import text_of
from rowpick.extract.cache import extracted
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, Offer, no_change

NOTHING_THERE = Notice("There is nothing to take at that spot.")
_DRAWN = Notice("That is drawn by a script, and has no words or address to take.")
_UNREAD_FRAME = "That frame has nothing to read. If it is still loading, click again in a moment."


def unless_empty(change: Change, snapshot: Snapshot, spot: Spot, context: EditContext) -> Change:
    """A change that offers something stays, since an empty button can still be pressed."""
    node, page = snapshot.node_at(spot), context.after(change.work).page
    is_added = change.column in page.fields and change.column not in context.page.fields
    if is_added and element_of(node).tag in ("iframe", "frame"):
        offer = Offer("Take its address", Edit(lambda _: change))
        return no_change(Notice(_UNREAD_FRAME, (offer,), is_final=True), context)
    if not is_added or change.column is None or text_of(node) or page.seen_at:
        return change
    has_offers = change.notice is not None and change.notice.offers
    document = snapshot.document if page.uses_browser else context.place.document
    is_canvas = element_of(node).tag == "canvas"
    if document is None or (has_offers and not is_canvas) or page.fields[change.column].click:
        return change
    if any(extracted(page, each).filled(change.column) for each in (document, *context.siblings)):
        return change
    return no_change(_DRAWN if is_canvas else NOTHING_THERE, context)
