"""Keeping out what a chain gave twice: whole pages at its end, and rows of a list that shifted."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import ne

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage
from rowpick.extract.evidence.row_identity import RowMark, unpacked_marks
from rowpick.extract.following.next_page import PagingEnd
from rowpick.store.runs import Run
from rowpick.store.table.withholding import refuse_page, withhold

_FEWEST_TO_BE_NO_CHANCE = 3
_FEWEST_TO_BE_ALL_DIFFERENT = 5


class Repeats:
    """Finds and withholds what one chain gave twice. The chain's pages are given in their order."""

    def __init__(self, db: Database, run: Run, chain: Sequence[AuditedPage]) -> None:
        self._db, self._run, self._chain = db, run, chain
        firsts: dict[str | None, AuditedPage] = {}
        self._originals: dict[int, AuditedPage] = {}
        self.fresh: list[AuditedPage] = []
        """The pages that brought new rows."""
        for page in chain:
            if page.state != "done" or not page.row_count:
                continue
            if page.fingerprint and firsts.setdefault(page.fingerprint, page) is not page:
                self._originals[page.id] = firsts[page.fingerprint]
            else:
                self.fresh.append(page)
        self.withheld = 0
        self.doubts: list[tuple[AuditedPage, str]] = []
        self.lookalikes: list[AuditedPage] = []
        """The page of each row that equals an earlier page's, and may do so by right."""

    def settle(self, approved: set[str]) -> None:
        last_fresh = self.fresh[-1].hop if self.fresh else -1
        for page in self._chain:
            if page.id not in self._originals:
                continue
            if page.hop > last_fresh:
                self._settle_last(page)
            elif self._is_copy(page) and page.key not in approved:
                problem = "The page repeats an earlier one, in the place of its own rows."
                refuse_page(self._db, self._run, page.id, problem)
                self.withheld += page.row_count or 0
        if len(self.fresh) > 1:
            for page, positions in self._doubles():
                withhold(self._db, self._run, page.id, "double", positions)
                self.withheld += len(positions)

    def _is_copy(self, page: AuditedPage) -> bool:
        """A few values may be equal by chance, and so may the lists of two days."""
        is_long = (page.row_count or 0) >= _FEWEST_TO_BE_NO_CHANCE
        original = self._originals[page.id]
        return (is_long and page.label == original.label) or _is_redirected(page, original)

    def _settle_last(self, page: AuditedPage) -> None:
        """Judges a repeat with nothing new behind it, as a site gives when asked past its end."""
        end = self._chain[-1]
        has_own_label = page.label != self._originals[page.id].label
        has_items = any(mark.is_identified for mark in unpacked_marks(page.row_marks))
        has_stalled = end.paging_end in (PagingEnd.REPEATS, PagingEnd.NO_ROWS)
        is_own = has_own_label or page.row_count == 1
        is_own = is_own and not has_items and not _is_redirected(page, self._originals[page.id])
        if is_own and not has_stalled:
            return
        withhold(self._db, self._run, page.id, "repeat")
        self.withheld += page.row_count or 0
        page_type = self._run.recipe.pages[page.page_type]
        is_moving = page is end and end.label != self._chain[-2].label and end.next_page is None
        if is_moving and not page_type.is_list and not page_type.step:
            problem = (
                "Paging was given up here, after many pages in a row had repeated earlier values. "
                "Those pages are left out, and there may be more."
            )
            self.doubts.append((page, problem))

    def _doubles(self) -> Iterator[tuple[AuditedPage, set[int]]]:
        """Finds items that were read before, and a page's last rows row the top of the next."""
        seen: set[bytes] = set()
        unlinked: dict[bytes, int] = {}
        has_equal_rows = False
        marked = ((page, unpacked_marks(page.row_marks)) for page in self.fresh)
        for (_, before), (page, marks) in pairwise(marked):
            seen.update(mark.whole for mark in before if mark.is_identified)
            doubles = {place for place, mark in enumerate(marks) if mark.whole in seen}
            shifted = _overlap(before, marks)
            if len(shifted) > 1 or any(marks[place].is_identified for place in shifted):
                doubles.update(shifted)
            elif shifted and min(len(before), len(marks)) >= _FEWEST_TO_BE_ALL_DIFFERENT:
                self._doubt_shift(page, before[-1], marks[shifted[0]])
            if doubles:
                yield page, doubles
            unlinked |= {mark.whole: place for place, mark in enumerate(before)}
            has_equal_rows |= any(len(set(each)) < len(each) for each in (before, marks))
            for place, mark in enumerate(marks):
                if place not in doubles and unlinked.get(mark.whole, place) != place:
                    self.lookalikes.append(page)
        if has_equal_rows:
            self.lookalikes.clear()

    def _doubt_shift(self, page: AuditedPage, last: RowMark, first: RowMark) -> None:
        totals = {each.stated_total for each in self.fresh}
        is_as_stated = totals == {sum(each.row_count or 0 for each in self.fresh)}
        if last.whole == first.whole and not is_as_stated:
            problem = (
                "The page begins with the last row of the one before. The list may have shifted "
                "while it was read, and then that row is in the table twice."
            )
            self.doubts.append((page, problem))


def _is_redirected(page: AuditedPage, original: AuditedPage) -> bool:
    return page.final_url == original.final_url and page.url != original.url


def _overlap(before: list[RowMark], marks: list[RowMark]) -> range:
    """The rows at the top, below any pinned ones, that ended the page before.

    Where rows repeat within a page too, an equal one proves nothing.
    """
    old, new = ([mark.item for mark in each] for each in (before, marks))
    if len(set(old)) < len(old) or len(set(new)) < len(new):
        return range(0)
    differs = list(map(ne, old, new))
    pinned = differs.index(True) if True in differs else len(new)
    if pinned >= len(new) or new[pinned] not in old:
        return range(0)
    ending = old[old.index(new[pinned]) :]
    is_overlap = new[pinned : pinned + len(ending)] == ending
    return range(pinned, pinned + len(ending)) if is_overlap else range(0)
