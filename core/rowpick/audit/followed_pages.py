"""How the conditions of `where` have changed which links a run follows, since an earlier run."""

from typing import NamedTuple

from sqlite_utils import Database

from rowpick.store.runs import Run
from rowpick.store.table.join_query import UNWANTED

_FOLLOWED = "select page_type, key from pages where run = ? and reached_by in ('follow', 'click')"
_WITH_UNWANTED = (
    "select page_type from pages cross join records on records.chain = pages.id "
    f"where run = ? and leads = '{UNWANTED}'"
)


class FollowedPages(NamedTuple):
    """What the later of two runs followed, beside the earlier one."""

    shares_a_page: bool = False
    lacks_a_list: bool = False
    """Whether it has left out a row that led to a list, with all the rows of that."""
    has_none_left: bool = False
    """Whether it has left out every row that led to some page type."""


def compare_followed(db: Database, old: Run, new: Run) -> FollowedPages:
    if not new.recipe.conditions:
        return FollowedPages()

    def page_types(query: str, *runs: Run) -> set[str]:
        found = db.execute(f"select distinct page_type from ({query})", [run.id for run in runs])
        return {name for (name,) in found} & new.recipe.pages.keys()

    shares_a_page = bool(page_types(f"{_FOLLOWED} intersect {_FOLLOWED}", old, new))
    sifted = page_types(_WITH_UNWANTED, new)
    spared = {each for name in sifted for each in new.recipe.joined_pages(name) if each != name}
    lacking = spared & page_types(f"{_FOLLOWED} except {_FOLLOWED}", old, new)
    lacks_a_list = any(new.recipe.pages[name].gives_several_rows for name in lacking)
    return FollowedPages(shares_a_page, lacks_a_list, bool(lacking - page_types(_FOLLOWED, new)))
