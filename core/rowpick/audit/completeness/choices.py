"""A page's choices, such as its tabs, are each a list of their own within one chain."""

from collections.abc import Iterable, Iterator, Sequence

from sqlite_utils import Database

from rowpick.audit.audited_pages import AuditedPage, pages_where
from rowpick.audit.completeness.totals import Tally
from rowpick.browse.choices.labels import Chosen
from rowpick.store.problems import Problem
from rowpick.store.runs import Run

_FEWEST_TO_BE_NO_CHANCE = 3


def lists_in(chain: Iterable[AuditedPage]) -> Iterator[list[AuditedPage]]:
    """Splits a chain into the pages of each choice. A chain without choices stays whole."""
    pages: list[AuditedPage] = []
    number = None
    for page in chain:
        chosen = Chosen.of_copy(page.content_type)
        if chosen is None:
            pages.append(page)
        elif chosen.number:
            if pages and chosen.number != number:
                yield pages
                pages = []
            # Its steps share one address, which therefore says nothing of the page before.
            pages.append(page._replace(parent=None, next_page=None, hop=len(pages)))
            number = chosen.number
    if pages:
        yield pages


def merge_shared_totals(tallies: Sequence[Tally]) -> list[Tally]:
    """A total that is the same under every tab may be that of all of them together."""
    by_chain: dict[int, list[Tally]] = {}
    for tally in tallies:
        by_chain.setdefault(tally.end.first_of_chain, []).append(tally)
    merged = []
    for first, *others in by_chain.values():
        stating = [each for each in (first, *others) if each.totals]
        is_shared = all(each.totals == stating[0].totals for each in stating)
        if stating and is_shared and all(each.rows < min(each.totals) for each in stating):
            for other in others:
                first.absorb(other)
            others = []
        merged += [first, *others]
    return merged


def check_choices(db: Database, run: Run, name: str) -> Iterator[Problem]:
    """Finds a step `each` that has found nothing, or whose choices have all shown the same."""
    page_type = run.recipe.pages[name]
    steps = [step for step in page_type.steps if step.each is not None]
    deepest, url, digests, choices = -1, None, set[str](), set[int]()
    for page in pages_where(
        db, "run = ? and page_type = ? and content_type is not null", run.id, name
    ):
        chosen = Chosen.of_copy(page.content_type)
        if chosen is None or not chosen.number:
            continue
        deepest, url = max(deepest, len(steps if chosen.failure else chosen.labels)), page.url
        if page.fingerprint and len(digests) < 2:
            digests.add(page.fingerprint.partition(" ")[0])
            choices.add(chosen.number)
    if 0 <= deepest < len(steps):
        message = f'The step "each" found nothing to choose at {steps[deepest].each!r}.'
        yield Problem(True, message, url)
    elif page_type.is_list and len(digests) == 1 and len(choices) >= _FEWEST_TO_BE_NO_CHANCE:
        message = (
            "Every choice gave the same rows. If the site has a button that applies a choice, "
            "add a step that clicks it."
        )
        yield Problem(False, message, url)
