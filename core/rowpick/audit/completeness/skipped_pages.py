"""Whether a chain has jumped over pages, as by an arrow that leads to the next block of them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage
from rowpick.audit.completeness.last_page import has_address
from rowpick.errors import RowpickError
from rowpick.store.runs import Run
from rowpick.store.saved_pages import saved_document
from rowpick.web.addresses import page_key

_NUMBER = re.compile(r"(\d{1,18})")
_JUMPS_LOOKED_AT = 3


class Jump:
    """Two pages that follow one another in a chain, and the numbers between their addresses."""

    def __init__(self, before: AuditedPage, after: AuditedPage) -> None:
        self.before, self.after = before, after
        old, self._parts = (_NUMBER.split(page_key(each.url)) for each in (before, after))
        self._first = old if old[::2] == self._parts[::2] else None

    @property
    def length(self) -> int:
        """How far the address counts on. A first page often has no number, and then counts as 1."""
        if self._first is None:
            known = _NUMBER.findall(self.before.url)
            return max((int(n) - 1 for n in self._parts[1::2] if n not in known), default=0)
        pairs = zip(self._first[1::2], self._parts[1::2], strict=True)
        steps = [int(new) - int(old) for old, new in pairs if old != new]
        return steps[0] if len(steps) == 1 else 0

    def passes(self, url: str) -> bool:
        parts = _NUMBER.split(page_key(url))
        if parts[::2] != self._parts[::2]:
            return False
        pairs = zip(parts[1::2], self._parts[1::2], strict=True)
        behind = [int(reached) - int(own) for own, reached in pairs if own != reached]
        return len(behind) == 1 and 0 < behind[0] < self.length


def jumps_in(chain: Sequence[AuditedPage]) -> list[Jump]:
    """Gives a chain's first jump of each length. Addresses that count rows jump on every page."""
    jumps: dict[int, Jump] = {}
    for before, after in pairwise(chain):
        if after.reached_by == "next" and after.parent == before.id and after.row_count:
            jump = Jump(before, after)
            if jump.length > 1 and len(jumps) < _JUMPS_LOOKED_AT:
                jumps.setdefault(jump.length, jump)
    return list(jumps.values())


def skipped_address(db: Database, run: Run, jump: Jump) -> str | None:
    """Gives an unread page within the jump that the pager on either side of it shows."""
    # It is slow to import, and most runs have no jumps.
    from rowpick.infer import UnreadPages

    page = run.recipe.pages[jump.after.page_type]
    for each in (jump.before, jump.after):
        with suppress(RowpickError):
            document = saved_document(db, each.id, page)
            if document is not None and document.format == "html":
                pager = UnreadPages(document, page, lambda url: has_address(db, run, url))
                if url := pager.unread_number(jump.passes):
                    return url
    return None
