"""The rows that each list gave, against the total that the site states for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rowpick.audit.audited_pages import AuditedPage
from rowpick.extract.following.next_page import PagingEnd

_DRIFT = 0.02


@dataclass(slots=True)
class Tally:
    """Counts the rows of one list, which is one chain or several that lead into each other."""

    end: AuditedPage
    rows: int
    totals: set[int] = field(default_factory=set)
    skipped: int | None = None
    """The rows before the first page that was read, where the site numbers them."""
    is_limited: bool = False
    has_fallen: bool = False
    """Whether a later page stated a lower total than the first."""

    @property
    def stated(self) -> int:
        """A total may move while the list is read, and then the nearest counts."""
        return min(self.totals, key=lambda total: abs(total - self.rows))

    @property
    def is_short(self) -> bool:
        return not self.is_limited and self.rows + (self.skipped or 0) < min(self.totals)

    def absorb(self, other: "Tally") -> None:
        self.rows += other.rows
        self.totals |= other.totals
        self.is_limited |= other.is_limited
        known = (each for each in (self.skipped, other.skipped) if each is not None)
        self.skipped = min(known, default=None)


def tally_of(chain: Sequence[AuditedPage], rows: int) -> Tally:
    """What a page without rows says counts only if no page has any."""
    read = [page for page in chain if page.state == "done"]
    telling = [page for page in read if page.row_count] or read
    totals = {page.stated_total for page in telling if page.stated_total is not None}
    is_limited = chain[-1].state in ("waiting", "beyond") or chain[-1].paging_end == PagingEnd.LIMIT
    end = chain[-1]._replace(row_marks=None)
    has_fallen = bool(totals) and min(totals) < (telling[0].stated_total or 0)
    return Tally(end, rows, totals, chain[0].rows_before, is_limited, has_fallen)


def merge_chains(tallies: dict[int, Tally], leads_into: dict[int, int]) -> list[Tally]:
    """Adds up the chains that lead into each other, as the start addresses of one list do."""
    lasts: dict[int, int] = {}
    for chain in leads_into:
        passed: dict[int, None] = {}
        while chain in leads_into and chain not in passed and chain not in lasts:
            passed[chain], chain = None, leads_into[chain]
        lasts |= dict.fromkeys(passed, lasts.get(chain, chain))
    for chain, last in lasts.items():
        if chain != last and last in tallies:
            tallies[last].absorb(tallies.pop(chain))
    return list(tallies.values())


def merge_by_total(tallies: Iterable[Tally]) -> list[Tally]:
    """Without `next`, start addresses that state about the same total may be one list's pages."""
    lists, pool = [], None
    for each in sorted(tallies, key=lambda tally: min(tally.totals, default=0)):
        total = min(each.totals, default=0)
        if each.rows >= total or each.end.reached_by != "start":
            lists.append(each)
        elif pool is not None and total - min(pool.totals) <= _DRIFT * total + 1:
            pool.absorb(each)
        else:
            lists.append(pool := each)
    return lists
