"""turbohtml's tree of a page, and its copy in lxml, where selectors are evaluated.

The copy goes by way of XML, which nests exactly as it is written and is built by libxml2.
What XML would drop or put in a namespace is set aside first, and given back afterwards.
"""

import re
from typing import NamedTuple, TypeAlias

import turbohtml
from lxml import etree
from turbohtml.etree import ElementView

from rowpick.document.html_tree import (
    MAX_ATTRIBUTES,
    check_attribute_count,
    new_root,
    rename,
    set_attributes,
    storable,
)
from rowpick.document.nodes import Element

Source: TypeAlias = turbohtml.Element

_AS_XML = turbohtml.Html(xml=True)
_PLAIN_NAME = re.compile(r"(?!xmlns$)[a-z_][a-z0-9_.-]{0,200}")
# No tag in HTML can begin like this.
_STAND_IN = "_"
_FOREIGN = ("{http://www.w3.org/2000/svg}*", "{http://www.w3.org/1998/Math/MathML}*")
_plain_names: set[str] = set()
"""The names of tags and attributes that have been seen to pass through XML unchanged."""


class _SetAside(NamedTuple):
    tag: str
    attributes: dict[str, str]


class Transcript(NamedTuple):
    """All that the copy needs, so that turbohtml's tree can be freed before lxml's is built."""

    xml: bytes
    root_attributes: dict[str, str]
    aside: list[_SetAside]
    comments: list[str]
    """Every comment as it was, if XML may have changed one."""


def parse_source(markup: str, *, with_places: bool = False) -> Source:
    root = turbohtml.parse(
        markup,
        positions=with_places,
        source_locations=with_places,
        scripting=True,
        allow_declarative_shadow_roots=False,
    ).root
    assert root is not None
    return root


def transcribed(source: Source) -> Transcript:
    """Writes the tree out. It uses `source` up."""
    # A template's content is no part of the page until a script uses it.
    for template in list(source.iter_elements("template")):
        template.clear()
    own = _set_aside(source)
    plain = _plain_names
    unusual = [
        each
        for each in source.iter_elements()
        if each.tag not in plain or not plain.issuperset(each.attrs)
    ]
    aside = [_set_aside(each) for each in unusual if not _learn_if_plain(each)]
    xml = source.encode(options=_AS_XML)
    found = source.xpath_iter("descendant::comment()") if b"- -" in xml else ()
    comments = [each.data for each in found if isinstance(each, turbohtml.Comment)]
    return Transcript(xml, own.attributes, aside, comments)


def tree_from(transcript: Transcript) -> Element:
    """The same tree in lxml, with names in lower case and no namespaces."""
    xml, root_attributes, aside, comments = transcript
    top = etree.fromstring(xml, etree.XMLParser(huge_tree=True, collect_ids=False))
    root = new_root()
    set_attributes(root, root_attributes)
    root.extend(top)
    _strip_namespaces(root)
    for element, (tag, attributes) in zip(list(root.iter(_STAND_IN)), aside, strict=True):
        rename(element, tag)
        set_attributes(element, attributes)
    if comments:
        _restore_double_hyphens(root, comments)
    return root


def _learn_if_plain(element: Source) -> bool:
    names = [element.tag, *element.attrs]
    check_attribute_count(len(names) - 1)
    if not all(map(_PLAIN_NAME.fullmatch, names)):
        return False
    # The set is kept under the limit, so that an element which is over it never passes for plain.
    if len(_plain_names) + len(names) > MAX_ATTRIBUTES:
        _plain_names.clear()
    _plain_names.update(names[:MAX_ATTRIBUTES])
    return True


def _set_aside(element: Source) -> _SetAside:
    check_attribute_count(len(element.attrs))
    aside = _SetAside(element.tag, dict(ElementView(element).items()))
    if element.tag == "template":
        element.replace_with(Source(_STAND_IN))
    else:
        element.attrs.clear()
        element.tag = _STAND_IN
    return aside


def _strip_namespaces(root: Element) -> None:
    if foreign := list(root.iter(*_FOREIGN)):
        for element in foreign:
            element.tag = str(element.tag).partition("}")[2]
        etree.cleanup_namespaces(root)


def _restore_double_hyphens(root: Element, originals: list[str]) -> None:
    """XML parts them in a comment, where some sites keep whole tables."""
    for comment, original in zip(root.iter(etree.Comment), originals, strict=True):
        if "--" in original:
            comment.text = storable(original)
