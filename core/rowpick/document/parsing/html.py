"""The one way in for HTML.

lxml's own parser builds a different tree from a browser's on about one real page in five (no
implied `tbody`, other rules for unclosed tags), so selectors copied from a browser would miss.
turbohtml builds the standard tree, and lxml is given a copy of it.
"""

import re

from turbohtml import Axis

from rowpick.document.html_tree import set_styles
from rowpick.document.nodes import Element
from rowpick.document.parsing.deep_pages import is_too_deep, tree_in_pieces
from rowpick.document.parsing.html_source import Source, parse_source, transcribed, tree_from
from rowpick.document.styles.hiding import SheetStyles

# These part words, and XML would drop them.
_PAGE_BREAK = re.compile(r"&#(?:[xX]0*[bcBC](?![\da-fA-F])|0*1[12](?!\d));?")


def parse_html(markup: str, parts: str | None = None) -> Element:
    """The `html` element of the tree that a browser builds from this markup.

    `parts` is CSS. With it, only its matches and their ancestors are given their content.
    """
    markup = _PAGE_BREAK.sub(" ", markup).replace("\v", " ").replace("\f", " ")
    source = parse_source(markup)
    styles = _own_styles(source)
    if is_too_deep(source):
        root = tree_in_pieces(markup)
    else:
        if parts is not None and not source.matches(parts):
            _empty_all_but(source.select(parts), source)
        transcript = transcribed(source)
        del source  # The copy can then take its place in memory.
        root = tree_from(transcript)
    set_styles(root, styles)
    return root


def _own_styles(source: Source) -> SheetStyles:
    sheets: list[str] = []
    links_at = 0
    for node in source.iter_elements(("style", "link")):
        if node.tag == "style" and node.closest("template") is None:
            media = node.attr("media")
            sheets.append(f"@media {media}{{{node.text}}}" if media else node.text)
        elif "stylesheet" in (node.attr("rel") or "").lower().split():
            links_at = len(sheets)
    return SheetStyles(sheets, links_at)


def _empty_all_but(matches: list[Source], root: Source) -> None:
    """Their siblings stay, without content, since a selector or a style rule may count them."""
    whole, on_the_way = set(matches), {root}
    for match in matches:
        above = match.parent
        while isinstance(above, Source) and above not in on_the_way:
            on_the_way.add(above)
            above = above.parent
    pending = [root]
    while pending:
        for child in pending.pop().find_all(axis=Axis.CHILDREN):
            if child in whole:
                continue
            if child in on_the_way:
                pending.append(child)
            else:
                child.clear()


def is_cut_off(markup: bytes) -> bool:
    """A server that fails halfway through a page has already sent status 200."""
    has_begun = b"<html" in markup[:2000] or b"<HTML" in markup[:2000]
    return has_begun and markup.rfind(b"</html") < 0 and markup.rfind(b"</HTML") < 0
