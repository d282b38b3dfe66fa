"""The parts of a page that a list needs. Most of a real page is menus, and costly to build."""

from rowpick.document.extent import outline_of, stays_inside
from rowpick.document.selectors import Selector
from rowpick.recipe.model import PageType

# For addresses, for the page's language, for telling a login form, and for its make.
_ALWAYS = "base, meta[http-equiv], input[type=password i], title, h1"


def parts_needed(page: PageType) -> str | None:
    """A selector for the parts that the page type reads, or None where it needs the whole page."""
    if page.rows is None or page.links:
        return None
    from_document: list[Selector] = [page.rows, *filter(None, [page.next_selector, page.total])]
    for field in page.fields.values():
        if field.rows is not None or not stays_inside(field.without or "."):
            return None
        if field.from_ == "page":
            from_document += field.selectors
        elif not all(map(stays_inside, field.selectors)):
            return None
    outlines = [outline_of(each) for each in from_document]
    return ", ".join(filter(None, [_ALWAYS, *outlines])) if all(outlines) else None
