"""What the window reads from a recipe's database. It may be slow, so no Qt."""

from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from rowpick.errors import RowpickError
from rowpick.export.sheets import sheet_of_run
from rowpick.export.writing import Output
from rowpick.extract.refining import as_text
from rowpick.store import database
from rowpick.store.problems import Problem, export_warning, page_problems, run_problems
from rowpick.store.results import count_rows, read_rows
from rowpick.store.runs import Run, latest_run, latest_run_with_results
from rowpick.wording import counted

MAX_PROBLEMS_LISTED = 10_000


@dataclass(frozen=True)
class Stored:
    latest: Run | None = None
    shown: Run | None = None
    """The run whose rows are the results: not the latest, if that could read no page."""
    rows: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def has_alarm(self) -> bool:
        return any(problem.is_alarm for problem in self.problems)


def read_stored(path: Path, *, is_running: bool) -> Stored:
    if not path.exists():
        return Stored()
    try:
        with database.reading(path) as db:
            if (latest := latest_run(db)) is None:
                return Stored()
            shown = latest if is_running else latest_run_with_results(db)
            found = chain(run_problems(db, latest), page_problems(db, latest))
            problems = list(islice(found, MAX_PROBLEMS_LISTED))
            if unlisted := list(found):
                is_alarm = any(problem.is_alarm for problem in unlisted)
                problems.append(Problem(is_alarm, f"And {counted(len(unlisted), 'other')}."))
            return Stored(latest, shown, count_rows(db, shown) if shown else 0, problems)
    except RowpickError as error:
        return Stored(problems=[Problem(True, str(error))])


def read_texts(path: Path, run: Run, offset: int, limit: int) -> list[list[str]]:
    with database.reading(path) as db:
        return [list(map(as_text, row)) for row in read_rows(db, run, offset, limit)]


def export(path: Path, run: Run, target: Path) -> tuple[int, str | None]:
    """Returns the number of rows, and a warning where they may not be all."""
    with database.reading(path) as db:
        return Output(target).write(sheet_of_run(db, run)), export_warning(db, run)
