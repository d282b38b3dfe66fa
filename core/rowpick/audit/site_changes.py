"""How a run's table differs from those of the healthy runs before it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter

from sqlite_utils import Database

from rowpick.audit.followed_pages import FollowedPages, compare_followed
from rowpick.recipe.model import Recipe
from rowpick.store.history.profiles import ColumnProfile, Profile, profile_of, stored_profile
from rowpick.store.history.related_runs import current_names, related_runs, shared_places
from rowpick.store.problems import Problem
from rowpick.store.runs import Run, run_numbered

_FEWEST_TO_COMPARE = 8
_FEWEST_TO_AGREE = 3
_RUNS_LOOKED_BACK = 30


@dataclass(frozen=True)
class _RunPair:
    """Two runs' tables, as far as they come from the same start addresses."""

    old: Run
    new: Run
    before: Profile
    now: Profile
    followed: FollowedPages

    def alarm(self, change: str) -> Problem:
        return Problem(True, f"{change} since the run of {self.old.started_text}.", is_change=True)


def changes_in_shape(
    db: Database, run: Run, profile: Profile, healthy: Run | None
) -> list[Problem]:
    if healthy is None or not profile.read:
        return []
    last = _pair(db, healthy, run, profile)
    if not last.now.read:
        return []
    # Rows that dwindle never halve from one run to the next, so earlier runs count too.
    earlier = (_pair(db, each, run, profile) for each in _since_accepted(db, healthy))
    shrunk = last if _has_lost_rows(last) else next(filter(_has_lost_rows, earlier), None)
    changes = [last.alarm(each) for each in _column_changes(last)]
    if shrunk is not None:
        rows = f"The rows have gone from {shrunk.before.rows:,} to {shrunk.now.rows:,}"
        changes.insert(0, shrunk.alarm(rows))
    return changes


def _pair(db: Database, old: Run, new: Run, profile: Profile) -> _RunPair:
    followed = compare_followed(db, old, new)
    if old.starts == new.starts:
        return _RunPair(old, new, stored_profile(db, old), profile, followed)
    places = shared_places(db, old, new)
    before, now = profile_of(db, old, places), profile_of(db, new, places.values())
    return _RunPair(old, new, before, now, followed)


def _since_accepted(db: Database, healthy: Run) -> Iterator[Run]:
    """The healthy runs before it, back to one that the user made the standard."""
    related = related_runs(db, healthy.recipe, "is_healthy", healthy.id)
    run = healthy
    for number, _ in islice(related, _RUNS_LOOKED_BACK):
        if run.is_accepted:
            return
        yield (run := run_numbered(db, number))


def _has_lost_rows(pair: _RunPair) -> bool:
    before, now = pair.before, pair.now
    if not now.read or not before.rows:
        return False
    expected = before.rows * now.read / (now.read + now.failed)
    is_far_fewer = expected >= _FEWEST_TO_COMPARE and now.rows < expected / 2
    is_on_purpose = pair.followed.lacks_a_list or _limits(pair.old.recipe) != _limits(
        pair.new.recipe
    )
    return not now.rows or (is_far_fewer and not is_on_purpose)


def _limits(recipe: Recipe) -> object:
    """The keys by which the user asks for fewer rows on purpose."""
    crawl = recipe.crawl
    has_first_page_only = any(page.next is False for page in recipe.pages.values())
    of_crawl = crawl.max_pages, crawl.max_depth, crawl.max_per_depth
    return of_crawl, has_first_page_only, recipe.page_limits


def _column_changes(pair: _RunPair) -> Iterator[str]:
    old, new = pair.old.recipe, pair.new.recipe
    old_names = list(pair.before.columns)
    columns = {name.casefold(): column for name, column in pair.now.columns.items()}
    is_large = min(pair.before.rows, pair.now.rows) >= _FEWEST_TO_COMPARE
    for old_name, name in zip(old_names, current_names(old_names, old, new), strict=True):
        before, now = pair.before.columns[old_name], columns.get(name.casefold())
        has_gone = f'The column "{name}" has gone'
        # A header's or a label's column goes without leaving an empty one behind.
        is_sites_own = old_name not in (*old.columns, *new.columns)
        if _is_of_other_rows(before, now, pair):
            continue
        if is_sites_own and old.has_pairs and not _is_usual_label(before, pair):
            continue
        if now is None and is_sites_own and pair.now.rows and _takes_the_same(pair):
            yield f"{has_gone} from the table"
        if now is None or not before.filled:
            continue
        is_treated_alike = _treatment(old, old_name) == _treatment(new, name)
        if not now.filled:
            yield f"{has_gone} empty"
        elif is_large and before.filled >= 0.8 and now.filled < 0.5 * before.filled:
            yield f"{has_gone} from {before.filled:.0%} to {now.filled:.0%} filled"
        elif (kinds := _change_of_kind(before, now)) and is_treated_alike:
            yield f"{has_gone} from {kinds}"


def _is_of_other_rows(before: ColumnProfile, now: ColumnProfile | None, pair: _RunPair) -> bool:
    """A followed page is read only for wanted rows, which may be few, or others than last time."""
    old, new = pair.old.recipe, pair.new.recipe
    if not old.conditions and not new.conditions:
        return False
    if now is None and pair.followed.has_none_left:
        return True
    # A label that has gone would have been read as often as the rarest column that is left.
    read = [each.read for each in pair.now.columns.values()] or [0]
    now_read = min(read) if now is None else now.read
    was_whole = before.read == max(each.read for each in pair.before.columns.values())
    if was_whole and now_read == max(read) and now is not None:
        return False
    is_few = min(now_read, before.read) < _FEWEST_TO_COMPARE
    is_telling = pair.followed.shares_a_page or min(now_read, before.read) >= _FEWEST_TO_AGREE
    is_lost = is_telling and before.filled == 1 and not (now and now.filled)
    return old.conditions != new.conditions or (is_few and not is_lost)


def _is_usual_label(before: ColumnProfile, pair: _RunPair) -> bool:
    """Labels come and go with the items that have them, unless nearly every item had one."""
    rows = min(pair.before.rows, pair.now.rows)
    is_everywhere = before.filled == 1 and rows >= _FEWEST_TO_AGREE
    return is_everywhere or (before.filled >= 0.8 and rows >= _FEWEST_TO_COMPARE)


def _takes_the_same(pair: _RunPair) -> bool:
    """Whether a column that the site names should still be there.

    The user may have chosen other blocks. A block that has gone as a whole has its own alarm.
    """
    old, new = pair.old.recipe, pair.new.recipe
    if not old.has_pairs:
        return new.takes_every_column
    has_any = not pair.now.columns.keys() <= set(new.columns)
    return old.pair_sources == new.pair_sources and has_any


def _change_of_kind(before: ColumnProfile, now: ColumnProfile) -> str | None:
    if min(before.sampled, now.sampled) < 3:
        return None
    was, has = (max(each.kinds, key=each.kinds.__getitem__) for each in (before, now))
    return f"{was} to {has}" if before.kinds[was] >= 0.8 and now.kinds.get(was, 0) <= 0.2 else None


def _treatment(recipe: Recipe, column: str) -> object:
    """The keys by which the user changes a column's kind on purpose."""
    keys = attrgetter("type", "regex", "clean", "attr", "take", "many", "keep", "download", "info")
    fields = (*recipe.all_fields, *recipe.label_fields)
    return [
        (keys(field), field.join) for name, field in fields if name.casefold() == column.casefold()
    ]
