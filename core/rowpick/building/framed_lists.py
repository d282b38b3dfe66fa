"""Lists that lie in a frame: suggesting them, and starting at the frame's own address."""

from collections.abc import Iterator
from typing import NamedTuple

from rowpick.building.conversion import for_served_html
from rowpick.building.frames import FrameScope, document_in, frame_of_rows
from rowpick.building.paging import has_paging_button, in_browser, paging_of
from rowpick.building.served_check import needs_no_browser
from rowpick.building.source import Source, SourceKind
from rowpick.crawl.fetcher import Fetcher, blank_recipe
from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import select
from rowpick.extract.following.addresses import link_target
from rowpick.infer import content_frames, list_points, only_selector, propose_lists
from rowpick.recipe.model import PageType, Recipe
from rowpick.recipe.starts import count_starts
from rowpick.sources.captured_requests import without_tokens
from rowpick.web.addresses import origin_of
from rowpick.web.target import Target

_DEEPEST = 3
_MOST_FRAMES = 4


class _FramedList(NamedTuple):
    points: float
    page: PageType


def with_framed_lists(own: list[PageType], document: Document) -> list[PageType]:
    """Adds the lists of the frames whose pages the document holds, first those that are better."""
    best = own[0] if own else None
    framed = sorted(_lists_in(FrameScope((), document), best), key=lambda e: -e.points)
    to_beat = list_points(best, document) if framed else 0
    better = [each.page for each in framed if each.points > to_beat]
    return [*better, *own, *(each.page for each in framed[len(better) :])]


def _lists_in(outer: FrameScope, own: PageType | None, points: float = 0) -> Iterator[_FramedList]:
    frames = content_frames(outer.document, own) if len(outer.chain) < _DEEPEST else {}
    for frame in list(frames)[:_MOST_FRAMES]:
        document, step = document_in(outer.document, frame), only_selector(outer.document, frame)
        if document is None or step is None:
            continue
        scope, for_place = FrameScope((*outer.chain, step), document), points + frames[frame]
        page = next(iter(propose_lists(document)), None)
        if page is not None:
            yield _FramedList(for_place + list_points(page, document), _from_outside(page, scope))
        yield from _lists_in(scope, page, min(for_place, 0))


def _from_outside(page: PageType, scope: FrameScope) -> PageType:
    """Returns the frame's list with the frame's paging, as selectors from the main page."""
    if paging_of(scope.document) or has_paging_button(scope.document):
        page = in_browser(page, scope.document)
    steps = [each.changed(click=scope.outward(each.click)) for each in page.steps if each.click]
    onward = page.next_selector and scope.outward(page.next_selector)
    return scope.page_around(page, PageType()).changed(next=onward, steps=tuple(steps))


def at_frames_address(recipe: Recipe, page: PageType, live: Document) -> Source | None:
    """Returns the frame's own page as the source, if a plain request for it gives all the rows.

    `page` is a suggestion for the live page, which is the recipe's start.
    """
    scope = frame_of_rows(page, live)
    frames = select(scope.chain, live) if scope.chain else []
    url = _address_of(frames[0], live) if frames and isinstance(frames[0], Element) else None
    if url is None or count_starts(recipe) > 1:
        return None
    # A recipe's headers and login go to the site that it starts at.
    if (recipe.http.texts or recipe.login) and origin_of(url) != origin_of(live.url):
        return None
    served = Fetcher(recipe.changed(start=(url,))).try_link(url, live)
    if served is None or served.format != "html":
        return None
    inner = _from_inside(page, scope)
    as_served = for_served_html(inner, scope.document, served)
    if as_served is None or not needs_no_browser(inner, scope.document, as_served, served):
        return None
    return Source(SourceKind.HTML, as_served, served, starts_in_frame(url), url)


def _from_inside(page: PageType, scope: FrameScope) -> PageType:
    fields = {}
    for name, field in page.fields.items():
        first_of = tuple(scope.inward(each) or each for each in field.first_of)
        fields[name] = field.changed(select=scope.inward(field.select), first_of=first_of)
    steps = tuple(each.changed(click=scope.inward(each.click)) for each in page.steps)
    onward = scope.inward(page.next_selector)
    return scope.page_within(page).changed(fields=fields, next=onward, steps=steps)


def starts_in_frame(url: str) -> str:
    return f"The list is in a frame, so the recipe starts at the frame’s own address, {url}."


def may_be_framed(served: Document) -> bool:
    """Whether the page has frames that could hold a better list than its own."""
    has_frames = bool(content_frames(served, None))
    return has_frames and bool(content_frames(served, _best_list(served)))


def framed_page(served: Document) -> tuple[str, Document] | None:
    """Asks for a few frames' pages, and returns one whose list beats the page's, with its address.

    Each is asked for as a run that started there would, with no cookies of the page around it.
    """
    best, most = None, list_points(_best_list(served), served)
    pending, asked = [(served, 0.0)], {served.url}
    for outer, points in pending:
        for frame, for_place in content_frames(outer, _best_list(outer)).items():
            url = _address_of(frame, outer)
            if url is None or url in asked or len(asked) > _MOST_FRAMES:
                continue
            asked.add(url)
            inner = Fetcher(blank_recipe(url)).try_link(url, outer)
            if inner is not None and inner.format == "html":
                pending.append((inner, min(points + for_place, 0)))
                if (own := points + for_place + list_points(_best_list(inner), inner)) > most:
                    best, most = (url, inner), own
    return best


@per_document
def _best_list(document: Document) -> PageType | None:
    return next(iter(propose_lists(document)), None)


def _address_of(frame: Element, document: Document) -> str | None:
    """An address with a token in it would not last, so only the page around it can be the start."""
    if frame.get("srcdoc") is not None:
        return None
    urls = (link_target(frame.get(name), document) for name in ("src", "data-src"))
    url = next(filter(None, urls), None)
    return url if url and without_tokens(Target(url)) == Target(url) else None
