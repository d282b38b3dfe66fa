"""Putting secrets into a request at the last moment, and keeping them out of all that is stored."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from urllib.parse import quote, quote_plus

from rowpick.errors import RowpickError
from rowpick.recipe.placeholders import SECRET_MARK, secret_mark
from rowpick.target import Target, map_texts

# Replacing a shorter one, such as "2024", would damage more cells than it protects.
_SHORTEST_HIDDEN = 6


@dataclass(frozen=True)
class Secrets:
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    may_be_sent: frozenset[str] = frozenset()
    """Those that this request's address or body may hold."""

    def revealed_in(self, target: Target) -> Target:
        def value(mark: re.Match[str]) -> str:
            if mark[1] not in self.may_be_sent:
                raise RowpickError(f'This would send the secret "{mark[1]}" where it may not go.')
            return self.values[mark[1]]

        if target.body is None and target.url.isascii():
            return target
        url = SECRET_MARK.sub(lambda mark: quote(value(mark), safe=""), target.url)
        body = map_texts(target.body, lambda text: SECRET_MARK.sub(value, text))
        return replace(target, url=url, body=body)

    def hide(self, text: str) -> str:
        """For what a site says back, as in a next link that repeats the key."""
        for spelling, mark in self._spellings.items():
            text = text.replace(spelling, mark)
        return text

    def hide_in(self, body: bytes) -> bytes:
        for spelling, mark in self._spellings.items():
            body = body.replace(spelling.encode(), mark.encode())
        return body

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {
            spelling: secret_mark(name)
            for name, value in self.values.items()
            if len(value) >= _SHORTEST_HIDDEN
            for spelling in (
                value,
                quote(value, safe=""),
                quote_plus(value),
                json.dumps(value)[1:-1],
                escape(value),
            )
        }
