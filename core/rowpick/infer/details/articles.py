"""An article's body: the element that holds its paragraphs, less what is put between them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice

from rowpick.document.nodes import Document, Element, TreeNode
from rowpick.document.selecting.css import css_string
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import HEADINGS, has_own_text, holder, is_shown, lineage, text_of
from rowpick.document.visible_text import BLOCKS, visible_text
from rowpick.infer.fields.from_clicks import Clicks, Layout
from rowpick.infer.page.boilerplate import prominence
from rowpick.infer.page.class_names import is_plain, stable_classes
from rowpick.infer.page.index import index_of
from rowpick.infer.scoring import THRESHOLDS, is_most
from rowpick.infer.selectors.single_values import first_match
from rowpick.infer.words import words_of
from rowpick.infer.words.articles import (
    COMMENTS_HEADING,
    INSERT_TAGS,
    INSERT_WORDS,
    LEADS_ELSEWHERE,
)
from rowpick.recipe.fields import Field

_SHORTEST_SENTENCE = 25
_SHORTEST_PARAGRAPH = 80
_SHORTEST_ARTICLE = 100
_LONG_PARAGRAPH = 250
_LEVELS_WITHOUT_GAIN = 5
_GROUPS_TRIED = 4
_SENTENCE_END = re.compile(r"[.!?…:。！？।؟][\"”’')\]»]*(\[\w+\])*$")


@dataclass(frozen=True)
class Article:
    """An element that holds running text, with the lengths of its paragraphs."""

    element: Element
    paragraphs: dict[Element, int]

    @property
    def size(self) -> int:
        return sum(self.paragraphs.values())

    def running_text(self) -> set[Element]:
        """The elements from the first paragraph on. A byline or a date may come before it."""
        elements = dropwhile(lambda each: each not in self.paragraphs, self.element.iter("*"))
        return set(elements)


def article_around(node: TreeNode, row: Element | None = None) -> Article | None:
    """Find the article whose text the node is in. It reaches no further than `row`."""
    best: Article | None = None
    inner, paragraphs, idle = None, dict[Element, int](), 0
    for outer in lineage(node):
        added = dict(_paragraphs_in(outer, skipping=inner))
        paragraphs |= added
        if best is None:
            has_breaks = outer in added and len(outer.findall("br")) > 1
            is_gain = has_breaks or _are_one_text(list(paragraphs), outer, node)
        else:
            is_gain = _continues(best, added, outer)
        best, idle = (Article(outer, dict(paragraphs)), 0) if is_gain else (best, idle + 1)
        is_edge = outer is row or outer.tag in ("article", "main", "body")
        if is_edge or idle > _LEVELS_WITHOUT_GAIN or outer.get("itemprop") == "articleBody":
            break
        inner = outer
    if best is None or best.size < _SHORTEST_ARTICLE:
        return None
    inserts = {each for each, _ in _inserts_in(best.element)}
    return best if inserts.isdisjoint(lineage(node)) else None


def main_article(document: Document) -> Article | None:
    """Find the longest running text in the page's main part."""
    index, sizes, firsts = index_of(document), Counter[Element](), dict[Element, Element]()
    for body in document.root.iterfind("body"):
        for paragraph, size in _paragraphs_in(body):
            group = paragraph if paragraph.tag != "p" else next(paragraph.iterancestors())
            sizes[group] += size
            firsts.setdefault(group, paragraph)
    found = []
    for group, size in sizes.most_common(_GROUPS_TRIED):
        article = article_around(firsts[group])
        is_all = size >= _LONG_PARAGRAPH and is_most(size, index.size(group))
        if article is None and is_all:
            article = Article(group, {firsts[group]: size})
        if article and prominence(index, group) >= 0 and not _is_mostly_links(article.element):
            found.append(article)
    return max(found, key=lambda each: each.size, default=None)


def article_field(article: Article, layout: Layout) -> Field:
    """Make the field for the whole article. What the layout's siblings insert is left out too."""
    field = layout.field(Clicks((article.element,)), Field(select=".", keep="paragraphs"))
    bodies = [article.element]
    for sibling in layout.siblings if isinstance(first := field.selectors[0], str) else ():
        if isinstance(found := first_match(str(first), sibling), Element):
            bodies.append(found)
    selectors = dict.fromkeys(selector for body in bodies for _, selector in _inserts_in(body))
    text = {outer for each in article.paragraphs for outer in lineage(each)}
    safe = [each for each in selectors if text.isdisjoint(select(each, article.element))]
    return field.changed(without=", ".join(safe) or None)


def _are_one_text(paragraphs: Sequence[Element], outer: Element, node: TreeNode) -> bool:
    """Whether two of these are its children, or another is wrapped as the node's paragraph is."""
    if sum(each.getparent() is outer for each in paragraphs) > 1:
        return True
    own = holder(node, paragraphs)
    near = [each for each in paragraphs if outer in islice(each.iterancestors(), 3)]
    return own is not None and sum(_wrapping(each) == _wrapping(own) for each in near) > 1


def _wrapping(paragraph: Element) -> object:
    return _make(paragraph.getparent() if paragraph.tag == "p" else paragraph)


