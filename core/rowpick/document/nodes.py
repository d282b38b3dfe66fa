"""What a selector can match, and the document that it lies in."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal, TypeAlias

from lxml import etree

from rowpick.web.addresses import resolve

Element: TypeAlias = etree._Element
Format: TypeAlias = Literal["html", "xml", "json", "csv"]
Json: TypeAlias = "str | int | float | bool | list[Json] | dict[str, Json] | None"


class XmlElement(etree.ElementBase):
    """An element of XML, where names keep their case and HTML's rules on hiding do not hold."""


@dataclass
class Namespaces:
    """What an XML tree remembers of the namespaces that its names have lost."""

    prefixes: dict[Element, str] = field(default_factory=dict)
    """The prefix of each element that belongs to an extension."""
    shared_names: set[str] = field(default_factory=set)
    """The names that elements of several namespaces have."""
    bases: dict[Element, str] = field(default_factory=dict)
    """The `xml:base` of each element that has one."""


_NO_NAMESPACES = Namespaces()


def namespaces_of(element: Element) -> Namespaces:
    """A tree keeps its parser, and the parser keeps these."""
    return getattr(element.getroottree().parser, "namespaces", _NO_NAMESPACES)


@dataclass(frozen=True)
class TextNode:
    """Bare text. lxml keeps it as its parent's `text`, or as the `tail` of the node before."""

    owner: Element
    is_tail: bool

    @property
    def text(self) -> str:
        return (self.owner.tail if self.is_tail else self.owner.text) or ""

    @property
    def parent(self) -> Element:
        parent = self.owner.getparent() if self.is_tail else self.owner
        assert parent is not None
        return parent


@dataclass(frozen=True)
class Attribute:
    parent: Element
    name: str

    @property
    def text(self) -> str:
        return self.parent.get(self.name, "")


@dataclass(frozen=True, eq=False)
class Data:
    """A value with no place in the tree: a piece of JSON, or what an XPath function gave."""

    value: Json


TreeNode: TypeAlias = Element | TextNode | Attribute
Node: TypeAlias = TreeNode | Data


@dataclass(frozen=True, eq=False)
class Document:
    """A document is a parsed page of any format. Its tree never changes, so threads share it."""

    url: str
    root: Element
    encoding: str = "utf-8"
    format: Format = "html"
    data: Data | None = None
    """The content of a JSON or CSV file, whose `root` is empty."""
    fetched: datetime = field(default_factory=lambda: datetime.now(UTC))
    is_encoding_guessed: bool = False
    next_link: str | None = None
    """The next page, where the answer's `Link` header names one."""
    caches: dict[object, Any] = field(default_factory=dict, init=False, repr=False)
    """For `per_document`."""

    @cached_property
    def language(self) -> str | None:
        """The language that the page or the feed declares."""
        root = self.root
        declared = root.get("lang") or root.get("xml:lang") or root.findtext("channel/language")
        if not declared:
            for meta in root.iterfind("head/meta[@http-equiv]"):
                if meta.get("http-equiv", "").lower() == "content-language":
                    declared = meta.get("content")
        return (declared or "").strip() or None

    @cached_property
    def element_count(self) -> int:
        return int(self.root.xpath("count(//*)"))

    @cached_property
    def base_url(self) -> str:
        if self.format == "xml":
            return resolve(self.url, namespaces_of(self.root).bases.get(self.root, "")) or self.url
        base = self.root.find(".//base[@href]")
        return self.url if base is None else resolve(self.url, base.get("href", "")) or self.url

    def absolute(self, reference: str, node: Node | None = None) -> str | None:
        """Resolves a reference that stands at `node`, which in XML may have a base of its own."""
        if self.format != "xml" or node is None or isinstance(node, Data):
            is_legacy = self.format == "html" and not self.encoding.startswith("utf")
            return resolve(self.base_url, reference, self.encoding if is_legacy else "utf-8")
        base = self.url
        for inner in bases_over(node):
            base = resolve(base, inner) or base
        return resolve(base, reference)


def bases_over(node: TreeNode) -> list[str]:
    """Each `xml:base` from the root down to the node."""
    element = element_of(node)
    if not (bases := namespaces_of(element).bases):
        return []
    return [bases[each] for each in (element, *element.iterancestors()) if each in bases][::-1]


def element_of(node: TreeNode) -> Element:
    """The element itself, or the one that holds the text or attribute."""
    return node.parent if isinstance(node, TextNode | Attribute) else node


def text_nodes(element: Element) -> list[TextNode]:
    """The element's own pieces of bare text, in the order that `text()` counts them."""
    first = [TextNode(element, is_tail=False)] if element.text else []
    return first + [TextNode(child, is_tail=True) for child in element if child.tail]
