"""Checking a list's page type on its second page, which is the one request that this costs."""

from collections.abc import Container

from rowpick.building.paging import next_url, with_next_link
from rowpick.document.nodes import Document
from rowpick.infer import Choice, choices_of, for_both_pages
from rowpick.recipe.model import PageType
from rowpick.sources.style_rules import with_style
from rowpick.web.addresses import host_of


def second_page_address(page: PageType, document: Document) -> str | None:
    """Returns the page to check a list on, if a plain request to the same site would give it."""
    if not page.is_list or page.uses_browser or page.reads_data_file or document.format != "html":
        return None
    # A list whose next link is still unused is likely to get it just before it is run.
    url = next_url(with_next_link(page, document), document)
    return url if url is not None and host_of(url) == host_of(document.url) else None


def checked_on_second_page(
    page: PageType, first: Document, second: Document, free: Container[Choice]
) -> tuple[PageType, str | None]:
    """Returns the page type with its `free` choices mended, and a sentence if any had to be."""
    mended = for_both_pages(page, first, second, free) if second.format == "html" else None
    if mended is None or mended == page:
        return page, None
    before = choices_of(page)
    changed = [choice for choice, value in choices_of(mended).items() if value != before[choice]]
    *others, last = (_name_of(choice, mended) for choice in changed)
    names = f"{', '.join(others)} and {last}" if others else last
    return with_style(mended, first, second), f"To suit page 2 as well, Rowpick changed {names}."


def _name_of(choice: Choice, page: PageType) -> str:
    if choice.kind == "type":
        return f"the type of “{choice.column}” (now {page.fields[choice.column].type})"
    whose = {"rows": "the rows", "next": "the next link"}.get(choice.kind, f"“{choice.column}”")
    return f"the selector of {whose}"
