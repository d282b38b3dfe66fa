"""Dropping the pages that a wrong page led its chain to, once it has been read again."""

from sqlite_utils import Database

from rowpick.store.runs import Run
from rowpick.store.withholding import withhold


def drop_strays(db: Database, run: Run) -> None:
    """Withholds each next page that no page of the run leads to any more."""
    query = (
        "select id from pages page where run = ?1 and chain is not null and state != 'stray' "
        "and (select state from pages where id = page.parent) not in ('failed', 'waiting') "
        "and id not in (select next_page from pages where run = ?1 and next_page is not null)"
    )
    strays = [page for (page,) in db.execute(query, [run.id])]
    while strays:
        page = strays.pop()
        withhold(db, run, page, "stray")
        onward = db.table("pages").get(page)["next_page"]
        db.execute(
            "update pages set state = 'stray', problem = null, next_page = null where id = ?",
            [page],
        )
        query = (
            "select id from pages page where id = ? and chain is not null and not exists "
            "(select 1 from pages where (chain = page.chain or id = page.chain) "
            "and next_page = page.id)"
        )
        strays += (number for (number,) in db.execute(query, [onward]))
