"""The names of time zones in CLDR and the time zone database, and the offsets they stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rowpick.extract.cells.flaws import UnconvertedError, unclear
from rowpick.extract.characters import folded
from rowpick.language.locales import english_and, locale_of

Meaning = tuple[tuple[str, ...], str]
"""The zones that go by a name, and whether it is their standard, daylight or generic one."""


def agreed_offset(name: str, meanings: Iterable[Meaning], moment: datetime) -> timedelta:
    """Most of "Mountain Time" changes its clocks, though Phoenix does not."""
    offsets = set()
    for keys, kind in meanings:
        zones = filter(None, map(zone_called, keys))
        votes = Counter(_offset_at(zone, moment, kind) for zone in zones)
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
def names_in(tag: str | None, width: str) -> dict[str, set[Meaning]]:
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
        for kind, name in forms.get(width, {}).items():
            if keys:
                names[folded(name)].add((keys, kind))
    return dict(names)


@cache
def region_words(tag: str | None) -> set[str]:
    return {max(each.split("%s"), key=len).strip() for each in _region_forms(tag)}


def _region_forms(tag: str | None) -> set[str]:
    forms = {folded(each.zone_formats["region"]) for each in english_and(tag)}
    # CLDR avoids French elision with "heure : Paris", which nobody else writes.
    return forms | {form.replace(" : ", " de ") for form in forms}


@cache
def place_names(tag: str | None) -> dict[str, set[Meaning]]:
    """The names of zones that go by a place, such as "London time" and "Japan time"."""
    from babel.core import get_global

    places: dict[str, set[Meaning]] = defaultdict(set)
    for locale in english_and(tag):
        for key, territory in get_global("zone_territories").items():
            city = locale.time_zones.get(key, {}).get("city", key.rpartition("/")[2])
            for place in (city.replace("_", " "), locale.territories.get(territory, city)):
                for form in _region_forms(tag):
                    places[form.replace("%s", folded(place))].add(((key,), "generic"))
    return dict(places)


@cache
def abbreviations(territory: str | None, year: int) -> dict[str, set[timedelta]]:
    """The time zone database's abbreviations for one country or, given an empty name, for all."""
    from babel.core import get_global

    offsets = defaultdict(set)
    for key, own in get_global("zone_territories").items():
        if territory in (own, "") and (zone := zone_called(key)):
            for moment in (datetime(year, 1, 15, tzinfo=zone), datetime(year, 7, 15, tzinfo=zone)):
                offsets[moment.tzname() or ""].add(moment.utcoffset() or timedelta())
    return dict(offsets)


def unknown_zone(name: str) -> UnconvertedError:
    advice = 'replace it with one like "UTC+2"'
    return unclear(f'has a time zone, "{name}", that is not clear: {advice}')
