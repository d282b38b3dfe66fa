"""`recipe run`."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

from rowpick.addresses import typed_address
from rowpick.crawl.coordinator import Coordinator
from rowpick.recipe.file import database_beside, load_recipe
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import address_in
from rowpick.store import database
from rowpick.store.export import check_export_path, export_run, partial_path
from rowpick.store.problems import Problem, page_problems, run_problems
from rowpick.store.results import count_rows
from rowpick.wording import counted
from rowpick_app.demo.server import DEMO_URL, serve
from rowpick_app.progress import showing_progress
from rowpick_app.stopping import stop_requests
from rowpick_app.terminal import Exit, say

_PROBLEMS_SHOWN = 10


def run_file(
    path: Path,
    output: Path | None,
    db_path: Path | None,
    urls: Sequence[str],
    *,
    fresh: bool,
    plain: bool,
    attached: bool,
) -> Exit:
    recipe = load_recipe(path)
    if urls:
        recipe = recipe.changed(start=tuple(map(typed_address, urls)))
    with ExitStack() as servers:
        if any(address_in(entry).startswith(DEMO_URL) for entry in recipe.start):
            servers.enter_context(serve())
        db_path = db_path or database_beside(path)
        return run_recipe(recipe, db_path, output, fresh=fresh, plain=plain, attached=attached)


def run_recipe(
    recipe: Recipe,
    db_path: Path,
    output: Path | None,
    *,
    fresh: bool,
    plain: bool = False,
    attached: bool = False,
) -> Exit:
    if output is not None:
        check_export_path(output)
    with database.writing(db_path) as db:
        with stop_requests(attached=attached) as stop:
            coordinator = Coordinator(db, recipe, fresh=fresh)
            if coordinator.is_resumed:
                say(f"Resuming the run of {coordinator.run.started_text}; --fresh starts again.")
            with showing_progress(attached=attached) as report:
                run = coordinator.crawl(stop, report)
        progress = coordinator.progress
        if not run.is_finished:
            say(f"Stopped at {progress}. The same command goes on from there.")
            return Exit.INTERRUPTED
        has_alarm = _say_problems(chain(page_problems(db, run), run_problems(db, run)))
        rows = counted(count_rows(db, run), "row")
        if progress.read:
            failed = f" ({progress.failed:,} failed)" if progress.failed else ""
            pages = counted(progress.read, "page")
            say(f'{rows} from {pages}{failed}, stored in {db_path} as "results".')
        if output is not None:
            target = partial_path(output) if has_alarm else output
            export_run(db, run, target, plain=plain)
            kept = "" if target == output else f"; {output} is left as it was"
            say(f"Exported {rows} to {target}{kept}.")
    return Exit.ALARM if has_alarm else Exit.COMPLETE


def _say_problems(problems: Iterable[Problem]) -> bool:
    """One line for each cause, alarms first. Returns whether there is an alarm."""
    causes: dict[tuple[bool, str], tuple[str | None, int]] = {}
    for problem in problems:
        cause = (problem.is_alarm, problem.message)
        first_url, count = causes.get(cause, (problem.url, 0))
        causes[cause] = (first_url, count + 1)
    ranked = sorted(causes.items(), key=lambda item: not item[0][0])
    for (is_alarm, message), (url, count) in ranked[:_PROBLEMS_SHOWN]:
        others = f" and {counted(count - 1, 'other page')}" if count > 1 else ""
        where = f" ({url}{others})" if url else ""
        say(f"{'Alarm' if is_alarm else 'Note'}: {message}{where}")
    if unsaid := len(ranked[_PROBLEMS_SHOWN:]):
        say(f"And {counted(unsaid, 'other problem')}, which the window lists under Problems.")
    return any(is_alarm for is_alarm, _ in causes)
