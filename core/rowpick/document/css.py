"""CSS selectors as XPath, so that lxml is the only selector engine."""

import re

import cssselect
from cssselect.xpath import XPathExpr

from rowpick.errors import WrongInput

_STARTS_AT_SCOPE = re.compile(r"\s*:scope\b", re.IGNORECASE)
_STRING_OR_NEGATED_LIST = re.compile(r"""("[^"]*"|'[^']*')|:not\(([^()]*,[^()]*)\)""")


class _Translator(cssselect.HTMLTranslator):
    def xpath_scope_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return xpath


def css_to_xpath(css: str, axis: str) -> str:
    """`axis` leads from the starting point to the first element, unless that is `:scope`."""
    # cssselect knows `:not(:is(a, b))`, but not the shorter spelling that browsers accept.
    spelt_out = _STRING_OR_NEGATED_LIST.sub(lambda m: m[1] or f":not(:is({m[2]}))", css)
    translator = _Translator()
    try:
        return " | ".join(
            translator.selector_to_xpath(
                selector,
                prefix="self::" if _STARTS_AT_SCOPE.match(selector.canonical()) else f"{axis}::",
                translate_pseudo_elements=True,
            )
            for selector in cssselect.parse(spelt_out)
        )
    except cssselect.SelectorError as error:
        raise WrongInput(
            f'"{css}" is not CSS that Rowpick can read: {_advice(css, error)}.'
        ) from None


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
