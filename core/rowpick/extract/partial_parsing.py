"""The parts of a page that a list needs. Most of a real page is menus, and costly to build.

Where it is in doubt how much a selector can see, the whole page is needed.
"""

import re
from functools import lru_cache

from cssselect import parser as css

from rowpick.document.selecting.selectors import Notation, Selector, notation_of, steps_of
from rowpick.recipe.model import PageType

# For addresses, for the page's language, for telling a login form, and for its make.
_ALWAYS = "base, meta[http-equiv], input[type=password i], title, h1"
_STRINGS = re.compile(r""""[^"]*"|'[^']*'""")
_NAME = re.compile(r"[a-zA-Z][a-zA-Z0-9_-]*")
_EVERY_ELEMENT_NAMED = re.compile(r"//([a-z][a-z0-9]*)(?=$|[\[/])(.*)", re.DOTALL)
# A step up or aside, `id()`, or a path that begins at the root.
_LEAVES_BY_XPATH = re.compile(
    r"\.\.|\b(ancestor|parent|following|preceding)[a-z-]*\s*::|\bid\s*\(|(^|[^\w.*)\]/])/"
    r"|(?<![\w-])(and|or|div|mod)/|\*/"
)
_READS_CONTENT = re.compile(r":(has|contains|empty|disabled|enabled|checked)\b|\\", re.IGNORECASE)


def parts_needed(page: PageType) -> str | None:
    """A selector for the parts that the page type reads, or None where it needs the whole page."""
    if page.rows is None or page.links or not _stays_inside(page.pairs or "."):
        return None
    from_document: list[Selector] = [page.rows, *filter(None, [page.next_selector, page.total])]
    for field in page.fields.values():
        if field.rows is not None or not _stays_inside(field.without or "."):
            return None
        if field.column is not None or field.from_ == "heading":
            return None
        if field.from_ == "page":
            from_document += field.selectors
        elif not all(map(_stays_inside, field.selectors)):
            return None
    outlines = [_outline_of(each) for each in from_document]
    return ", ".join(filter(None, [_ALWAYS, *outlines])) if all(outlines) else None


def _stays_inside(selector: Selector) -> bool:
    """Whether it reads only what lies within the node that it starts at."""
    return all(map(_step_stays_inside, steps_of(selector)))


@lru_cache(maxsize=1024)
def _outline_of(selector: Selector) -> str | None:
    """Simple CSS for the elements whose content this selector, from the document, may read.

    It may match more. Their ancestors, and the siblings of both, are needed without their content.
    """
    first, *rest = (step.strip() for step in steps_of(selector))
    if not _stays_inside(tuple(rest)):
        return None
    if notation_of(first) is Notation.XPATH:
        named = _EVERY_ELEMENT_NAMED.fullmatch(first)
        return named[1] if named and _stays_inside(f"./self::node(){named[2]}") else None
    if notation_of(first) is not Notation.CSS or _READS_CONTENT.search(first):
        return None
    try:
        return ", ".join(_loosened(each.parsed_tree) for each in css.parse(first))
    except css.SelectorError:
        return None


@lru_cache(maxsize=1024)
def _step_stays_inside(step: str) -> bool:
    bare = _STRINGS.sub("''", step.strip())
    if notation_of(step) is Notation.XPATH:
        return not _LEAVES_BY_XPATH.search(bare)
    goes_aside = ":scope" in bare.lower() and re.search("[+~]", bare)
    return not goes_aside and "\\" not in bare


def _loosened(tree: css.Tree) -> str:
    """Writes a selector with its names alone, since two engines might disagree on the rest."""
    if isinstance(tree, css.Element):
        return tree.element if tree.element and _NAME.fullmatch(tree.element) else "*"
    rest = _loosened(tree.selector)
    if isinstance(tree, css.CombinedSelector):
        return f"{rest} {tree.combinator} {_loosened(tree.subselector)}"
    if isinstance(tree, css.Class) and _NAME.fullmatch(tree.class_name):
        return f'{rest}[class*="{tree.class_name}"]'
    if isinstance(tree, css.Hash) and _NAME.fullmatch(tree.id):
        return f'{rest}[id*="{tree.id}"]'
    if isinstance(tree, css.Attrib) and tree.operator != "!=" and _NAME.fullmatch(tree.attrib):
        return f"{rest}[{tree.attrib}]"
    return rest
