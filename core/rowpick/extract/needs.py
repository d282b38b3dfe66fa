"""The parts of a page that a list needs. Most of a real page is menus, and costly to build."""

from rowpick.document.extent import outline_of, stays_inside
from rowpick.document.selectors import Selector
from rowpick.recipe.fields import Field
from rowpick.recipe.model import PageType

# For addresses, for the page's language, for telling a login form, and for its make.
_ALWAYS = "base, meta[http-equiv], input[type=password i], title, h1"


def parts_needed(page: PageType) -> str | None:
    """As CSS. None where the whole page is."""
    if page.rows is None or page.links:
        return None
    from_document: list[Selector] = [page.rows, *filter(None, [page.next_selector, page.total])]
    for field in page.fields.values():
        is_of_page = field.from_ == "page"
        from_document += field.selectors if is_of_page else ()
        if not _is_local(field) or not (is_of_page or all(map(stays_inside, field.selectors))):
            return None
    outlines = [outline_of(each) for each in from_document]
    return ", ".join(filter(None, [_ALWAYS, *outlines])) if all(outlines) else None


def _is_local(field: Field) -> bool:
    return field.rows is None and (field.without is None or stays_inside(field.without))
