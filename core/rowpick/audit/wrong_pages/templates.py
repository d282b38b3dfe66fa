"""What the pages of one type have in common, and whether a page has it too."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from rowpick.extract.evidence.features import Features
from rowpick.extract.evidence.page_make import Make

_USUAL = 0.7
"""The share of a template's pages that have a feature of it."""
_ALIKE = 0.6
_COMMON = 0.6
"""The share of a type's pages that follow its template, where it has one."""
# How much of what stands around the cells a page must have: with none in its usual place, with all.
_BARS = 0.7, 0.3
_FEWEST_FEATURES = 3
_ANCHORS_TRIED = 25
_BUILD = ("parts", "content", "near", "in_tiles", "holder", "frame")
_NAMES = ("heading", "heading_place", "title")


class Sample(NamedTuple):
    """A sample stands for all the pages of one make."""

    make: Make
    pages: int = 1
    variety: int = 1
    """How many of them differ in their values. A notice says the same at every address."""


class Fit(Enum):
    FITS = auto()
    OTHER_LAYOUT = auto()
    """It is built differently, but is as full as a real page, and its selectors match."""
    MISFIT = auto()


@dataclass(frozen=True)
class Template:
    """A template is what the real pages of a type have in common. It judges the other pages."""

    usual: Make
    """What most of its pages have."""
    known: Features
    """What any of them has."""
    variety: int
    is_common: bool
    """Whether the type's pages follow it so well that a different one is suspect."""

    def judge(self, sample: Sample) -> Fit:
        make, usual = sample.make, self.usual
        if make.format != usual.format:
            return Fit.MISFIT
        if not self.differs(make):
            return Fit.FITS
        is_bare, has_lost = self.is_bare(make), not usual.matched <= make.matched
        is_repeated = sample.pages > sample.variety == 1
        if self.variety < 2:
            # One page says little about what is usual.
            return Fit.MISFIT if is_bare and (has_lost or is_repeated) else Fit.OTHER_LAYOUT
        found = len(usual.matched & make.matched - (make.in_tiles - usual.in_tiles))
        has_most = found >= 2 and 2 * found > len(usual.matched)
        has_company = found > 0 and sample.variety > (self.variety if has_lost else 1)
        is_real = (has_most or has_company) and not is_bare and not is_repeated
        is_something_else = usual.repeats_its_link and not make.repeats_its_link
        return Fit.OTHER_LAYOUT if is_real and not is_something_else else Fit.MISFIT

    def differs(self, make: Make) -> bool:
        """The more of its cells stand in their usual place, the more else a page may lack."""
        usual = self.usual
        in_place = min(len(make.settings & usual.settings) / max(len(usual.matched), 1), 1)
        is_headed_alike = bool(usual.heading_place) and usual.heading_place <= make.heading_place
        if make.says_error and not usual.matched <= make.matched:
            return True
        if (in_place or is_headed_alike) and make.repeats_its_link:
            return False
        is_the_list = in_place == 1 and make.holds_list_like(usual) and make.frame >= usual.frame
        if is_the_list and make.format == "html" and not names_itself_otherwise(make, usual):
            return False
        is_smaller_record = make.format == "json" and make.matched and make.parts <= self.known
        if is_smaller_record or (is_headed_alike and make.is_article):
            return False
        is_foreign = 2 * len(make.parts - self.known) >= len(make.parts)
        # Where a page is nothing but its cell, one that lacks the value has nothing else to show.
        has_a_build = usual.format != "html" or len(usual.parts) >= _FEWEST_FEATURES
        if usual.matched and not make.matched and is_foreign and has_a_build:
            return True
        in_place = in_place or is_headed_alike / 2
        if self._lacks_neighbours(make, in_place):
            return True
        bar = _BARS[0] - in_place * (_BARS[0] - _BARS[1])
        if len(usual.matched) > 1 and usual.matched <= make.matched:
            bar = min(bar, 0.5)
        return _lacks(usual.content, make, bar) or _lacks(usual.parts, make, bar - 0.1)

    def difference(self, make: Make) -> str:
        """Says in words, for the log, how much of the template a page has."""
        usual = self.usual
        shares = {
            "usual selectors": (usual.matched, make.matched),
            "parts beside the cells": (usual.near, make.parts),
            "around them": (usual.content, make.parts),
            "in all": (usual.parts, make.parts),
        }
        said = (f"{len(want & got)} of {len(want)} {name}" for name, (want, got) in shares.items())
        return f"has {', '.join(said)}"

    def _lacks_neighbours(self, make: Make, in_place: float) -> bool:
        near = self.usual.near
        lost = len(near - make.parts)
        if not in_place:
            has_lost_cells = bool(self.usual.heading_place and self.usual.matched - make.matched)
            return 2 * lost >= len(near) and (bool(lost) or has_lost_cells)
        has_all_its_cells = in_place == 1 and len(self.usual.matched) > 1
        gained = len(make.near - self.known)
        is_emptied = lost >= 2 and lost > 2 * gained and 3 * lost >= 2 * len(near)
        return is_emptied and not has_all_its_cells

    def is_bare(self, make: Make) -> bool:
        """Whether it brings far less of its own than it lacks, as a notice does."""
        return 2 * len(make.parts - self.known) < len(self.usual.parts - make.parts)


