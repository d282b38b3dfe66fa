"""Filling in templates, with every value escaped unless it is already markup."""

import json
from collections.abc import Iterable, Mapping
from html import escape
from string import Template

from rowpick_app.demo.files import read_text


class Markup(str):
    """HTML that goes into a template as it is."""


NOTHING = Markup()


def render(template: str, /, **values: str | int) -> Markup:
    text = read_text("templates", f"{template}.html").rstrip()
    escaped = {name: _escaped(value) for name, value in values.items()}
    return Markup(Template(text).substitute(escaped))


def element(tag: str, content: str | int, attributes: Mapping[str, str] | None = None) -> Markup:
    written = "".join(f' {name}="{escape(value)}"' for name, value in (attributes or {}).items())
    return Markup(f"<{tag}{written}>{_escaped(content)}</{tag}>")


def join(parts: Iterable[Markup]) -> Markup:
    return Markup("\n".join(parts))


def json_ld(data: Mapping[str, object]) -> Markup:
    # A script's text has no entities, so "<" is hidden the JSON way, lest it end the element.
    text = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    return element("script", Markup(text), {"type": "application/ld+json"})


def _escaped(value: str | int) -> str:
    return value if isinstance(value, Markup) else escape(str(value))
