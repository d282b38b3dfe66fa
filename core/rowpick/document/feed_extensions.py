"""Telling a feed's own elements from an extension's of the same name, such as `itunes:title`."""

from collections import defaultdict

from rowpick.document.nodes import Data, Element, Node, element_of, namespaces_of


def prefix_of(element: Element) -> str:
    """The prefix of its namespace, which is empty for one of the document's own elements."""
    return namespaces_of(element).prefixes.get(element, "")


def own_first(matches: list[Node]) -> list[Node]:
    """Keeps the order, except that among the matches of one name an extension's come last."""
    places: dict[object, list[tuple[bool, int]]] = defaultdict(list)
    for place, match in enumerate(matches):
        if not isinstance(match, Data):
            element = element_of(match)
            places[element.tag].append((bool(prefix_of(element)), place))
    ordered = list(matches)
    for namesakes in places.values():
        for (_, place), (_, origin) in zip(namesakes, sorted(namesakes), strict=True):
            ordered[place] = matches[origin]
    return ordered


def child_text(parent: Element, name: str) -> str:
    """The text of its own child of that name, or else of an extension's."""
    children = list(parent.iterchildren(name))
    if len(children) > 1:
        children.sort(key=lambda each: bool(prefix_of(each)))
    return (children[0].text or "") if children else ""


def step_to(element: Element) -> str:
    """XPath from its parent that matches no namesake from another namespace."""
    name = str(element.tag)
    if name not in namespaces_of(element).shared_names:
        return name
    return f"{prefix}:{name}" if (prefix := prefix_of(element)) else f"{name}[not(prefix())]"


def holder_first(matches: list[Node], attribute: str) -> list[Node]:
    """An own element that lacks the attribute gives way, as RSS's `link` does to Atom's."""
    elements = [each for each in matches if isinstance(each, Element)]
    if not elements or attribute in elements[0].attrib:
        return matches
    namesakes = (each for each in elements if each.tag == elements[0].tag and prefix_of(each))
    return [each for each in namesakes if attribute in each.attrib] or matches
