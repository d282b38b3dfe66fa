"""The rules of a page's linked style sheets that a recipe has to carry, since runs ask for none."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import TYPE_CHECKING

from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Data, Document, Element, element_of
from rowpick.document.selecting.selectors import Selector, select
from rowpick.document.styles.effects import Way
from rowpick.document.styles.hiding import SheetStyles
from rowpick.document.tree import spread
from rowpick.recipe.model import PageType

if TYPE_CHECKING:
    from rowpick.document.styles.sheets import Rule

_MATCHES_LOOKED_AT = 60
_ELEMENTS_OF_A_MATCH = 400


def with_style(page: PageType, document: Document, *siblings: Document) -> PageType:
    """Sets `style` from the document's linked sheets, unless none of them could be fetched."""
    if page.uses_browser or document.format != "html" or not page.has_columns:
        return page.changed(style="")
    styles = _with_fetched_sheets(page, document)
    if styles is None or not (scope := _scope(page, (document, *siblings))):
        return page
    from rowpick.document.styles.sheets import css_of  # Slow to import.

    rules = _rules_for(scope, styles)
    if any(field.take == "picture" for field in page.fields.values()):
        rules += _backgrounds_for(scope, styles)
    return page.changed(style=css_of(rules))


def lacks_style(page: PageType, document: Document, *siblings: Document) -> bool:
    """Whether a run would see text here that the sheets hide, or the other way round."""
    if page.uses_browser or (styles := _with_fetched_sheets(page, document)) is None:
        return False
    in_a_run, scope = styles.with_linked([page.style]), _scope(page, (document, *siblings))
    differing = (each for each in scope if styles.hiding(each) != in_a_run.hiding(each))
    has_text = any(each.xpath("boolean(normalize-space())") for each in differing)
    return has_text and with_style(page, document, *siblings) != page


def _with_fetched_sheets(page: PageType, document: Document) -> SheetStyles | None:
    styles = styles_of(document.root)
    if isinstance(styles, SheetStyles) and set(styles.linked) - {"", page.style}:
        return styles
    return None


def _scope(page: PageType, documents: Iterable[Document]) -> set[Element]:
    """Returns the elements that decide which rows and cells there are, and what they say."""
    scope: set[Element] = set()
    for selector, document in product(_from_the_document(page), documents):
        found = [each for each in select(selector, document) if not isinstance(each, Data)]
        for element in map(element_of, spread(found, _MATCHES_LOOKED_AT)):
            scope.update(element.iterancestors(), islice(element.iter("*"), _ELEMENTS_OF_A_MATCH))
    return scope


def _from_the_document(page: PageType) -> Iterator[Selector]:
    yield from filter(None, (page.rows, page.table, None if page.is_list else page.pairs))
    for field in page.fields.values():
        if field.from_ != "row" or not page.is_list:
            yield from field.selectors


def _rules_for(scope: set[Element], styles: SheetStyles) -> list["Rule"]:
    """Returns the rules that hide something here or may on another page, with their exceptions."""
    from rowpick.document.styles.cascade import cascade_of, names_of

    cascade = cascade_of(tuple(styles.linked))
    names = set().union(*map(names_of, scope))
    hiding = {rule for rule in cascade.rules if rule.effect.hides and _may_apply(rule, names)}
    ways = {(name, r.effect.way) for r in hiding for name in r.compounds[-1] if name[0] in ".#["}
    on_page = set()
    for element in scope:
        is_hidden = any(rule.effect.hides for rule in styles.cascade.rules_on(element))
        if is_hidden or element.get("hidden") is not None:
            on_page.update(cascade.rules_on(element))

    def is_exception(rule: "Rule") -> bool:
        if rule.effect.hides or not _may_apply(rule, names):
            return False
        if rule.effect.way is Way.VISIBILITY and names.issuperset(rule.compounds[-1]):
            # It may undo what the element inherits.
            return True
        is_about_hidden = any((name, rule.effect.way) in ways for name in rule.compounds[-1])
        return is_about_hidden or (rule.is_a_switch and len(rule.compounds) == 1)

    needed = hiding | on_page
    kept = (rule for rule in cascade.rules if rule in needed or is_exception(rule))
    return sorted((rule for rule in kept if not rule.effect.picture), key=cascade.layer_of)


def _backgrounds_for(scope: set[Element], styles: SheetStyles) -> list["Rule"]:
    """Returns these elements' background rules, and others whose names only end differently."""
    from rowpick.document.styles.cascade import cascade_of

    def stem(rule: "Rule") -> str:
        return re.sub(r"\d+|[a-zA-Z0-9]+$", "", rule.selector)

    cascade = cascade_of(tuple(styles.linked))
    on_leaves = (rule for each in scope if not len(each) for rule in cascade.rules_on(each))
    stems = {stem(rule) for rule in on_leaves if rule.effect.picture}
    return [rule for rule in cascade.rules if rule.effect.picture and stem(rule) in stems]


def _may_apply(rule: "Rule", names: set[str]) -> bool:
    """A later page may have one class more, for a state such as being sold out."""
    asked = {name for compound in rule.compounds for name in compound}
    unknown = asked - names
    if len(asked) == 1 or not unknown:
        return not unknown or min(unknown)[0] in ".["
    has_anchor = any(name[0] in ".#" for name in asked & names)
    is_of_a_tag = len(rule.compounds) == 1
    return len(unknown) == 1 and min(unknown)[0] in ".[" and (has_anchor or is_of_a_tag)
