"""What is worth working out only once about a page, however many clicks follow."""

from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import islice

from rowpick.document.nodes import Document, Element
from rowpick.document.text import visible_text
from rowpick.document.tree import is_shown
from rowpick.infer.page.class_names import stable_among, words_of
from rowpick.infer.selectors.steps import SelectorStep
from rowpick.infer.words.fields import LABEL_WORDS, VAGUE_WORDS

Shape = frozenset[object]

# A row shows what it is in its first elements, and a page's wrapper must not cost a whole page.
_SHAPE_SIZE = 150
# Words of a title that are as likely to be the template's as the item's.
_TEMPLATE_WORDS = (
    LABEL_WORDS
    | VAGUE_WORDS
    | {"article", "book", "image", "movie", "news", "page", "post", "product", "recipe", "review"}
)


class PageIndex:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root
        self._shapes: dict[Element, Shape] = {}
        self._matches: dict[str, list[Element]] = {}
        self._sizes: dict[Element, int] = {}

    def matching(self, step: SelectorStep) -> list[Element]:
        """Every element of the page that the step names, in document order."""
        if (key := step.css) not in self._matches:
            if step.classes:
                pool = self._by_class.get(step.classes[0], [])
            elif step.test and step.test.name == "id":
                pool = self._with_id
            else:
                pool = list(self.root.iter(step.tag or "*"))
            is_bare = not step.is_named and not step.place
            self._matches[key] = pool if is_bare else list(filter(step.matches, pool))
        return self._matches[key]

    def shape(self, element: Element) -> Shape:
        """What an element is made of: the tags and classes inside it, whatever their order."""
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
        """How much text it shows."""
        if element not in self._sizes:
            self._sizes[element] = len(visible_text(element, hidden=is_shown))
        return self._sizes[element]

    @cached_property
    def item_words(self) -> frozenset[str]:
        """On a detail page, the words that belong to its item and not to its template."""
        heading = self.root.find(".//h1")
        words = words_of("" if heading is None else visible_text(heading))
        return frozenset(word for word in words if len(word) > 3) - _TEMPLATE_WORDS

    def is_about_item(self, text: str) -> bool:
        """Whether these words are taken from the page's own heading or title."""
        words = set(words_of(text)) - _TEMPLATE_WORDS
        return 2 * len(words & self._title_words) > len(words)

    @cached_property
    def _title_words(self) -> frozenset[str]:
        return self.item_words.union(words_of(self.root.findtext("head/title") or ""))

    @cached_property
    def _by_class(self) -> dict[str, list[Element]]:
        found = defaultdict(list)
        for element in self.root.iter("*"):
            if classes := element.get("class"):
                for name in set(classes.split()):
                    found[name].append(element)
        return found

    @cached_property
    def _with_id(self) -> list[Element]:
        return self.root.findall(".//*[@id]")


@lru_cache(maxsize=2)
def index_of(document: Document) -> PageIndex:
    return PageIndex(document)


def stable_classes(element: Element) -> frozenset[str]:
    return stable_among(element.get("class", ""))


def overlap(first: frozenset[object], second: frozenset[object]) -> float:
    """From 0 for sets with nothing in common to 1 for equal ones."""
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0
