"""Taking the namespaces off XML names, and noting what they told."""

import re
from collections.abc import Iterable
from functools import lru_cache

from rowpick.document.html_tree import check_attribute_count
from rowpick.document.nodes import Element, Namespaces

_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_FEED_ROOTS = ("rss", "feed")


@lru_cache(maxsize=1024)
def split_name(name: str) -> tuple[str, str]:
    """Splits a name into its namespace, or its undeclared prefix, and its local part."""
    if name[0] == "{":
        namespace, _, local = name[1:].rpartition("}")
    else:
        namespace, _, local = name.rpartition(":")
    # Only a name that was no proper pair of prefix and local part needs mending.
    return namespace, re.sub(r"^(?=[\d.-]|$)|:", "_", local)


class NameStripper:
    """Renames a tree's elements and attributes, and notes which belong to an extension.

    An element is the document's own if it has no prefix, or is in the root's namespace. A feed may
    also bring in an extension without a prefix, as in `<link xmlns="…/Atom">`.
    """

    def __init__(self, root: Element) -> None:
        self.root, self._root_base = root, root.get(_XML_BASE)
        namespace, name = split_name(str(root.tag))
        self._own = {"", namespace, root.nsmap.get(None, "")}
        self._is_feed = name in _FEED_ROOTS
        self.forget_all_but_root()

    def forget_all_but_root(self) -> Namespaces:
        """Starts the notes afresh, so that a stream does not keep the elements behind it."""
        self.namespaces = Namespaces(bases={self.root: self._root_base} if self._root_base else {})
        return self.namespaces

    def strip(self, elements: Iterable[Element]) -> None:
        first_prefixes: dict[str, str] = {}
        for element in elements:
            namespace, name = split_name(str(element.tag))
            if prefix := "" if namespace in self._own else self._prefix(element, namespace):
                self.namespaces.prefixes[element] = prefix
            if first_prefixes.setdefault(name, prefix) != prefix:
                self.namespaces.shared_names.add(name)
            element.tag = name
            if attributes := element.keys():
                self._strip_attributes(element, [str(each) for each in attributes])

    def _prefix(self, element: Element, namespace: str) -> str:
        if element.prefix or not str(element.tag).startswith("{"):
            return element.prefix or namespace
        words = re.findall("[a-z][a-z0-9]*", namespace.lower()) or ["other"]
        return str(words[-1]) if self._is_feed else ""

    def _strip_attributes(self, element: Element, names: list[str]) -> None:
        check_attribute_count(len(names))
        taken = set(names)
        for name in names:
            if name == _XML_BASE:
                self.namespaces.bases[element] = element.get(name, "")
            if (local := split_name(name)[1]) != name and local not in taken:
                taken.add(local)
                element.set(local, element.attrib.pop(name))
