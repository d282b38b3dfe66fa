"""Whether each chain of pages has ended because its list has."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from sqlite_utils import Database

from rowpick.audit.approvals import approved_keys
from rowpick.audit.audited_pages import IN_CHAINS, AuditedPage, page_numbered, pages_where
from rowpick.audit.completeness.choices import check_choices, lists_in, merge_shared_totals
from rowpick.audit.completeness.last_page import LastPage, way_on
from rowpick.audit.completeness.repeats import Repeats
from rowpick.audit.completeness.skipped_pages import Jump, jumps_in, skipped_address
from rowpick.audit.completeness.totals import Tally, merge_by_total, merge_chains, tally_of
from rowpick.extract.following.next_page import PagingEnd
from rowpick.extract.harvest import encode_json
from rowpick.language.wording import counted
from rowpick.recipe.model import PageType
from rowpick.recipe.starts import count_beyond_limit
from rowpick.store.page_makes import MakeStore
from rowpick.store.problems import Doubt, Problem
from rowpick.store.runs import Run
from rowpick.store.table.withholding import refuse_page

# A page that is not a list's last is as full as its pages get, so the fullest are looked at.
_FULLEST_LOOKED_AT = 12
_GAP = "The page gave no rows of its own, though the list goes on behind it."
_REJECTED = "The site rejects this page, though the one before was full, so there may be more."
_LOOKALIKES = (
    "An earlier page of the list had {} already, without a link to tell them apart. If the list "
    "changed its order while it was read, these are doubles."
)


def check_endings(db: Database, run: Run) -> list[Problem]:
    """Finds the lists that end early. It also withholds repeated rows, and notes stated totals."""
    problems: list[Problem] = []
    tally = None
    for name, page in run.recipe.pages.items():
        if page.is_list or page.next:
            check = _EndingsCheck(db, run, name)
            problems += check.problems()
            tally = check.tally or tally
        if page.choice_names:
            problems += check_choices(db, run, name)
    db.table("runs").update(run.id, {"tally": tally and encode_json(tally)})
    return problems


class _EndingsCheck:
    """Checks the chains of one page type."""

    def __init__(self, db: Database, run: Run, name: str) -> None:
        self._db, self._run, self._name = db, run, name
        self._approved_pages = approved_keys(db, of_endings=False)
        self._approved_endings = approved_keys(db, of_endings=True)
        self._page: PageType = run.recipe.pages[name]
        # A grid states its total without being asked.
        stating = "run = ? and page_type = ? and stated_total is not null"
        has_grid = db.table("pages").count_where(stating, [run.id, name]) > 0
        self._has_totals = self._page.total is not None or has_grid
        is_cut = self._page.max_pages == 1 or count_beyond_limit(run.recipe, name) > 0
        self._wants_no_more = self._page.next is False or (is_cut and not self._page.is_paged)
        self._doubts: dict[int, tuple[AuditedPage, str]] = {}
        self._page_sizes: set[int] = set()
        self._notes: list[Problem] = []
        self._jumps: list[Jump] = []
        self.tally: tuple[str, int, int] | None = None

    def problems(self) -> Iterator[Problem]:
        tallies: dict[int, Tally] = {}
        leads_into: dict[int, int] = {}
        lasts: list[LastPage] = []
        for number, pages in self._lists():
            tally, last = self._settle(pages)
            lasts += [last] if last else []
            if self._has_totals:
                tallies[number] = tally
                onward = page_numbered(self._db, tally.end.next_page or tally.end.same_as)
                if onward is not None and onward.first_of_chain != number:
                    leads_into[number] = onward.first_of_chain
        lists = (
            merge_chains(tallies, leads_into)
            if self._page.is_paged
            else merge_by_total(tallies.values())
        )
        if self._page.choice_names:
            lists = merge_shared_totals(lists)
        yield from self._check_totals(lists)
        yield from self._check_last_pages(lasts)
        self._check_jumps()
        yield from self._notes
        for page, message in self._doubts.values():
            if page.key not in self._approved_endings:
                yield self._problem(page, message, is_alarm=True)

    def _lists(self) -> Iterator[tuple[int, list[AuditedPage]]]:
        for number, chain in groupby(self._pages(), key=lambda page: page.first_of_chain):
            if self._page.choice_names:
                yield from ((pages[0].id, pages) for pages in lists_in(chain))
            else:
                yield number, list(chain)

    def _pages(self) -> Iterator[AuditedPage]:
        order = "order by coalesce(chain, id), hop, id"
        if not self._page.is_paged and not self._has_totals:
            # A page that gave the same rows as another is no further evidence.
            order = (
                "group by coalesce(fingerprint, id) "
                f"order by row_count desc, min(id) limit {_FULLEST_LOOKED_AT}"
            )
        pages = pages_where(self._db, f"{IN_CHAINS} {order}", self._run.id, self._name)
        if self._page.has_columns:
            return pages
        # A page that is read only for its links counts as one row.
        return (page._replace(row_count=page.make and 1) for page in pages)

    def _settle(self, chain: list[AuditedPage]) -> tuple[Tally, LastPage | None]:
        """Counts a chain's rows, and gives its last page unless the run never came to that."""
        for gap in self._gaps(chain):
            if gap.state != "failed" and gap.key not in self._approved_pages:
                refuse_page(self._db, self._run, gap.id, _GAP)
        if len(self._jumps) < _FULLEST_LOOKED_AT:
            self._jumps += jumps_in(chain)
        repeats = Repeats(self._db, self._run, chain)
        repeats.settle(self._approved_pages)
        self._doubts |= {page.id: (page, message) for page, message in repeats.doubts}
        if repeats.lookalikes and not repeats.doubts:
            message = _LOOKALIKES.format(counted(len(repeats.lookalikes), "row"))
            self._notes.append(Problem(False, message, repeats.lookalikes[0].url))
        rows = sum(page.row_count or 0 for page in chain if page.state == "done") - repeats.withheld
        self._page_sizes.update(page.row_count or 0 for page in repeats.fresh[:-1])
        tally = tally_of(chain, rows)
        if chain[-1].paging_end == PagingEnd.REJECTED and not _shows_its_end(repeats.fresh, tally):
            self._doubts[chain[-1].id] = chain[-1], _REJECTED
        is_open = chain[-1].state in ("waiting", "failed") or not repeats.fresh
        return tally, None if is_open or tally.is_limited else LastPage.of(chain, repeats.fresh)

    def _gaps(self, chain: Sequence[AuditedPage]) -> Iterator[AuditedPage]:
        """The pages without a list or a next link, though the list goes on behind them."""
        for before, page in pairwise(chain):
            if page.reached_by == "guess" and page.state == "done" and before.id == page.parent:
                yield before
        filled = [page for page in chain if page.row_count and page.make]
        sizes = {page.row_count or 0 for page in filled[:-1]}
        # Counting goes on whatever a page shows. Pages of one size have no empty one between.
        if self._page.step and len(sizes) == 1 and min(sizes) > 1:
            make_of = MakeStore(self._db).get
            usual = make_of(filled[0].make)
            for page in chain:
                is_empty = page.hop < filled[-1].hop and not page.row_count
                if is_empty and page.make and not make_of(page.make).holds_list_like(usual):
                    yield page

    def _check_totals(self, lists: list[Tally]) -> Iterator[Problem]:
        silent = [each for each in lists if each.rows and not each.totals]
        stating = [each for each in lists if each.totals]
        is_one_unread = any(each.end.state == "failed" and not each.totals for each in lists)
        is_asked = self._page.total is not None
        if is_asked and stating and not silent and not is_one_unread:
            rows, stated = sum(each.rows for each in stating), sum(each.stated for each in stating)
            self.tally = self._name, rows, stated
        elif silent and not stating:
            message = 'The page states no total at "total", so its rows could not be checked.'
            yield Problem(False, message, silent[0].end.url)
        # Where start addresses are the pages of one list, a limit may have left some unread.
        if self._wants_no_more or (not self._page.is_paged and self._has_unread_starts()):
            return
        for each in stating:
            if each.is_short:
                read = counted(each.rows, "row")
                message = f"The list ends after {read}, but the site says it has {each.stated:,}."
                self._doubts[each.end.id] = each.end, message
            elif each.has_fallen and is_asked:
                message = (
                    f"The site's total fell from {max(each.totals):,} to {min(each.totals):,} "
                    "while the list was read. A row that moved up a page may be missing."
                )
                yield Problem(False, message, each.end.url)

    def _has_unread_starts(self) -> bool:
        unread = "run = ? and page_type = ? and reached_by = 'start' and state = 'waiting'"
        waiting = self._db.table("pages").count_where(unread, [self._run.id, self._name])
        return self._run.is_trial or waiting > 0

    def _check_last_pages(self, lasts: list[LastPage]) -> Iterator[Problem]:
        if self._wants_no_more:
            return
        lasts.sort(key=lambda last: -last.rows)
        for place, last in enumerate(lasts):
            if not self._may_go_on(last, place) or last.end.key in self._approved_endings:
                continue
            if last.end.id in self._doubts or (sign := way_on(self._db, self._run, last)) is None:
                continue
            if self._page.is_paged:
                message = f"Paging ends here, since {last.reason}, but the site shows {sign}."
                self._doubts[last.end.id] = last.end, message
            else:
                message = (
                    f'The list goes on: the page shows {sign}. Set "next" to read on, or '
                    '"next = false" if only the first page is wanted.'
                )
                yield self._problem(last.end, message, is_alarm=False)

    def _check_jumps(self) -> None:
        for jump in self._jumps:
            if url := skipped_address(self._db, self._run, jump):
                message = f'"next" leads from here to {jump.after.url}, and so skips {url}.'
                self._doubts.setdefault(jump.before.id, (jump.before, message))

    def _may_go_on(self, last: LastPage, place: int) -> bool:
        """A page with fewer rows than all those that had a next one is the last."""
        if last.end.paging_end == PagingEnd.ALREADY_READ and last.end.hop == 0:
            return False
        is_full = bool(self._page_sizes) and last.rows >= min(self._page_sizes)
        return place < _FULLEST_LOOKED_AT or is_full

    def _problem(self, page: AuditedPage, message: str, *, is_alarm: bool) -> Problem:
        kind: Doubt = "cut" if self._page.is_paged else "unpaged"
        return Problem(is_alarm, message, page.url, doubt=kind, page=page.id)


def _shows_its_end(pages: Sequence[AuditedPage], tally: Tally) -> bool:
    """Whether the list is seen to end. A site also rejects pages past the most that it shows."""
    sizes = [page.row_count or 0 for page in pages]
    return bool(tally.totals) or len(sizes) < 2 or sizes[-1] < max(sizes)
