"""turbohtml's tree of a page, and its copy in lxml, where selectors are evaluated.

The copy goes by way of XML, which nests exactly as it is written and needs no loop in Python.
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


def copied(source: Source) -> Element:
    """The same tree in lxml, with names in lower case and no namespaces. It uses `source` up."""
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
    parser = etree.XMLParser(huge_tree=True, collect_ids=False)
    top = etree.fromstring(xml := source.encode(options=_AS_XML), parser)
    root = new_root()
    set_attributes(root, own.attributes)
    root.extend(top)
    _strip_namespaces(root)
    for element, (tag, attributes) in zip(list(root.iter(_STAND_IN)), aside, strict=True):
        rename(element, tag)
        set_attributes(element, attributes)
    if b"- -" in xml:
        _restore_double_hyphens(root, source)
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


def _restore_double_hyphens(root: Element, source: Source) -> None:
    """XML parts them in a comment, where some sites keep whole tables."""
    originals = source.xpath_iter("descendant::comment()")
    for comment, original in zip(root.iter(etree.Comment), originals, strict=True):
        if isinstance(original, turbohtml.Comment) and "--" in original.data:
            comment.text = storable(original.data)
