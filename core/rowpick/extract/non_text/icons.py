"""What an icon or a flag is called."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Element
from rowpick.document.styles.hiding import Hiding
from rowpick.document.visible_text import collapse, is_hidden, visible_text
from rowpick.extract.non_text.tooltips import tooltips_of

FOR_SCREEN_READERS = re.compile(r"sr-only|visually-?hidden|screen-?reader", re.IGNORECASE)

# Any other family shows itself by standing beside its member, as in `status status-open`.
_FAMILY = re.compile(
    r"(?:[\w-]*(?:icons?|flags?)|ico|fa|fi|bi|mdi|ri|ti|la|bx[sl]?|ph|pi|ion|lucide)[-_]+(?=\w)",
    re.IGNORECASE,
)
_JOINT = re.compile(r"[-_]+(?=\w)")
_MANNER = re.compile(
    r"\d*x?[sl]|sm|md|lg|\d+(x|px)|small|medium|large|big|fw|li|solid|regular|light|thin|brands"
    r"|duotone|sharp|spin|pulse|border|inverse|squared|rounded|white|inline|left|right|icon"
    r"|wrap(per)?|container|(rotate|flip|pull|stack|size|colou?r)-.*",
    re.IGNORECASE,
)
_NAMING_ATTRIBUTES = ("data-icon", "data-feather", "data-lucide", "icon")
_PRIVATE_GLYPHS = re.compile("[\ue000-\uf8ff]")
_ELEMENTS_SEARCHED = 30
_LEVELS_SEARCHED = 2


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def name_of(element: Element) -> str | None:
    """Names an icon. Its words come first, since a column of icons often has words in some rows."""
    text = visible_text(element)
    if has_words(text):
        return text
    glyphs = collapse(_PRIVATE_GLYPHS.sub("", text))
    return label_of_icon(element) or glyphs or _name_in_markup(element)


def label_of_icon(element: Element) -> str | None:
    """The name that the page gives it for people. Several icons give all their names."""
    if labels := list(dict.fromkeys(_labels_in(element))):
        return ", ".join(labels)
    for each in (element, *_wrappers(element)):
        if label := _own_label(each) or _unseen_words(each):
            return label
    return None


def naming_class(element: Element) -> tuple[str, str] | None:
    """The class that says which icon it is, as its family and its name: `flag-` and `de`."""
    classes = element.get("class", "").split()
    found = []
    for name in classes:
        joints = (_JOINT.match(name, len(other)) for other in classes if name.startswith(other))
        families = [name[: each.end()] for each in (_FAMILY.match(name), *joints) if each]
        if families and "__" not in (family := max(families, key=len))[-2:]:
            member = name.removeprefix(family)
            # Some countries' codes are also sizes: Moldova is `md`.
            is_country = len(member) == 2 and re.search("flag|^fi-", family) is not None
            if is_country or not _MANNER.fullmatch(member):
                found.append((family, member))
    others = [name for name in classes if name not in ("flag", "icon")]
    if "flag" not in classes:
        others = [name for name in others if not _MANNER.fullmatch(name)]
    if not found and len(others) == 1 and not {"flag", "icon"}.isdisjoint(classes):
        return "", others[0]
    return min(found, key=lambda pair: not _FAMILY.match("".join(pair)), default=None)


def _labels_in(element: Element) -> Iterator[str]:
    pending, passed = [element], 0
    while pending and (passed := passed + 1) <= _ELEMENTS_SEARCHED:
        each = pending.pop()
        # A link's tooltip says where it leads, and that of the icon in it what the icon means.
        links_an_icon = each.tag == "a" and each.find("img[@alt]") is not None
        if not links_an_icon and (label := _own_label(each)):
            yield label
        else:
            pending += reversed([child for child in each.iterchildren("*") if not is_hidden(child)])


def _own_label(element: Element) -> str | None:
    if element.tag in ("td", "th"):
        # A cell's other labels repeat its header, for narrow screens.
        return collapse(element.get("title", "")) or None
    title = element.findtext("title", "") if element.tag == "svg" else ""
    labels = (element.get("aria-label", ""), element.get("alt", ""), title, *tooltips_of(element))
    return next(filter(None, map(collapse, labels)), None)


def _wrappers(element: Element) -> Iterator[Element]:
    """The elements around it that hold nothing else to see."""
    for outer in islice(element.iterancestors(), _LEVELS_SEARCHED):
        others = [each for each in outer.iterchildren("*") if each is not element]
        bare_texts = (outer.text, *(child.tail for child in outer))
        is_alone = all(is_hidden(each) or _is_read_aloud(each) for each in others)
        if not is_alone or any(collapse(text or "") for text in bare_texts):
            return
        yield outer
        element = outer


def _unseen_words(element: Element) -> str | None:
    """Text for screen readers, in the element or just after it."""
    after = None if collapse(element.tail or "") else next(element.itersiblings("*"), None)
    for each in chain(islice(element.iterdescendants("*"), _ELEMENTS_SEARCHED), [after]):
        words = visible_text(each) if each is not None and _is_read_aloud(each) else ""
        if any(map(str.isalpha, words)):
            return words
    return None


def _is_read_aloud(element: Element) -> bool:
    """Whether it is for screen readers. A sort key or a label for narrow screens is not."""
    is_named_so = FOR_SCREEN_READERS.search(element.get("class", "")) is not None
    return is_named_so or styles_of(element).hiding(element) is Hiding.UNSEEN


def _name_in_markup(element: Element, levels: int = 4) -> str | None:
    """The innermost name, since the classes of an icon's wrappers are about its place."""
    children = islice(element.iterchildren("*"), 8 if levels else 0)
    names = [_name_in_markup(child, levels - 1) for child in children if not is_hidden(child)]
    return ", ".join(dict.fromkeys(filter(None, names))) or _own_name_in_markup(element)


def _own_name_in_markup(element: Element) -> str | None:
    if element.tag == "use":
        symbol = (element.get("href") or element.get("xlink:href") or "").partition("#")[2]
        family = _FAMILY.match(symbol)
        return symbol.removeprefix(family[0] if family else "") or None
    names = (*_NAMING_ATTRIBUTES, *(["name"] if str(element.tag).endswith("-icon") else []))
    if stated := next(filter(None, map(element.get, names)), None):
        return collapse(stated)
    found = naming_class(element)
    return found[1] if found else None
