"""What is worth working out only once about a page, however many clicks follow."""

from collections import defaultdict
from functools import cache, cached_property
from itertools import islice

from rowpick.document.caching import per_document
from rowpick.document.nodes import Document, Element
from rowpick.document.tree import is_shown
from rowpick.document.visible_text import visible_text
from rowpick.infer.page.class_names import stable_among
from rowpick.infer.page.table_kinds import kind_of
from rowpick.infer.words import words_of
from rowpick.infer.words.fields import TEMPLATE_WORDS

Shape = frozenset[object]

# A row shows what it is in its first elements, and a page's wrapper must not cost a whole page.
_SHAPE_SIZE = 150


class PageIndex:
    """Remembers the shapes, sizes and classes of one page's elements, which scorers ask often."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._shapes: dict[Element, Shape] = {}
        self.matches: dict[str, list[Element]] = {}
        self.notes: dict[Element, object] = {}
        self._sizes: dict[Element, int] = {}
        self._kind_of_table = cache(kind_of)

    def shape(self, element: Element) -> Shape:
        """Say what an element is made of: the tags and classes inside it, in any order."""
        if element not in self._shapes:
            parts: set[object] = {("child", child.tag) for child in element.iterchildren("*")}
            for inner in islice(element.iterdescendants("*"), _SHAPE_SIZE):
                parts.add(inner.tag)
                if classes := inner.get("class"):
                    parts.add(stable_among(classes))
            if element.tag == "tr":
                parts.add(len(element.findall("td")))
            self._shapes[element] = frozenset(parts)
        return self._shapes[element]

    def size(self, element: Element) -> int:
        """Count the characters that the element shows."""
        if element not in self._sizes:
            self._sizes[element] = len(visible_text(element, hidden=is_shown))
        return self._sizes[element]

    def are_like_tables(self, first: Element | None, second: Element | None) -> bool:
        if first is second or first is None or second is None:
            return first is second
        return self._kind_of_table(first).is_like(self._kind_of_table(second))

    @cached_property
    def item_words(self) -> frozenset[str]:
        """On a detail page, the words that belong to its item and not to its template."""
        heading = self.root.find(".//h1")
        words = words_of("" if heading is None else visible_text(heading))
        return frozenset(word for word in words if len(word) > 3) - TEMPLATE_WORDS

    def is_about_item(self, text: str) -> bool:
        """Whether these words are taken from the page's own heading or title."""
        words = set(words_of(text)) - TEMPLATE_WORDS
        title = self.item_words.union(words_of(self.root.findtext("head/title") or ""))
        return 2 * len(words & title) > len(words)

    @cached_property
    def by_class(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for element in self.root.iter("*"):
            if classes := element.get("class"):
                for name in set(classes.split()):
                    found[name].append(element)
        return found

    @cached_property
    def with_id(self) -> list[Element]:
        return self.root.findall(".//*[@id]")


@per_document
def index_of(document: Document) -> PageIndex:
    return PageIndex(document.root)
