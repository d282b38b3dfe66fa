"""Whether a column still holds what it held for the same items."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from enum import Enum, auto
from itertools import takewhile

from rowpick.document.nodes import Json
from rowpick.extract.cells.cleanup_and_types import as_text, converted
from rowpick.recipe.fields import Field
from rowpick.store.history.profiles import kind_of_value
from rowpick.web.addresses import is_web
from rowpick.web.item_addresses import lasting_address

MOST_THAT_REALLY_CHANGE = 1 / 3
"""The share of a column's values that may be `OTHER` by the site's own edits."""

_WORD = re.compile(r"-?\d+(?:[.,]\d+)*|[^\W\d_]+|[^\w\s.,:;|·•/()\[\]\"'‘’“”«»…–—#-]")
_AS_DATE = Field(select=".", type="date")
_LONGEST_LABEL = 3


class Likeness(Enum):
    EMPTY = auto()
    """There was no value, and there is none."""
    SAME = auto()
    REWORDED = auto()
    """It says the same with another label, or is the same date written otherwise."""
    REVISED = auto()
    """It has changed as such values do: another price, another of the column's few states."""
    OTHER = auto()
    """It has come, has gone, or is something else."""


def likenesses(old: Sequence[Json], new: Sequence[Json]) -> list[Likeness]:
    """Compares a column's values, which are given in the same order of items."""
    before, after = [words_of(each) for each in old], [words_of(each) for each in new]
    label, new_label = _label_length(before), _label_length(after)
    filled = list(filter(None, before))
    states = set(filled) if 2 * len(set(filled)) <= len(filled) else set()
    found = []
    for was, now, one, other in zip(old, new, before, after, strict=True):
        if one == other:
            found.append(Likeness.SAME if one else Likeness.EMPTY)
        elif not one or not other:
            found.append(Likeness.OTHER)
        elif isinstance(was, list) and isinstance(now, list):
            is_revised = len(was) == len(now) and all(map(_is_revised, was, now))
            found.append(Likeness.REVISED if is_revised else Likeness.OTHER)
        elif (label and one[label:] in (other, other[new_label:])) or _is_one_date(was, now):
            found.append(Likeness.REWORDED)
        else:
            is_revised = other in states or _is_revised(was, now)
            found.append(Likeness.REVISED if is_revised else Likeness.OTHER)
    return found


def words_of(value: Json) -> tuple[str, ...]:
    """What a value says, without the case, spacing, punctuation and order that a design gives."""
    if isinstance(value, list):
        return tuple(sorted(filter(None, (" ".join(words_of(each)) for each in value))))
    text = as_text(value).strip()
    if is_web(text) and " " not in text:
        return (lasting_address(text),)
    return tuple(_WORD.findall(text.casefold()) or text.split())


def form_of(value: Json) -> list[str]:
    """Its words, with 0 for each number."""
    return [re.sub(r"^-?\d.*", "0", word) for word in words_of(value)]


def _label_length(values: Sequence[tuple[str, ...]]) -> int:
    """How many words, such as "Posted by", all the values begin with."""
    distinct = set(filter(None, values))
    shared = takewhile(lambda words: len(set(words)) == 1, zip(*distinct, strict=False))
    length = len(list(takewhile(lambda words: words[0].isalpha(), shared)))
    return length if len(distinct) > 1 and length <= _LONGEST_LABEL else 0


def _is_revised(old: Json, new: Json) -> bool:
    kinds = {kind_of_value(old), kind_of_value(new)}
    if kinds in ({"addresses"}, {"dates"}, {"numbers"}):
        return True
    one, other = form_of(old), form_of(new)
    # "3 hours ago" becomes "1 day ago".
    is_age = len(one) == len(other) == 3 and one[::2] == other[::2] and one[0] == "0"
    return one == other or is_age


def _is_one_date(old: Json, new: Json) -> bool:
    if {kind_of_value(old), kind_of_value(new)} != {"dates"}:
        return False
    one, other = (converted(each, _AS_DATE, None, datetime.now(UTC), []) for each in (old, new))
    return one is not None and as_text(one)[:10] == as_text(other)[:10]
