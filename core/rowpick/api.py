"""Rowpick from Python. These names stay as they are; the rest of the package may change."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from rowpick.audit.receipt import receipt_of
from rowpick.browse.engine import Engine
from rowpick.crawl.executors.processes import ProcessPool
from rowpick.crawl.run.coordinator import Coordinator, Resources
from rowpick.crawl.run.resuming import Mode
from rowpick.document.html_tree import link_sheets
from rowpick.document.nodes import Json
from rowpick.document.parsing.formats import parse_document
from rowpick.errors import RowpickError, WrongInput
from rowpick.extract import extractor
from rowpick.extract.csv_columns import dialect_of
from rowpick.extract.sieve import Sieve
from rowpick.language.wording import shortened
from rowpick.notify.notifier import Notifier
from rowpick.recipe.file import load_recipe, parse_recipe
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import first_start
from rowpick.store import database
from rowpick.store.problems import Problem, problems_of
from rowpick.store.runs import run_numbered
from rowpick.store.table.results import columns_of, read_rows

__all__ = ["Json", "Problem", "Recipe", "Result", "RowpickError", "extract", "load", "parse", "run"]


def load(path: str | PathLike[str]) -> Recipe:
    """Raises `RowpickError`, with a sentence for the user, where the recipe has a mistake."""
    return load_recipe(Path(path))


def parse(toml: str) -> Recipe:
    return parse_recipe(toml)


def extract(
    recipe: Recipe, page: str | bytes, *, url: str | None = None, page_type: str | None = None
) -> list[dict[str, Json]]:
    """The rows of a page that is already in hand. Nothing is requested or followed.

    The conditions of `where` hold as far as this page's own cells decide them.
    `url` is what its links are resolved against; by default, the first start address.
    """
    if page_type is not None and page_type not in recipe.pages:
        raise WrongInput(f'There is no page type "{page_type}".')
    kind = recipe.pages[page_type := page_type or recipe.first_page]
    body, encoding = (page.encode(), "utf-8") if isinstance(page, str) else (page, kind.encoding)
    url = url or first_start(recipe).target.url
    document = parse_document(body, url, None, kind.format, dialect_of(kind), encoding=encoding)
    link_sheets(document.root, [kind.style])
    found, rows = extractor.extract(kind.changed(next=None), document), []
    sieve = Sieve.of_page(recipe, page_type, found.columns, document.fetched)
    for row in found.rows:
        values = {name: cell.value for name, cell in row.cells.items()}
        ruling = sieve.judge([*values.values()])
        flaws = [(name, flaw) for name, cell in row.cells.items() for flaw in cell.flaws]
        for name, flaw in (*flaws, *ruling.unread.items()):
            if flaw.is_alarm and ruling.hangs_on(dict(flaws)):
                text = shortened(flaw.text)
                raise RowpickError(f'In the column "{name}", "{text}" {flaw.problem}.')
        rows += [] if ruling.failed else [values]
    return rows


@dataclass(frozen=True)
class Result:
    """Iterating reads the rows from the database, one at a time."""

    db: Path
    number: int
    problems: list[Problem]
    receipt: list[str] = field(default_factory=list)
    """A few plain lines on what the run got, and why it ended."""

    @property
    def is_complete(self) -> bool:
        """Whether the run raised no alarm."""
        return not any(problem.is_alarm for problem in self.problems)

    def __iter__(self) -> Iterator[dict[str, Json]]:
        with database.reading(self.db) as db:
            stored = run_numbered(db, self.number)
            columns = columns_of(db, stored)
            yield from (dict(zip(columns, row, strict=True)) for row in read_rows(db, stored))


def run(
    recipe: Recipe,
    db: str | PathLike[str],
    *,
    fresh: bool = False,
    resume: bool = False,
    browser: Engine | None = None,
    notify: str | Sequence[str] = (),
) -> Result:
    """As `recipe run` does, with the same manners.

    A run that was interrupted within the last day goes on, unless `fresh`. With `resume`, so does
    an older one. Each address to `notify` gets one message on an alarm or on changes.
    """
    if recipe.uses_browser and browser is None:
        raise WrongInput("This recipe needs the browser: pass the one that `with_browser` lends.")
    path = Path(db)
    notifier = Notifier([notify] if isinstance(notify, str) else notify, path.stem, path)
    with (
        notifier.telling_of_failure(),
        database.writing(path) as opened,
        closing(ProcessPool()) as pool,
    ):
        mode = Mode.FRESH if fresh else Mode.RESUME if resume else Mode.USUAL
        coordinator = Coordinator(opened, path, recipe, mode, Resources(browser, pool))
        done = coordinator.crawl(threading.Event(), lambda _: None)
        notifier.note_run(opened, done)
        problems = [*problems_of(opened, done), *notifier.send()]
        return Result(path, done.id, problems, receipt_of(opened, done))
