"""Making a click in a few rows of a list, to see what it brings."""

import time
from collections.abc import Callable

from rowpick.browse.driver import Driver
from rowpick.browse.row_clicks.clicker import RowClicker
from rowpick.building.click_trials import ClickSample, ClickTrial
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Document, Element
from rowpick.document.selecting.selectors import Selector
from rowpick.document.tree import holder
from rowpick.errors import RowpickError
from rowpick.extract.extractor import row_nodes, to_click
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.recipe.model import PageType

_OTHER_ROWS = 2


def unsafe_button(page: PageType, click: Selector, document: Document) -> str | None:
    """The words of the first row's button that looks as if it changes something, if any does."""
    buttons = (to_click(click, row, document) for row, _ in row_nodes(page, document))
    return next(filter(None, (unsafe_click(each) for each in buttons if each is not None)), None)


def try_click(
    driver: Driver,
    page: PageType,
    click: Selector,
    own_place: int,
    come_back: Callable[[], None],
    *,
    delay: float,
    is_confirmed: bool = False,
) -> tuple[ClickTrial, Snapshot]:
    """Clicks in the first rows, and last in the one at `own_place`, which is left as it then is.

    `come_back` loads the list again. Gives the page as it was before the first click too.
    """
    driver.steady(lambda snapshot: len(list(row_nodes(page, snapshot.document))) or None)
    untouched = driver.snapshot
    rows = [row for row, _ in row_nodes(page, untouched.document) if isinstance(row, Element)]
    places = [
        n for n, row in enumerate(rows) if to_click(click, row, untouched.document) is not None
    ]
    if not places:
        raise RowpickError("None of the rows has that to click.")
    own_place = own_place if own_place in places else places[0]
    others = [place for place in places if place != own_place][:_OTHER_ROWS]
    samples: list[ClickSample] = []
    trial = ClickTrial(page, click, untouched.document, samples, is_confirmed)
    clicker = RowClicker(driver, page, come_back)
    clicker.hold(rows)
    for place in (*others, own_place):
        try:
            clicked = clicker.try_out(place, click, is_confirmed=is_confirmed)
        except RowpickError as error:
            if place != own_place:
                continue
            raise RowpickError(f"The click did not work. {error}") from None
        after = clicked.driver.snapshot.document
        asked = [each.url for each in clicked.requests]
        samples.append(ClickSample(place, rows[place], after, asked))
        if place != own_place:
            time.sleep(delay if asked or after.url != untouched.url else 0)
            clicker.put_back()
            if _has_leftovers(trial, driver.snapshot.document):
                clicker.forget_the_page()
    return trial, untouched


def _has_leftovers(trial: ClickTrial, document: Document) -> bool:
    """What a click has opened beside the rows, and stays open, could pass for the next row's."""
    rows = {trial.row_after(each, document) for each in trial.samples}
    return any(holder(each, rows) is None for each in trial.brought(document))
