"""CSS selectors as XPath, so that lxml is the only selector engine."""

import copy
import re

import cssselect
from cssselect.parser import Attrib, CombinedSelector, Tree
from cssselect.xpath import XPathExpr

from rowpick.errors import WrongInput

_STARTS_AT_SCOPE = re.compile(r"\s*:scope\b", re.IGNORECASE)
_BACK = {
    " ": "ancestor::",
    ">": "parent::",
    "+": "preceding-sibling::*[1]/self::",
    "~": "preceding-sibling::",
}
_STRING_ESCAPE_OR_BRACKET = re.compile(r""""[^"]*"|'[^']*'|\\.|:not\(|[(),\xa0]""")
# The attributes whose values the HTML standard has selectors compare without case.
_CASELESS = re.compile(
    "accept|accept-charset|align|alink|axis|bgcolor|charset|checked|clear|codetype|color|compact"
    "|declare|defer|dir|direction|disabled|enctype|face|frame|hreflang|http-equiv|lang|language"
    "|link|media|method|multiple|nohref|noresize|noshade|nowrap|readonly|rel|rev|rules|scope"
    "|scrolling|selected|shape|target|text|type|valign|valuetype|vlink",
    re.IGNORECASE,
)


class _XmlTranslator(cssselect.GenericTranslator):
    def xpath_scope_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return xpath

    def xpath_direct_adjacent_combinator(self, left: XPathExpr, right: XPathExpr) -> XPathExpr:
        """As cssselect writes it, lxml would visit all the later siblings of each."""
        return left.join("/following-sibling::*[1]/self::", right)


class _HtmlTranslator(_XmlTranslator, cssselect.HTMLTranslator):
    """Names match in any case, and so do the values of some attributes."""

    def xpath_attrib(self, selector: Attrib) -> XPathExpr:
        if selector.flag is None and _CASELESS.fullmatch(selector.attrib):
            selector = copy.copy(selector)
            selector.flag = "i"
        return super().xpath_attrib(selector)

    def xpath_focus_within_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return self.pseudo_never_matches(xpath)

    xpath_focus_visible_pseudo = xpath_focus_within_pseudo


def css_to_xpath(css: str, axis: str, *, is_xml: bool = False) -> str:
    """Translates CSS. `axis` leads to the first element, unless the selector begins at `:scope`."""
    translator = _XmlTranslator() if is_xml else _HtmlTranslator()
    paths = []
    try:
        for selector in _parse(css):
            prefix = "self::" if _STARTS_AT_SCOPE.match(selector.canonical()) else f"{axis}::"
            path = translator.selector_to_xpath(selector, prefix, translate_pseudo_elements=True)
            paths.append(path)
    except cssselect.SelectorError as error:
        advice = _advice(css, error)
        raise WrongInput(f'"{css}" is not CSS that Rowpick can read: {advice}.') from None
    return " | ".join(paths)


def css_to_test(css: str, *, is_xml: bool = False) -> str | None:
    """XPath from the document that tests each element by itself, looking up and back from it.

    lxml joins the matches of a path's steps in a time that grows with their square. This way is
    slower on usual pages, and stays linear on huge ones. None where it cannot be used.
    """
    if ":scope" in css.lower() or "~" in css:
        return None
    translator = _XmlTranslator() if is_xml else _HtmlTranslator()
    tests = [f"self::{_test(each.parsed_tree, translator)}" for each in _parse(css)]
    return f"descendant-or-self::*[{' or '.join(tests)}]"


def css_as_predicate(css: str) -> tuple[str, tuple[int, int, int]] | None:
    """Gives XPath that tests an element against one selector, and that selector's specificity."""
    try:
        (selector,) = _parse(css)
        test = _test(selector.parsed_tree, _HtmlTranslator())
    except (cssselect.SelectorError, ValueError, RecursionError):
        return None
    return None if selector.pseudo_element else (f"self::{test}", selector.specificity())


def css_to_way_back(css: str) -> str:
    """XPath from a match to each element that the selector may have started at."""
    translator, ways = _HtmlTranslator(), []
    for selector in _parse(css):
        tree, way = selector.parsed_tree, "self::"
        while isinstance(tree, CombinedSelector):
            way += f"{translator.xpath(tree.subselector)}/{_BACK[tree.combinator]}"
            tree = tree.selector
        way += str(translator.xpath(tree))
        ways.append(way if _STARTS_AT_SCOPE.match(selector.canonical()) else f"{way}/ancestor::*")
    return f"({' | '.join(ways)})"


def _test(tree: Tree, translator: _XmlTranslator) -> str:
    if not isinstance(tree, CombinedSelector):
        return str(translator.xpath(tree))
    before = _test(tree.selector, translator)
    return f"{_test(tree.subselector, translator)}[{_BACK[tree.combinator]}{before}]"


def _parse(css: str) -> list[cssselect.Selector]:
    """Reads `:not(a, b)`, which browsers accept and cssselect does not, as `:not(a):not(b)`.

    A no-break space comes with a selector that was pasted, and is meant as a space.
    """
    open_brackets: list[str] = []

    def respell(token: re.Match[str]) -> str:
        if token[0] in ("(", ":not("):
            open_brackets.append(token[0])
        elif token[0] == ")":
            del open_brackets[-1:]
        elif token[0] == "\xa0":
            return " "
        return "):not(" if token[0] == "," and open_brackets[-1:] == [":not("] else token[0]

    return cssselect.parse(_STRING_ESCAPE_OR_BRACKET.sub(respell, css))


def _advice(css: str, error: Exception) -> str:
    if "::text" in css:
        return 'leave out "::text", since a column takes the text anyway'
    if "::attr" in css:
        return 'name the attribute with "attr" instead of "::attr()"'
    if "-of-type" in css and isinstance(error, cssselect.ExpressionError):
        return 'an "-of-type" test needs a tag name before it'
    if css.lstrip().startswith(">"):
        return 'write ":scope" before the ">"'
    if "<EOF" in str(error):
        return "it ends too early"
    if place := re.search(r"<\w+ '(.+)' at \d+>", str(error)):
        return f'"{place[1]}" is out of place'
    return str(error).rstrip(".")


def css_string(text: str) -> str:
    """The text as a quoted string inside a selector."""
    escaped = re.sub(r"['\\]", r"\\\g<0>", text)
    return "'" + re.sub(r"[\n\r\f]", lambda found: f"\\{ord(found[0]):x} ", escaped) + "'"
