"""Where a page type's `next` leads."""

from dataclasses import dataclass, replace
from enum import StrEnum

from rowpick.document.html_tree import frames_in
from rowpick.document.nodes import Data, Document, Element, Node
from rowpick.document.selecting.selectors import Selector, select
from rowpick.errors import RowpickError
from rowpick.extract.cells.values import value_of
from rowpick.extract.following.addresses import link_target, references_in
from rowpick.recipe.fields import Field
from rowpick.recipe.model import Paging
from rowpick.web.addresses import without_fragment
from rowpick.web.target import Target


class PagingEnd(StrEnum):
    """Why a chain goes no further than a page. Databases hold these words."""

    NO_NEXT = "it has no next link"
    LEADS_NOWHERE = "its next link leads to no other page"
    NO_ROWS = "it has no rows"
    NO_MORE_CAME = "no more rows came"
    REPEATS = "it repeats an earlier page"
    MISSING = "it does not exist"
    REJECTED = "the site rejects the number after it"
    ALREADY_READ = "its next page is already part of the run"
    LIMIT = 'the "max_pages" limit was reached'


@dataclass(frozen=True)
class NextPage:
    """The match of `next` on a page, and the request that it stands for."""

    node: Node
    target: Target | None
    """It is None where the match leads to no other page, as a button or `href="#"` does."""

    @property
    def url(self) -> str | None:
        return None if self.target is None else self.target.url


def read_next(
    paging: Selector | Paging, document: Document, asked: Target | None = None
) -> NextPage | None:
    """Finds the next page. `asked` is this page's request, where that was more than its address."""
    asked = asked or Target(without_fragment(document.url))
    if not isinstance(paging, Paging):
        return _by_link(paging, document)
    if paging.header is not None:
        return _by_header(document, asked)
    if paging.select is not None:
        matches = select(paging.select, document)
        return _by_cursor(matches[0], paging.param, document, asked) if matches else None
    return _by_counting(paging.param, paging.step or 0, asked)


def _by_link(selector: Selector, document: Document) -> NextPage | None:
    """Goes by the first match that is a link to another page."""
    matches = select(selector, document)
    if matches and not isinstance(selector, str) and _is_in_a_frame(matches[0], document.root):
        # Its page belongs in the frame, so the browser has to click it there.
        return NextPage(matches[0], None)
    for node in matches:
        for reference, _ in references_in(node)[:1]:
            url = link_target(reference, document, node)
            if url is not None and url != without_fragment(document.url):
                return NextPage(node, Target(url))
    return NextPage(matches[0], None) if matches else None


def _is_in_a_frame(node: Node, root: Element) -> bool:
    own = node.getroottree().getroot() if isinstance(node, Element) else None
    return any(each is own or _is_in_a_frame(node, each) for each in frames_in(root).values())


def _by_header(document: Document, asked: Target) -> NextPage | None:
    if (url := link_target(document.next_link, document)) is None:
        return None
    # The next page of a search that was posted is asked for in the same way.
    is_another = url != without_fragment(document.url)
    return NextPage(Data(url), replace(asked, url=url) if is_another else None)


def _by_cursor(node: Node, name: str, document: Document, asked: Target) -> NextPage:
    cursor = node.value if isinstance(node, Data) else value_of(node, Field(select="."), document)
    if cursor is None or cursor is False or cursor in ("", [], {}):
        return NextPage(node, None)
    if isinstance(cursor, bool) or (isinstance(cursor, list | dict) and not asked.is_json):
        raise RowpickError(f'The cursor for "{name}" is neither a text nor a number.')
    return NextPage(node, asked.with_parameter(name, cursor))


def _by_counting(name: str, step: int, asked: Target) -> NextPage:
    current = asked.parameter(name)
    try:
        number = int(current or 0) + step
    except (TypeError, ValueError):
        raise RowpickError(f'Paging cannot count on from "{current}" in "{name}".') from None
    if not isinstance(current, str):
        return NextPage(Data(number), asked.with_parameter(name, number))
    width = len(current) if current.startswith("0") else 1
    return NextPage(Data(number), asked.with_parameter(name, f"{number:0{width}}"))
