"""A recipe's start entries as the requests that they stand for, made only when asked for."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import quote, unquote

from rowpick.errors import WrongInput
from rowpick.recipe.model import PageType, Recipe, Start
from rowpick.recipe.placeholders import PLACEHOLDER, SECRET, Range, range_of, secret_mark
from rowpick.recipe.settings import HttpSettings
from rowpick.recipe.steps import texts_of
from rowpick.web.addresses import origin_of, web_address, without_anchor, without_fragment
from rowpick.web.target import Target, map_texts, texts_in

MAX_ORIGINS = 1_000_000

_ENCODED_SECRET_MARK = re.compile(r"%E2%80%B9secret:[\w-]+%E2%80%BA")
_BEFORE_PATH = re.compile(r"(\{[^{}]+\}(?!:))?[^/?]*(//[^/?]*)?")


@dataclass(frozen=True)
class StartRequest:
    """One request that a run begins with, once the braces of its start entry are filled in."""

    target: Target
    page_type: str
    inputs: Mapping[str, str] = field(default_factory=dict)
    """The value of each input that it names, and of each range in `http` and in steps."""


class Expansion:
    """Makes the requests of one start entry. The leftmost braces change slowest, as in a shell."""

    def __init__(self, recipe: Recipe, entry: str | Start) -> None:
        self._entry = None if isinstance(entry, str) else entry
        self.page_type = (self._entry and self._entry.page) or recipe.first_page
        page = recipe.pages.get(self.page_type)
        self._trimmed = without_anchor if page and page.uses_browser else without_fragment
        self._url = self._trimmed(address_in(entry)).strip()
        self._body = self._entry and self._entry.body
        # A range of the entry goes by its number, since two that are spelt alike are still two.
        self._choices: dict[str | int, Range | tuple[str, ...]] = {}
        for number, name in enumerate(_placeholders([self._url, *texts_in(self._body)])):
            if values := recipe.inputs.get(name) or range_of(name):
                self._choices[name if name in recipe.inputs else number] = values
        for name in varying_in(recipe, recipe.reached_from(self.page_type)):
            self._choices[name] = recipe.inputs.get(name) or range_of(name) or ()
        whole = math.prod(map(len, self._choices.values()))
        ranges = [name for name in self._choices if isinstance(name, int)]
        self.is_series = bool(ranges) and page is not None and not page.is_paged
        """Whether its last range stands in for a chain of next pages."""
        if page and self.is_series and isinstance(series := self._choices[ranges[-1]], Range):
            self._choices[ranges[-1]] = Range(series.numbers[: page.max_pages], series.spell)
        self.count = math.prod(map(len, self._choices.values()))
        self.beyond_limit = whole - self.count

    def __iter__(self) -> Iterator[StartRequest]:
        return map(self.request, range(self.count))

    def request(self, index: int) -> StartRequest:
        chosen: dict[str | int, str] = {}
        for name, values in reversed(self._choices.items()):
            index, place = divmod(index, len(values))
            chosen[name] = values[place]
        number = -1

        def fill(encode: Callable[[re.Match[str], str], str], found: re.Match[str]) -> str:
            nonlocal number
            number += 1
            if secret := SECRET.fullmatch(found[0]):
                return secret_mark(secret[1])
            value = chosen.get(number, chosen.get(found[1]))
            return found[0] if value is None else encode(found, value)

        url = self._url
        if not is_saved_file(url):
            url = web_address(PLACEHOLDER.sub(partial(fill, _in_address), url))
            url = self._trimmed(_ENCODED_SECRET_MARK.sub(lambda mark: unquote(mark[0]), url))
        body = map_texts(self._body, partial(PLACEHOLDER.sub, partial(fill, lambda _, text: text)))
        is_json = self._entry is not None and self._entry.json_ is not None
        inputs = {name: value for name, value in chosen.items() if isinstance(name, str)}
        return StartRequest(Target(url, body, is_json), self.page_type, inputs)


def address_in(entry: str | Start) -> str:
    """A start entry's address as it is written, braces and all."""
    return entry if isinstance(entry, str) else entry.url


def start_requests(recipe: Recipe) -> Iterator[StartRequest]:
    for entry in recipe.start:
        yield from Expansion(recipe, entry)


def spread_of_starts(recipe: Recipe, most: int) -> Iterator[StartRequest]:
    """Takes at most so many of the start requests, evenly from first to last."""
    stride, skipped = -(-count_starts(recipe) // most), 0
    for entry in recipe.start:
        expansion = Expansion(recipe, entry)
        yield from map(expansion.request, range(skipped, expansion.count, stride))
        skipped = (skipped - expansion.count) % stride


def first_start(recipe: Recipe) -> StartRequest:
    return next(start_requests(recipe))


def count_starts(recipe: Recipe) -> int:
    return sum(Expansion(recipe, entry).count for entry in recipe.start)


def series_of(recipe: Recipe, page_type: str) -> list[Expansion]:
    """The start entries whose range of addresses the page type's `max_pages` applies to."""
    expansions = (Expansion(recipe, entry) for entry in recipe.start if "{" in str(entry))
    return [each for each in expansions if each.is_series and each.page_type == page_type]


def count_beyond_limit(recipe: Recipe, page_type: str) -> int:
    is_limited = recipe.pages[page_type].max_pages is not None
    return sum(each.beyond_limit for each in series_of(recipe, page_type)) if is_limited else 0


def varying_in(recipe: Recipe, page_types: Iterable[str]) -> list[str]:
    """The inputs and ranges that `http` and these page types' steps name."""
    steps = (step for name in sorted(page_types) for step in recipe.pages[name].steps)
    names = dict.fromkeys(_placeholders([*recipe.http.texts, *texts_of(steps)]))
    return [name for name in names if name in recipe.inputs or range_of(name)]


def origins_of(recipe: Recipe, entry: str | Start) -> set[str]:
    """Where a start entry's requests go. Only the braces before its path are expanded."""
    address = address_in(entry)
    if is_saved_file(address):
        return set()
    if "{" not in address:
        return {origin_of(web_address(address))}
    before_path = _BEFORE_PATH.match(address.strip())
    assert before_path is not None
    plain = recipe.changed(http=HttpSettings(), pages={"page": PageType()})
    sites = Expansion(plain, before_path[0])
    if sites.count > MAX_ORIGINS:
        raise WrongInput(f'"{address}" stands for over {MAX_ORIGINS:,} sites.')
    return {origin_of(request.target.url) for request in sites}


def start_origins(recipe: Recipe) -> set[str]:
    return {origin for entry in recipe.start for origin in origins_of(recipe, entry)}


def is_saved_file(address: str) -> bool:
    """Whether it names a local file, which a command's arguments may do and a recipe may not."""
    return address.startswith("file:")


def _placeholders(texts: list[str]) -> list[str]:
    return [name for text in texts for name in PLACEHOLDER.findall(text)]


def _in_address(found: re.Match[str], value: str) -> str:
    is_whole_address = found.start() == 0
    return value if is_whole_address else quote(value, safe="")
