"""Keeping records out of a run's table without losing them, since the user may overrule that."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from sqlite_utils import Database

from rowpick.store.runs import Run

Reason: TypeAlias = Literal["misfit", "repeat", "double", "stray"]
"""Its page does not fit, or repeats another; its row was read before; its chain lost its page."""

_RECORD = "chain, hop, position, page, cells, leads"
# As the ledger files them: each of the table's own pages alone, and followed ones by their chain.
OF_PAGE = (
    "(chain, hop) = (select iif(scope = 0, id, coalesce(chain, id)), iif(scope = 0, 0, hop) "
    "from pages where id = ?1) and page = ?1"
)


def withhold(
    db: Database, run: Run, page: int, reason: Reason, positions: Iterable[int] | None = None
) -> None:
    """Takes all the page's records out of the table, or those at these positions."""
    which = OF_PAGE
    if positions is not None:
        which += f" and position in ({', '.join(map(str, positions))})"
    query = f"insert into withheld select {_RECORD}, ?2, ?3 from records where {which}"
    db.execute(query, [page, run.id, reason])
    db.execute(f"delete from records where {which}", [page])


def refuse_page(db: Database, run: Run, page: int, problem: str) -> None:
    withhold(db, run, page, "misfit")
    query = "update pages set state = 'failed', cause = 'misfit', problem = ? where id = ?"
    db.execute(query, [problem, page])


def restore_withheld(db: Database, run: Run) -> None:
    """Puts back what the pages gave, so that they can be judged afresh."""
    withheld = "withheld where run = ? and reason != 'stray'"
    db.execute(f"insert into records select {_RECORD} from {withheld}", [run.id])
    db.execute(f"delete from {withheld}", [run.id])
    db.execute(
        "update pages indexed by pages_with_problems set cause = null, problem = null, "
        "state = iif(same_as is null, 'done', 'same') "
        "where run = ? and problem is not null and cause = 'misfit'",
        [run.id],
    )
