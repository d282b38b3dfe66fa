"""An element's content as Markdown.

The visible text is written as HTML with only the tags that Markdown has, and turbohtml converts
that. Given the page's own HTML, it would keep hidden text, and pass on as HTML what it cannot say.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from html import escape

import turbohtml
from turbohtml import Markdown

from rowpick.document.nodes import Data, Document, Element, Json, Node, XmlElement
from rowpick.document.parsing.html import parse_html
from rowpick.document.selecting.selectors import select
from rowpick.document.tables import span_of
from rowpick.document.visible_text import (
    BLOCKS,
    STRUCK,
    inner_html,
    is_hidden,
    marked_text,
    visible_text,
)
from rowpick.extract.non_text.pictures import own_picture
from rowpick.recipe.fields import Field

_OPTIONS = Markdown(tables=Markdown.Tables(cell_blocks="text"))
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_OF_BLOCKS = {tag: tag for tag in (*_HEADINGS, "p", "blockquote", "ul", "li")} | {"menu": "ul"}
_INLINE = {
    **dict.fromkeys(("b", "strong"), "b"),
    **dict.fromkeys(("i", "em"), "i"),
    **dict.fromkeys(STRUCK, "s"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
}
_NEED_THEIR_OWN_TAG = ("ul", "ol", "pre", "table", "img")
_NOT_IN_A_TABLE = ("table", "pre", "blockquote", "hr", *_HEADINGS)
_ADDRESS = re.compile(r"(https?|ftp|mailto|tel):", re.IGNORECASE)
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")
_DEEPEST = 16
_WIDEST_SPAN = 30
# No tree can hold these, so the text can be escaped around the tags that they stand for.
_LESS, _MORE, _QUOTE = "\x0e", "\x0f", "\x10"
_FROM_MARKS = str.maketrans(_LESS + _MORE + _QUOTE, '<>"')
_EMPTY_CELL = f"{_LESS}td{_MORE}{_LESS}/td{_MORE}"


def markdown_of(node: Node, field: Field, document: Document) -> Json:
    """A text of JSON or of a feed is taken for HTML, as an article there is."""
    root = node
    if isinstance(node, Data):
        if not isinstance(node.value, str):
            return node.value
        root = parse_html(node.value.encode(errors="replace").decode())
    elif isinstance(node, XmlElement):
        root = parse_html(inner_html(node))
    elif not isinstance(node, Element):
        root = parse_html(escape(node.text))
    assert isinstance(root, Element)
    left_out = () if field.without is None else set(select(field.without, root))

    def is_taken(element: Element) -> bool:
        return element not in left_out and (field.hidden or not is_hidden(element))

    tags = _Tags(document, node, is_taken)
    before, after = (root.tag in _NEED_THEIR_OWN_TAG and tags.around(root)) or ("", "")
    text = before + marked_text(root, tags.around, left_out, field.hidden) + after
    markup = escape(text).replace("\xa0", " ").translate(_FROM_MARKS)
    return turbohtml.parse(markup).to_markdown(_OPTIONS)


class _Tags:
    """Chooses the tags for each element. It must meet them in the order of the document."""

    def __init__(
        self, document: Document, origin: Node, is_taken: Callable[[Element], bool]
    ) -> None:
        self._document, self._origin, self._is_taken = document, origin, is_taken
        self._open: dict[Element | None, tuple[str, ...]] = {}
        """The kinds of tag that each element's content stands in."""
        self._in_tables: dict[Element, tuple[str, str]] = {}

    def around(self, element: Element) -> tuple[str, str] | None:
        outer = self._open[element] = self._open.get(element.getparent(), ())
        if element in self._in_tables:
            return self._in_tables[element]
        if element.tag in ("br", "hr"):
            return _tags(element.tag)[0], ""
        if element.tag == "img":
            address = self._address(own_picture(element))
            return _tags("img", src=address, alt=element.get("alt"))[0] if address else "", ""
        if "pre" in outer:
            return "", "\n" if element.tag in BLOCKS and "\n" not in (element.tail or "") else ""
        kind = _INLINE.get(tag := str(element.tag), tag)
        is_redundant = element.tag in _INLINE and kind in outer
        if len(outer) < _DEEPEST and not is_redundant and (own := self._own_tags(element)):
            self._open[element] = (*outer, kind)
            return own
        if element.tag in ("td", "th") and not _has_blocks(element):
            return None
        return _tags("div") if element.tag in BLOCKS else None

    def _own_tags(self, element: Element) -> tuple[str, str] | None:
        match element.tag:
            case "a":
                address = self._address(element.get("href"))
                has_content = next(element.iter("img"), None) is not None or visible_text(element)
                return _tags("a", href=address) if address and has_content else None
            case "ol":
                return _tags("ol", start=element.get("start"))
            case "pre":
                pre, code = _tags("pre"), _tags("code", **{"class": _language_of(element)})
                return pre[0] + code[0], code[1] + pre[1]
            case "table":
                return self._table(element)
            case tag if tag in _INLINE and not _has_blocks(element):
                return _tags(_INLINE[tag])
        return _tags(_OF_BLOCKS[element.tag]) if element.tag in _OF_BLOCKS else None

    def _table(self, table: Element) -> tuple[str, str] | None:
        is_for_layout = next(table.iterdescendants(*_NOT_IN_A_TABLE), None) is not None
        if is_for_layout or table.get("role") == "presentation":
            return None
        self._in_tables |= dict.fromkeys(table.iter("thead", "tbody", "tfoot"), ("", ""))
        # The parser moves a paragraph out in front of the table.
        self._in_tables |= dict.fromkeys(table.iter("caption"), _tags("p"))
        widths = dict(self._lay_out(table))
        start, end = _tags("tr")
        widest = max(widths.values(), default=0)
        for line, width in widths.items():
            self._in_tables[line] = start, _EMPTY_CELL * (widest - width) + end
        return _tags("table")

    def _lay_out(self, table: Element) -> Iterator[tuple[Element, int]]:
        """Markdown has no merged cells, so empty ones fill in. Yields each row with its width."""
        start, end = _tags("td")
        covered: Counter[int] = Counter()
        for line in filter(self._is_taken, table.iter("tr")):
            column = 0
            for cell in filter(self._is_taken, line.iterchildren("td", "th")):
                first, width = column, min(max(span_of(cell, "colspan"), 1), _WIDEST_SPAN)
                while covered[column]:
                    column += 1
                before, after = _EMPTY_CELL * (column - first), _EMPTY_CELL * (width - 1)
                self._in_tables[cell] = before + start, end + after
                for each in range(column, column + width):
                    covered[each] = span_of(cell, "rowspan")
                column += width
            covered -= Counter(covered.keys())
            yield line, column

    def _address(self, reference: str | None) -> str | None:
        address = reference and self._document.absolute(reference.strip(), self._origin)
        return address if address and _ADDRESS.match(address) else None


def _language_of(pre: Element) -> str | None:
    holders = (pre, next(pre.iter("code"), None), pre.getparent())
    classes = " ".join(each.get("class", "") for each in holders if each is not None)
    return f"language-{found[1]}" if (found := _LANGUAGE.search(classes)) else None


def _has_blocks(element: Element) -> bool:
    return any(each.tag in BLOCKS and each.tag != "br" for each in element)


def _tags(name: str, **attributes: str | None) -> tuple[str, str]:
    written = "".join(
        f" {key}={_QUOTE}{value}{_QUOTE}" for key, value in attributes.items() if value
    )
    return f"{_LESS}{name}{written}{_MORE}", f"{_LESS}/{name}{_MORE}"
