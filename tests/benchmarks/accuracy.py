"""Scores Rowpick on a folder of labelled pages: python -m tests.benchmarks.accuracy FOLDER MODE...

A mode is a function that tries one site. It yields a verdict on each thing that it judges: RIGHT,
or a few words on what is wrong.
"""

import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import click

from tests.benchmarks.labelled_pages import NoAnswerError, NoListError, read_cases, replayed
from tests.support.engine import keep_engine_on_loopback

RIGHT = None
SILENTLY_WRONG = "wrong with no alarm"

_SHARE_THAT_MAKES_A_COLUMN = 0.9
_NOTICE_PATH = "/item/99"
_LEAD_TO_OTHER_PAGES = ("next", "links", "total")
_CHANGE_THE_TEXT = ("type", "locale", "follow", "download", "many", "join")
_NAMING_ATTRIBUTE = re.compile(
    r"""(?P<name>\s(?:class|id|data-test[\w-]*))=(?P<quote>["'])(?P<words>[^<>]*?)(?P=quote)"""
)


def unaided_list(replay):
    rows, labelled = _run_as_text(replay, replay.build()).rows, replay.case.labels["rows"]
    if len(rows) != len(labelled):
        yield _miscount(rows, labelled)
    elif _some_column_holds(replay, rows, [row["title"] for row in labelled]):
        yield RIGHT
    else:
        yield "no column for title"


def unaided_table(replay):
    rows, labelled = _run_as_text(replay, replay.build()).rows, replay.case.labels["rows"]
    if len(rows) != len(labelled):
        yield _miscount(rows, labelled)
        return
    missing = []
    for column in labelled[0]:
        # A row that lacks the value says nothing about which column holds it.
        places = [place for place, row in enumerate(labelled) if row[column][0]]
        labels = [labelled[place][column] for place in places]
        if not _some_column_holds(replay, [rows[place] for place in places], labels):
            missing.append(column)
    yield f"no column for {', '.join(missing)}" if missing else RIGHT


def clicked_table(replay, clicks):
    yield _judge_table(replay, _run_as_text(replay, replay.build(clicks=clicks)).rows)


def details(replay):
    """Each value on the pages that were not clicked is judged by itself."""
    labelled = replay.case.labels["rows"][1:]
    try:
        rows = _run_as_text(replay, replay.build("--single", clicks=1), replay.urls[1:]).rows
        if len(rows) != len(labelled):
            raise NoAnswerError(_miscount(rows, labelled))
    except NoAnswerError as error:
        yield from [str(error)] * sum(map(len, labelled))
    else:
        yield from _judge_cells(replay, rows, labelled)


def notice_among_pages(replay):
    page_type = replay.build("--single", clicks=1)
    replay.pages[_NOTICE_PATH] = replay.case.markup(replay.case.labels["gone"])
    outcome = _run_as_text(replay, page_type, [*replay.urls, replay.site.url + _NOTICE_PATH])
    if len(outcome.rows) != len(replay.urls):
        yield _miscount(outcome.rows, replay.urls)
    else:
        yield RIGHT if _NOTICE_PATH in outcome.said else "the run does not name the notice"


def no_false_alarm(replay):
    outcome = _run_as_text(replay, replay.build("--single", clicks=1))
    if len(outcome.rows) != len(replay.urls):
        yield _miscount(outcome.rows, replay.urls)
    else:
        yield f"an alarm: {' '.join(outcome.said.split())[-120:]}" if outcome.status else RIGHT


def next_page(replay):
    """The link is judged by where a run goes, however the recipe spells it."""
    accepted = set()
    for url in replay.case.labels["next"]:
        address = replay.localised(url).partition("#")[0]
        accepted.add(unquote(address).removeprefix(replay.site.url))
    visited = _pages_reached_by_next(replay)
    if visited - accepted:
        yield f"went on to {min(visited - accepted)}"
    else:
        yield f"did not go on to {min(accepted)}" if accepted and not visited else RIGHT


def repair(replay):
    """A table that is wrong from the start is not judged, since there is nothing to restore."""
    if _judge_table(replay, _run_as_text(replay, replay.build(clicks=2)).rows) is not RIGHT:
        return
    replay.pages = {path: _redesigned(markup) for path, markup in replay.pages.items()}
    outcome = replay.run_again()
    if outcome.status:
        replay.repair()
        yield _judge_table(replay, replay.run_again().rows)
    else:
        verdict = _judge_table(replay, outcome.rows)
        yield RIGHT if verdict is RIGHT else f"{SILENTLY_WRONG}: {verdict}"


MODES = {
    "auto": ("lists.json", unaided_list),
    "whole": ("lists.json", unaided_table),
    "one": ("lists.json", partial(clicked_table, clicks=1)),
    "two": ("lists.json", partial(clicked_table, clicks=2)),
    "details": ("details.json", details),
    "next": ("next.json", next_page),
    "repair": ("lists.json", repair),
    "gone": ("details.json", notice_among_pages),
    "calm": ("details.json", no_false_alarm),
}


