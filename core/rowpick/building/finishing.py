"""The finishing touches to a page type: its encoding, its stated total and its style rules."""

from rowpick.document.nodes import Document
from rowpick.extract.evidence.stated_totals import stated_total
from rowpick.extract.extractor import row_nodes
from rowpick.recipe.model import PageType
from rowpick.sources.style_rules import with_style
from rowpick.sources.totals import with_total


def finished(
    page: PageType, before: PageType, document: Document, *siblings: Document, encoding: str | None
) -> PageType:
    """Works out again whatever the edit from `before` has outdated, and leaves the rest alone.

    `page` reads `document` and its `siblings`. `encoding` is the one that the browser chose for a
    page that names none.
    """
    if encoding and not page.encoding and not page.uses_browser and document.format == "html":
        page = page.changed(encoding=encoding)
    if _has_outdated_total(before, page, document):
        page = with_total(page, document)
    return page if _reach(before) == _reach(page) else with_style(page, document, *siblings)


def _has_outdated_total(before: PageType, page: PageType, document: Document) -> bool:
    has_other_rows = (before.rows, before.table) != (page.rows, page.table)
    if page.total is None:
        has_other_paging = (before.next, before.is_paged) != (page.next, page.is_paged)
        return page.is_paged and (has_other_rows or has_other_paging)
    if not has_other_rows or page.total != before.total:
        return False
    # Rows that the user leaves out would be missing from the site's count.
    counts = {len(list(row_nodes(each, document))) for each in (before, page)}
    return len(counts) > 1 or stated_total(page.total, document) is None


def _reach(page: PageType) -> object:
    selectors = {each.selectors for each in page.fields.values()}
    return page.rows, page.table, page.pairs, page.uses_browser, selectors
