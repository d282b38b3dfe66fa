"""Which of a page's frames may hold its list, and whether a list there beats the page's own."""

import re
from itertools import islice
from math import inf
from statistics import fmean

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import is_shown, spread, text_of, tree_nodes
from rowpick.document.visible_text import is_hidden
from rowpick.extract.extractor import row_nodes
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.index import index_of
from rowpick.infer.scoring import THRESHOLDS, WEIGHTS, ln
from rowpick.infer.words.frames import ADVERT_SIZES, NO_CONTENT, PLAYS_MEDIA
from rowpick.recipe.model import PageType

_POINTS = WEIGHTS["points.framed_list"]
_LEAST_PIXELS = 100
_LARGE_WIDTH, _LARGE_HEIGHT = 600, 400


def content_frames(document: Document, own: PageType | None) -> dict[Element, float]:
    """Give the frames worth a look, each with the points for its place and size, best first.

    There are none if `own`, the document's best list, is so full that the page is about that.
    """
    frames = [each for each in document.root.iter("iframe", "frame") if _may_hold_content(each)]
    if not frames or list_points(own, document) >= THRESHOLDS.full_list:
        return {}
    index = index_of(document)
    return _POINTS.rank(
        frames, lambda each: {"prominence": prominence(index, each), "large_frame": _is_large(each)}
    )


def list_points(page: PageType | None, document: Document) -> float:
    """Say how much of a list the page type finds, on a scale that holds from page to page."""
    rows = tree_nodes(row for row, _ in row_nodes(page, document)) if page else []
    if page is None or not rows or not isinstance(rows[0], Element):
        return -inf
    features = {
        "rows": ln(len(rows)),
        "text": ln(min(1 + fmean(len(text_of(row)) for row in spread(rows, 12)), 250)),
        "columns": ln(min(len(page.fields), 4)),
        "prominence": prominence(index_of(document), rows[0]),
    }
    return _POINTS.score(features)


def _may_hold_content(frame: Element) -> bool:
    if is_hidden(frame) or not all(map(is_shown, frame.iterancestors())):
        return False
    size = _pixels(frame, "width"), _pixels(frame, "height")
    if size in ADVERT_SIZES or any(each is not None and each < _LEAST_PIXELS for each in size):
        return False
    address = re.split(r"[?#]", frame.get("src") or frame.get("data-src", ""))[0]
    around = (frame, *islice(frame.iterancestors("div", "ins", "aside", "figure"), 2))
    names = [each.get(name, "") for each in around for name in ("id", "class", "name")]
    is_named_otherwise = NO_CONTENT.search(" ".join((address, frame.get("title", ""), *names)))
    return not is_named_otherwise and not PLAYS_MEDIA.search(frame.get("allow", ""))


def _is_large(frame: Element) -> bool:
    width, height = _pixels(frame, "width"), _pixels(frame, "height")
    is_wide = "100%" in f"{frame.get('width')} {frame.get('style')}" or (width or 0) >= _LARGE_WIDTH
    return frame.tag == "frame" or (is_wide and (height is None or height >= _LARGE_HEIGHT))


def _pixels(frame: Element, side: str) -> int | None:
    styled = re.search(rf"(?<![\w-]){side}: *(\d{{1,6}})px", frame.get("style", ""))
    found = styled or re.fullmatch(r"(\d{1,6})(px)?", frame.get(side, "").strip())
    return int(found[1]) if found else None