def _run_as_text(replay, page_type, urls=None):
    """The labels are the texts on the given pages, so nothing is converted or followed."""
    plain = _without(page_type, _LEAD_TO_OTHER_PAGES)
    for column, field in page_type.get("fields", {}).items():
        if isinstance(field, dict):
            plain["fields"] = plain["fields"] | {column: _without(field, _CHANGE_THE_TEXT)}
    return replay.run(plain, urls)


def _without(table, keys):
    return {key: value for key, value in table.items() if key not in keys}


def _miscount(rows, labelled):
    return f"{len(rows)} rows where there are {len(labelled)}"


def _some_column_holds(replay, rows, labels):
    for column in rows[0] if rows else ():
        cells = [row.get(column) for row in rows]
        if sum(map(replay.is_right, cells, labels)) >= _SHARE_THAT_MAKES_A_COLUMN * len(labels):
            return True
    return not labels


def _judge_table(replay, rows):
    labelled = replay.case.labels["rows"]
    if len(rows) != len(labelled):
        return _miscount(rows, labelled)
    return next(filter(None, _judge_cells(replay, rows, labelled)), RIGHT)


def _judge_cells(replay, rows, labelled):
    for number, (row, labels) in enumerate(zip(rows, labelled, strict=True), 1):
        for column, accepted in labels.items():
            if replay.is_right(row.get(column), accepted):
                yield RIGHT
            else:
                yield f"{column} of row {number} is {row.get(column)!r:.60} for {accepted[0]!r:.60}"


def _pages_reached_by_next(replay):
    try:
        paging = replay.build().get("next")
    except NoListError:
        return set()
    if not paging:
        return set()
    replay.site.requests.clear()
    replay.run({"next": paging, "fields": {"title": "//title"}})
    return set(map(unquote, replay.site.paths)) - set(replay.pages)


def _redesigned(markup):
    """Gives every class and id another name, and shifts the content by a banner above it."""

    def renamed(attribute):
        words = [f"x{zlib.crc32(word.encode()):08x}"[:7] for word in attribute["words"].split()]
        return f'{attribute["name"]}="{" ".join(words)}"'

    markup = _NAMING_ATTRIBUTE.sub(renamed, markup)
    return re.sub(
        r"<body\b[^>]*>", r"\g<0><div><p>Welcome to our new site</p></div>", markup, count=1
    )


def _verdicts_on(case, judge):
    with replayed(case) as replay:
        try:
            return list(judge(replay))
        except NoAnswerError as error:
            return [str(error)]


def _score(mode, cases, jobs):
    """Prints each site that has a miss, and returns the verdicts on all of them."""
    verdicts = []
    with ThreadPoolExecutor(jobs) as pool:
        results = pool.map(partial(_verdicts_on, judge=MODES[mode][1]), cases)
        for case, own in zip(cases, results, strict=True):
            verdicts += own
            if misses := list(filter(None, own)):
                more = f" ({len(misses)} misses in all)" if len(misses) > 1 else ""
                click.echo(f"{mode}, {case.id}: {misses[0]}{more}")
    return verdicts


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("modes", nargs=-1, required=True, type=click.Choice(list(MODES)))
@click.option("--part", type=click.Choice(["tuning", "unseen"]), help="Score only these sites.")
@click.option("--only", "ids", metavar="ID", multiple=True, help="Score this site. Repeatable.")
@click.option("--jobs", type=click.IntRange(1), default=3, help="How many sites to try at once.")
def main(folder, modes, part, ids, jobs):
    """Score Rowpick on a FOLDER of labelled pages, as docs/accuracy.md describes.

    The status is 1 if a redesign gave a wrong table with no alarm.
    """
    keep_engine_on_loopback()
    chosen = {}
    for mode in modes:
        file_name = MODES[mode][0]
        if not (folder / file_name).exists():
            raise click.UsageError(f"{mode} needs {file_name}, which {folder} does not hold.")
        cases = [case for case in read_cases(folder, file_name) if part in (None, case.part)]
        chosen[mode] = [case for case in cases if not ids or case.id in ids]
        if not chosen[mode]:
            raise click.UsageError(f"{file_name} has no such site.")
    scores = {mode: _score(mode, cases, jobs) for mode, cases in chosen.items()}
    click.echo("| Mode | Right | Share |\n|---|---|---|")
    for mode, verdicts in scores.items():
        right = verdicts.count(RIGHT)
        click.echo(f"| {mode} | {right} of {len(verdicts)} | {right / (len(verdicts) or 1):.1%} |")
    if any(verdict and verdict.startswith(SILENTLY_WRONG) for verdict in scores.get("repair", ())):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