def _continues(article: Article, added: dict[Element, int], outer: Element) -> bool:
    """Whether these paragraphs are more of the article, as after a picture or a subheading."""
    makes = {_make(each.getparent()) for each in article.paragraphs}
    tags, named, size = {each.tag for each in article.paragraphs}, 0, 0
    for paragraph, length in added.items():
        make = _make(parent := paragraph.getparent())
        is_named = (bool(make[1]) and make in makes) or _is_section(parent)
        # A wrapper without a name is known only by holding the text directly.
        is_kin = is_named or parent is outer or (make in makes and parent in set(outer))
        if is_kin and paragraph.tag in tags:
            size, named = size + length, named + is_named
    # What has the page's heading beside it may be its summary or its footer.
    is_own = outer.tag not in ("body", "main") and outer.find(".//h1") is None
    is_much = size > THRESHOLDS.rare * article.size or (is_own and size > 0)
    least = THRESHOLDS.rare if named else THRESHOLDS.large_part
    return (bool(named) or is_much) and size > least * sum(added.values())


def _make(element: Element | None) -> tuple[object, frozenset[str]]:
    return (None, frozenset()) if element is None else (element.tag, stable_classes(element))


def _is_section(element: Element | None) -> bool:
    return element is not None and element.tag == "section" and not element.get("class")


def _paragraphs_in(top: Element, skipping: Element | None = None) -> Iterator[tuple[Element, int]]:
    """Yield each block of running text with its length."""
    pending = [top]
    while pending:
        element = pending.pop()
        if element is skipping or (element is not top and _insert_selector(element)):
            continue
        if element.tag == "p" or (element.tag in BLOCKS and has_own_text(element)):
            blocks = {each for each in element if each.tag in BLOCKS and each.tag != "br"}
            text = visible_text(element, without=blocks)
            is_sentence = len(text) >= _SHORTEST_SENTENCE and _SENTENCE_END.search(text[-20:])
            is_text = element.tag not in (*HEADINGS, "li", "dd", "th", "pre", "figcaption")
            is_long = is_sentence or len(text) >= _SHORTEST_PARAGRAPH
            if is_text and is_long and not _is_mostly_links(element):
                yield element, len(text)
        if element.tag != "p":
            pending += filter(is_shown, reversed(element))


def _inserts_in(body: Element) -> Iterator[tuple[Element, str]]:
    """Yield the outermost elements that are not the article's text, each with CSS for its like."""
    pending = list(reversed(body))
    while pending:
        element = pending.pop()
        if not is_shown(element) or element.tag in ("pre", "code"):
            continue
        if selector := _insert_selector(element):
            yield element, selector
        else:
            pending += reversed(element)


def _insert_selector(element: Element) -> str | None:
    tag = str(element.tag)
    if tag in INSERT_TAGS:
        is_wrapper = tag == "form" and element.find(".//h1") is not None
        is_credit = tag == "footer" and next(element.iterancestors()).tag == "blockquote"
        return None if is_wrapper or is_credit else tag
    if tag not in BLOCKS and tag != "a":
        return None
    for name in sorted(stable_classes(element)):
        if _names_an_insert(name) and not _holds_the_text(element):
            return f".{name}"
    # A manual's sections take their ids from their headings, whatever those say.
    name = element.get("id", "")
    if _names_an_insert(name) and tag not in HEADINGS and not _is_one_of_sections(element):
        return f"#{name}"
    if tag == "aside" and _is_mostly_links(element):
        return "aside:has(a)"
    return (
        _by_its_words(element) if tag in ("p", "div", "section", "aside", "ul", *HEADINGS) else None
    )


def _names_an_insert(name: str) -> bool:
    words = words_of(name)
    is_a_state = words[:1] in (["has"], ["with"], ["no"], ["tag"], ["category"])
    return not INSERT_WORDS.isdisjoint(words) and not is_a_state and is_plain(name)


def _holds_the_text(element: Element) -> bool:
    """A wrapper may be named after one of its parts, as `layout-sidebar` is."""
    return next(element.iter("h1", "main"), None) is not None


def _is_one_of_sections(element: Element) -> bool:
    beside = (next(element.itersiblings("*", preceding=way), None) for way in (True, False))
    like = [each for each in beside if each is not None and _make(each) == _make(element)]
    is_headed = any(each.tag in HEADINGS for each in islice(element, 3))
    return _holds_the_text(element) or (is_headed and any(each.get("id") for each in like))


def _by_its_words(element: Element) -> str | None:
    """Find an unnamed insert by how it opens, as "Related:" does before nothing but links."""
    first = next(element.iterchildren("*"), None)
    if element.tag in HEADINGS:
        return _worded(element) if _heads_links(element) else None
    before = element.getprevious()
    if element.tag == "ul":
        is_headed = before is not None and before.tag in HEADINGS and _heads_links(before)
        return f"{_worded(before)} + ul" if before is not None and is_headed else None
    opener = element if first is None or (element.text or "").strip() else first
    words = (opener.text or "").strip()
    if opener.tag in HEADINGS and COMMENTS_HEADING.fullmatch(words) and not element.get("id"):
        word = re.sub(r"[\d ()]|s\b", "", words)
        return f"{element.tag!s}:has(> {opener.tag!s}:contains({css_string(word)}))"
    if not LEADS_ELSEWHERE.match(words) or not _is_mostly_links(element, len(words)):
        return None
    return _worded(element) if opener is element else f"{element.tag!s}:has(> {_worded(opener)})"


def _heads_links(heading: Element) -> bool:
    after = heading.getnext()
    is_over_links = after is not None and after.tag == "ul" and _is_mostly_links(after)
    return is_over_links and LEADS_ELSEWHERE.match(heading.text or "") is not None


def _worded(element: Element) -> str:
    return f"{element.tag!s}:contains({css_string((element.text or '').strip())})"


def _is_mostly_links(element: Element, opening: int = 0) -> bool:
    links: Sequence[Element] = element.findall(".//a[@href]")
    linked = sum(len(text_of(each)) for each in links)
    return bool(links) and linked >= THRESHOLDS.majority * (len(text_of(element)) - opening)
