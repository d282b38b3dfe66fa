"""Rows that lie in a frame. Inference works on the frame's own page, and a chain leads there."""

from dataclasses import dataclass

from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.caching import per_document
from rowpick.document.html_tree import frames_in
from rowpick.document.nodes import Document, Element
from rowpick.document.parsing.html import parse_html
from rowpick.document.selecting.selectors import Selector, select, steps_of
from rowpick.errors import RowpickError
from rowpick.infer import only_selector
from rowpick.recipe.model import PageType


@dataclass(frozen=True)
class FrameScope:
    """The main page or a frame in it, which turns selectors from its own top to the page's."""

    chain: tuple[str, ...]
    """Selects the frame. Empty for the main page."""
    document: Document

    def outward(self, selector: Selector) -> Selector:
        return (*self.chain, *steps_of(selector)) if self.chain else selector

    def inward(self, selector: Selector | None) -> Selector | None:
        steps = steps_of(selector or ())
        if not self.chain or steps[: len(self.chain)] != self.chain:
            return selector
        rest = steps[len(self.chain) :]
        return rest[0] if len(rest) == 1 else rest

    def page_within(self, page: PageType) -> PageType:
        pairs = page.pairs if page.is_list else self.inward(page.pairs)
        return page.changed(rows=self.inward(page.rows), table=self.inward(page.table), pairs=pairs)

    def page_around(self, page: PageType, earlier: PageType) -> PageType:
        """Undoes `page_within`, and puts the chain before each new selector of the whole page."""
        if not self.chain:
            return page
        fields = dict(page.fields)
        for name, each in fields.items():
            is_new = name not in earlier.fields or earlier.fields[name].selectors != each.selectors
            if is_new and (each.from_ != "row" or not page.is_list):
                selectors = tuple(map(self.outward, each.selectors))
                is_one = len(selectors) == 1
                fields[name] = each.changed(
                    select=selectors[0] if is_one else None, first_of=() if is_one else selectors
                )
        rows, table = (each and self.outward(each) for each in (page.rows, page.table))
        pairs = page.pairs
        if pairs and not page.is_list:
            is_kept = pairs == self.inward(earlier.pairs)
            pairs = earlier.pairs if is_kept else self.outward(pairs)
        return page.changed(rows=rows, table=table, pairs=pairs, fields=fields)


def frame_of_rows(page: PageType, document: Document) -> FrameScope:
    scope = FrameScope((), document)
    for step in steps_of(page.rows or page.table or ())[:-1]:
        frames = frames_in(scope.document.root)
        found = [e for e in select(step, scope.document) if isinstance(e, Element) and e in frames]
        if not found:
            break
        scope = FrameScope((*scope.chain, step), _document_at(document, frames[found[0]]))
    return scope


def frame_at(snapshot: Snapshot, spot: Spot) -> FrameScope:
    scope = FrameScope((), snapshot.document)
    for frame in snapshot.frames_around(spot[0]):
        step = only_selector(scope.document, frame)
        if step is None:
            raise RowpickError("Rowpick cannot tell that frame from the page's others.")
        document = _document_at(snapshot.document, frames_in(frame)[frame])
        scope = FrameScope((*scope.chain, step), document)
    return scope


def document_in(outer: Document, frame: Element) -> Document | None:
    """Returns the frame's page if `outer` holds it: as a browser shows it, or as `srcdoc`."""
    root, markup = frames_in(frame).get(frame), frame.get("srcdoc")
    if root is None and markup:
        root = parse_html(markup)
    return None if root is None else _document_at(outer, root)


@per_document
def _document_at(outer: Document, root: Element) -> Document:
    """Returns the same object each time, since clicks are kept by their document."""
    return Document(outer.url, root, fetched=outer.fetched)
