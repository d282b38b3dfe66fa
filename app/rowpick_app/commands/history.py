"""`recipe export`, `diff`, `runs` and `accept`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sqlite_utils import Database

from rowpick.audit.finishing import approve_pages
from rowpick.audit.receipt import receipt_of, summaries
from rowpick.document.nodes import Json
from rowpick.errors import WrongInput
from rowpick.export.output import Output
from rowpick.export.sheets import sheet_of_all_runs, sheet_of_changes, sheet_of_run
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.language.wording import counted
from rowpick.recipe.file import database_beside
from rowpick.store import database, problems
from rowpick.store.history.changes import runs_to_compare
from rowpick.store.history.retention import delete_run
from rowpick.store.runs import Run, latest_run_with_results, run_numbered
from rowpick.web.addresses import page_key, typed_address
from rowpick_app.terminal import SAMPLE_ROWS, Exit, say, show_table


def export_rows(
    recipe: Path,
    db_path: Path | None,
    output: Output,
    number: int | None,
    *,
    all_runs: bool,
    with_source: bool,
) -> Exit:
    output.check()
    db_path = db_path or database_beside(recipe)
    with database.reading(db_path) as db:
        run = _latest_with_results(db, db_path) if number is None else run_numbered(db, number)
        if all_runs:
            rows = output.write(sheet_of_all_runs(db, with_source=with_source))
            say(f"Exported {counted(rows, 'row')} from all finished runs to {output}.")
            return Exit.COMPLETE
        if warning := problems.export_warning(db, run):
            say(warning)
        return export_run(db, run, output, with_source=with_source)


def export_run(db: Database, run: Run, output: Output, *, with_source: bool) -> Exit:
    """A run that is not complete never replaces a file."""
    is_whole = problems.is_complete(db, run)
    target = output if is_whole else output.beside_earlier()
    rows = counted(target.write(sheet_of_run(db, run, with_source=with_source)), "row")
    kept = "" if target == output else f"; {output} is left as it was"
    say(f"Exported {rows} from the run of {run.started_text} to {target}{kept}.")
    return Exit.COMPLETE if is_whole else Exit.ALARM


def show_changes(
    recipe: Path, db_path: Path | None, output: Output | None, number: int | None
) -> None:
    with database.reading(db_path or database_beside(recipe)) as db:
        old, new = runs_to_compare(db, None if number is None else run_numbered(db, number))
        sheet, kinds = sheet_of_changes(db, old, new), Counter[Json]()

        def counting() -> Iterator[Sequence[Json]]:
            for row in sheet.rows:
                kinds[row[0]] += 1
                yield row

        if output is not None:
            output.write(replace(sheet, rows=counting()))
        elif shown := [row for place, row in enumerate(counting()) if place < 5 * SAMPLE_ROWS]:
            show_table(sheet.columns, ([*map(as_text, row)] for row in shown))
        counts = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ("added", "changed", "removed"))
        where = f", exported to {output}" if output else ""
        say(f"From {old.started_text} to {new.started_text}: {counts}{where}.")
        if problems.has_alarm(db, new):
            caveat = "Rows that it may have missed do not count as removed."
            say(f"The later run raised an alarm. {caveat}")


def list_runs(recipe: Path, db_path: Path | None, to_delete: Sequence[int]) -> None:
    db_path = db_path or database_beside(recipe)
    with database.reading(db_path) as db:
        doomed = [run_numbered(db, number) for number in to_delete]
    if doomed:
        with database.writing(db_path) as db:
            for run in doomed:
                delete_run(db, run)
                say(f"Deleted run {run.id}, of {run.started_text}.")
    with database.reading(db_path) as db:
        print(f"{'run':>5}  {'started':<16}  {'rows':>9}  state")
        for each in summaries(db):
            print(f"{each.run.id:>5}  {each.run.started_text}  {each.rows:>9,}  {each.state}")


def accept_latest(recipe: Path, db_path: Path | None, urls: Sequence[str]) -> None:
    db_path = db_path or database_beside(recipe)
    with database.reading(db_path) as db:
        run = _latest_with_results(db, db_path)
    with database.writing(db_path) as db:
        if urls:
            _approve(db, run, urls)
            return
        problems.accept_changes(db, run)
        is_alarmed = problems.has_alarm(db, run)
    say(f"Later runs will be compared with that of {run.started_text}.")
    if is_alarmed:
        say("Its alarms about single pages stay. If such a page is right, name it with --page.")


def _latest_with_results(db: Database, path: Path) -> Run:
    if (run := latest_run_with_results(db)) is None:
        raise WrongInput(f"There are no results in {path}: no run has read a page yet.")
    return run


def _approve(db: Database, run: Run, urls: Sequence[str]) -> None:
    doubts = [each for each in problems.problems_of(db, run) if each.doubt and each.url]
    pages = []
    for url in urls:
        key = page_key(typed_address(url))
        found = [each.page for each in doubts if each.page and page_key(each.url or "") == key]
        if not found:
            raise WrongInput(f"The run of {run.started_text} has no doubt about {url}.")
        pages += found
    say(*receipt_of(db, approve_pages(db, run, pages)))
