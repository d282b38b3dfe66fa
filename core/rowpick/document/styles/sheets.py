"""The rules of a style sheet that hide or show something at desktop width."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, product
from textwrap import wrap
from typing import Any, NamedTuple

import tinycss2

from rowpick.document.styles.effects import MAY_MATTER, Effect, effects_of
from rowpick.document.styles.media import applies, between_commas, significant

# Parsing is slow, and most rules say nothing of hiding. One without a quote, a comment or an
# escape in its block can be cut out without changing how the rest is read.
_PLAIN_RULE = re.compile(r"""(?<=\})[^{}"'/@;]*+\{([^{}"'/\\]*+)\}""")
_NEVER_READ = ("before", "after", "hover", "active", "focus", "focus-within", "focus-visible")
_DEEPEST_NESTING = 12
_MOST_SELECTORS = 200
_SMALL_SHEET = 4000
_LINE_WIDTH = 96


class Rule(NamedTuple):
    """One selector of a style sheet, with one effect of its block."""

    selector: str
    compounds: tuple[tuple[str, ...], ...]
    """The names that each element of it must have, such as "p", ".sale", "#top" and "[hidden"."""
    effect: Effect
    layer: str | None
    is_a_switch: bool
    """Whether all that it does is to show or hide at some widths."""


@dataclass
class StyleSheet:
    rules: list[Rule] = field(default_factory=list)
    layers: list[str] = field(default_factory=list)
    imports: list[str] = field(default_factory=list)


class _Nesting(NamedTuple):
    selectors: Sequence[str] = ()
    layer: str | None = None
    is_for_some_widths: bool = False
    depth: int = 0


def parse_sheet(css: str) -> StyleSheet:
    """As in a browser, whatever cannot be read is passed over."""
    return (_small_sheet if len(css) < _SMALL_SHEET else _large_sheet)(css)


def _parsed(css: str) -> StyleSheet:
    sheet = StyleSheet()
    shorter = _PLAIN_RULE.sub(lambda rule: rule[0] if MAY_MATTER.search(rule[1]) else "", css)
    _read(tinycss2.parse_stylesheet(shorter, True, True), _Nesting(), sheet)
    return sheet


# The pages of a site share a few large sheets, or hundreds of small ones.
_large_sheet, _small_sheet = lru_cache(maxsize=256)(_parsed), lru_cache(maxsize=2048)(_parsed)


@lru_cache(maxsize=4096)
def inline_effects(style: str) -> tuple[Effect, ...]:
    nodes = tinycss2.parse_blocks_contents(style)
    return tuple(effects_of(each for each in nodes if each.type == "declaration"))


def css_of(rules: Iterable[Rule]) -> str:
    """A short sheet that does what these rules do, in their order."""
    lines = []
    for layer, in_layer in groupby(rules, key=lambda rule: rule.layer):
        lines += [f"@layer {layer} {{"] if layer else []
        for effect, alike in groupby(in_layer, key=lambda rule: rule.effect):
            # Lines may break only between selectors, since one may have a space in quotes.
            selectors = dict.fromkeys(rule.selector.replace(" ", "\0") for rule in alike)
            text = f"{', '.join(selectors)} {{\0{str(effect).replace(' ', chr(0))}\0}}"
            lines += wrap(text, _LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
        lines += ["}"] if layer else []
    return "".join(f"  {line}\n" for line in lines).replace("\0", " ")


def _read(nodes: list[Any], context: _Nesting, sheet: StyleSheet) -> None:
    declarations = [each for each in nodes if each.type == "declaration"]
    effects = list(effects_of(declarations))
    properties = {each.lower_name for each in declarations}
    is_a_switch = context.is_for_some_widths and properties <= {"display", "visibility"}
    for selector in context.selectors:
        if effects and (compounds := _compounds(selector)):
            for effect in effects:
                sheet.rules.append(Rule(selector, compounds, effect, context.layer, is_a_switch))
    if context.depth == _DEEPEST_NESTING:
        return
    for node in nodes:
        inner: _Nesting | None = None
        if node.type == "qualified-rule":
            inner = context._replace(selectors=_selectors(node.prelude, context.selectors))
        elif node.type == "at-rule":
            inner = _enter_at_rule(node, context, sheet)
        if inner is not None and node.content is not None:
            content = tinycss2.parse_blocks_contents(node.content, True, True)
            _read(content, inner._replace(depth=context.depth + 1), sheet)


def _enter_at_rule(rule: Any, context: _Nesting, sheet: StyleSheet) -> _Nesting | None:
    """Enters an at-rule, or gives None where what it holds does not apply."""
    name, prelude = rule.lower_at_keyword, significant(rule.prelude)
    if name == "media" and applies(prelude):
        is_limited = any(each.type == "() block" for each in prelude)
        return context._replace(is_for_some_widths=context.is_for_some_widths or is_limited)
    if name == "supports" and prelude and getattr(prelude[0], "lower_value", "") != "not":
        return context
    if name == "layer":
        layers = [tinycss2.serialize(each) or "unnamed" for each in between_commas(prelude)]
        sheet.layers += layers
        return context._replace(layer=context.layer or layers[0])
    media = [each for each in prelude[1:] if each.type != "function"]
    if name == "import" and prelude and applies(media):
        address = significant(getattr(prelude[0], "arguments", prelude))[:1]
        sheet.imports += (each.value for each in address if each.type in ("url", "string"))
    return None


def _selectors(prelude: list[Any], outer: Sequence[str]) -> list[str]:
    parts = between_commas([each for each in prelude if each.type != "comment"])
    own = [" ".join(tinycss2.serialize(part).split()) for part in parts]
    if not outer:
        return own
    own = [each if "&" in each else f"& {each}" for each in own]
    return [each.replace("&", above) for above, each in product(outer, own)][:_MOST_SELECTORS]


def _compounds(selector: str) -> tuple[tuple[str, ...], ...]:
    """Gives `Rule.compounds`: none for a pseudo-element, or a state that the user brings about."""
    compounds: list[list[str]] = [[]]
    before: Any = None
    for token in tinycss2.parse_component_value_list(selector):
        if token.type == "whitespace" or token in (">", "+", "~"):
            compounds += [[]] if before is not None else []
            before = None
            continue
        if before == ":" and (token == ":" or getattr(token, "value", "") in _NEVER_READ):
            return ()
        if token.type == "ident" and (before is None or before == "."):
            compounds[-1].append(token.lower_value if before is None else f".{token.value}")
        elif token.type == "hash":
            compounds[-1].append(f"#{token.value}")
        elif token.type == "[] block":
            names = (each.lower_value for each in token.content if each.type == "ident")
            compounds[-1].append(f"[{next(names, '')}")
        before = token
    return tuple(map(tuple, compounds)) if selector else ()