def template_of(samples: Sequence[Sample], selectors: Features) -> Template | None:
    """Learns from the pages where most selectors match, even if notices outnumber them."""

    def merit(family: list[Sample]) -> tuple[bool, float, int]:
        matched = sum(len(each.make.matched & selectors) * each.variety for each in family)
        return _variety(family) > 1, round(matched / _variety(family)), _variety(family)

    if not samples:
        return None
    likely = sorted(samples, key=lambda each: (len(each.make.matched), each.variety), reverse=True)
    anchors = likely[:_ANCHORS_TRIED] + sorted(samples, key=lambda each: -each.variety)[:3]
    family = max((_family_of(anchor.make, samples) for anchor in anchors), key=merit)
    usual = Make(
        family[0].make.format,
        **{name: _shared(family, name, _USUAL) for name in _BUILD + _NAMES},  # type: ignore[arg-type]
        matched=_shared(family, "matched", _USUAL) & selectors,
        settings=_shared(family, "settings", 1 - _USUAL),
        repeats_its_link=all(each.make.repeats_its_link for each in family),
    )
    known = frozenset().union(*(each.make.parts for each in family))
    template = Template(usual, known, _variety(family), is_common=True)
    others = [each for each in samples if template.differs(each.make)]
    is_most = _variety(others) <= (1 - _COMMON) * _variety(samples)
    is_one_kind = all(overlap(others[0].make.parts, each.make.parts) >= _ALIKE for each in others)
    return Template(usual, known, template.variety, is_most or is_one_kind)


def overlap(one: Features, other: Features) -> float:
    return len(one & other) / len(one | other) if one or other else 1


def names_itself_otherwise(make: Make, other: Make) -> bool:
    """Whether its heading is mostly words that the other's heading and title lack."""
    return 2 * len(make.heading & (other.heading | other.title)) < len(make.heading)


def _family_of(anchor: Make, samples: Iterable[Sample]) -> list[Sample]:
    """The pages that have its content, and whose content it has."""

    def is_alike(make: Make) -> bool:
        has_its_place = bool(make.settings & anchor.settings) or not anchor.settings
        is_mutual = _has_content_of(make, anchor) and _has_content_of(anchor, make)
        return make.format == anchor.format and has_its_place and is_mutual

    return [each for each in samples if each.make is anchor or is_alike(each.make)]


def _has_content_of(make: Make, other: Make) -> bool:
    """A page with hardly any is known by its other parts."""
    wanted = other.content if len(other.content) >= _FEWEST_FEATURES else other.parts
    has_its_neighbours = not other.near or bool(other.near & make.parts)
    return has_its_neighbours and len(wanted & make.parts) >= _ALIKE * len(wanted)


def _shared(family: list[Sample], name: str, share: float) -> Features:
    counts: Counter[int] = Counter()
    for each in family:
        counts.update(dict.fromkeys(getattr(each.make, name), each.variety))
    fewest = share * _variety(family)
    return frozenset(feature for feature, count in counts.items() if count >= fewest)


def _variety(samples: Iterable[Sample]) -> int:
    return sum(each.variety for each in samples)


def _lacks(wanted: Features, make: Make, bar: float) -> bool:
    lost = len(wanted - make.parts)
    return lost >= _FEWEST_FEATURES and lost > (1 - bar) * len(wanted)
