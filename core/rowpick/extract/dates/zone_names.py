"""The names of time zones in CLDR and the time zone database, and the offsets they stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rowpick.extract.characters import lower, plain
from rowpick.extract.flaws import UnconvertedError, unclear
from rowpick.locales import locale_of

Meaning = tuple[tuple[str, ...], str]
"""The zones that go by a name, and whether it is their standard, daylight or generic one."""


def agreed_offset(name: str, meanings: Iterable[Meaning], moment: datetime) -> timedelta:
    """Most of "Mountain Time" changes its clocks, though Phoenix does not."""
    offsets = set()
    for keys, kind in meanings:
        votes = Counter(
            _offset_at(zone, moment, kind) for zone in filter(None, map(zone_called, keys))
        )
        del votes[None]
        offset, count = max(votes.items(), key=lambda vote: vote[1], default=(None, 0))
        offsets.add(offset if 2 * count > votes.total() else None)
    if len(offsets) != 1 or (offset := offsets.pop()) is None:
        raise unknown_zone(name)
    return offset


def _offset_at(zone: ZoneInfo, moment: datetime, kind: str) -> timedelta | None:
    now = zone.utcoffset(moment)
    if kind == "generic":
        return now if now == zone.utcoffset(moment.replace(fold=1)) else None
    seasons = [datetime(moment.year, month, 15) for month in (1, 7)]
    if not any(zone.dst(each) for each in (moment, *seasons)):
        return now if kind == "standard" else None
    offsets = [zone.utcoffset(each) or timedelta() for each in (moment, *seasons)]
    return min(offsets) if kind == "standard" else max(offsets)


@cache
def zone_called(key: str) -> ZoneInfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(key)
    return None


@cache
def zone_names(tag: str | None, width: str) -> dict[str, set[Meaning]]:
    from babel.core import get_global

    if (locale := locale_of(tag)) is None:
        return {}
    members = defaultdict(list)
    for key, group in get_global("meta_zones").items():
        members[group].append(key)
    named = [(tuple(members[group]), forms) for group, forms in locale.meta_zones.items()]
    named += [((key,), forms) for key, forms in locale.time_zones.items()]
    names = defaultdict(set)
    for keys, forms in named:
        for kind, name in forms.get(width, {}).items() if keys else ():
            names[lower(plain(name))].add((keys, kind))
    return dict(names)


@cache
def region_words(tag: str | None) -> set[str]:
    return {max(each.split("%s"), key=len).strip() for each in _region_forms(tag)}


def _region_forms(tag: str | None) -> set[str]:
    locales = filter(None, (locale_of("en"), locale_of(tag)))
    forms = {lower(plain(each.zone_formats["region"])) for each in locales}
    # CLDR avoids French elision with "heure : Paris", which nobody else writes.
    return forms | {form.replace(" : ", " de ") for form in forms}


@cache
def place_names(tag: str | None) -> dict[str, set[Meaning]]:
    """Such as "London time" and "Japan time"."""
    from babel.core import get_global

    places: dict[str, set[Meaning]] = defaultdict(set)
    for locale in filter(None, (locale_of("en"), locale_of(tag))):
        for key, territory in get_global("zone_territories").items():
            city = locale.time_zones.get(key, {}).get("city", key.rpartition("/")[2])
            for place in (city.replace("_", " "), locale.territories.get(territory, city)):
                for form in _region_forms(tag):
                    places[form.replace("%s", lower(plain(place)))].add(((key,), "generic"))
    return dict(places)


@cache
def abbreviations(territory: str | None, year: int) -> dict[str, set[timedelta]]:
    """From the time zone database, for one country or, given an empty name, for all."""
    from babel.core import get_global

    offsets = defaultdict(set)
    for key, own in get_global("zone_territories").items():
        for month in (1, 7) if territory in (own, "") and zone_called(key) else ():
            moment = datetime(year, month, 15, tzinfo=zone_called(key))
            offsets[moment.tzname() or ""].add(moment.utcoffset() or timedelta())
    return dict(offsets)


def unknown_zone(name: str) -> UnconvertedError:
    return unclear(
        f'has a time zone, "{name}", that is not clear: replace it with one like "UTC+2"'
    )
