"""What the user has said is right after all. It holds for later runs too."""

from operator import attrgetter

from sqlite_utils import Database

from rowpick.errors import WrongInput
from rowpick.extract.evidence.page_make import Make
from rowpick.store.page_makes import MakeStore
from rowpick.store.runs import Run

_FEATURES_THAT_MAY_DIFFER = 0.05
_FEWEST_NEIGHBOURS = 3
_NEIGHBOURS_THAT_MAY_GO = 0.3


def add_approval(db: Database, run: Run, page: int) -> None:
    """Notes the user's word on a refused page, or on one that a list seemed to go on behind."""
    found = db.execute(
        "insert into approvals select page_type, iif(cause is 'misfit', make, null), key "
        "from pages where id = ?1 and run = ?2 and (cause is 'misfit' or id in "
        "(select page from findings where run = ?2 and kind is not null))",
        [page, run.id],
    )
    if not found.rowcount:
        raise WrongInput("The run has no doubt about that page.")


def approved_makes(db: Database, makes: MakeStore) -> dict[str, list[Make]]:
    approved: dict[str, list[Make]] = {}
    for name, make in db.execute("select distinct page_type, make from approvals where make"):
        approved.setdefault(name, []).append(makes.get(make))
    return approved


def approved_keys(db: Database, *, of_endings: bool) -> set[str]:
    """The keys of the requests whose pages, or else whose ends of a list, the user has approved."""
    query = "select key from approvals where (make is null) = ?"
    return {key for (key,) in db.execute(query, [of_endings])}


def is_same_kind(make: Make, other: Make) -> bool:
    """A page without cells is known by its heading, or one approval would let in every notice."""
    signs = attrgetter("settings", "failed_requests", "is_signed_in", "says_error", "is_cut_off")
    is_named_alike = bool(make.matched) or make.heading == other.heading
    is_built_alike = len(make.parts ^ other.parts) <= _FEATURES_THAT_MAY_DIFFER * len(other.parts)
    if make.matched and len(other.near) >= _FEWEST_NEIGHBOURS:
        is_built_alike = len(other.near - make.parts) <= _NEIGHBOURS_THAT_MAY_GO * len(other.near)
    return signs(make) == signs(other) and is_named_alike and is_built_alike
