"""Finding the pages that came with status 200, but are not the pages that were wanted."""

import logging
from collections import Counter
from collections.abc import Iterator

from sqlite_utils import Database

from rowpick.audit.approvals import approved_makes, is_same_kind
from rowpick.audit.audited_pages import AuditedPage, page_numbered, pages_where
from rowpick.audit.wrong_pages.empty_lists import empty_list_problem
from rowpick.audit.wrong_pages.page_groups import MakeCount, PageGroup, page_groups
from rowpick.audit.wrong_pages.redirects import is_redirected_astray
from rowpick.audit.wrong_pages.templates import (
    Fit,
    Sample,
    Template,
    names_itself_otherwise,
    template_of,
)
from rowpick.extract.block_detection import GUEST_VIEW
from rowpick.extract.evidence.page_make import selectors_of
from rowpick.store.page_makes import MakeStore
from rowpick.store.runs import Run
from rowpick.store.table.withholding import refuse_page

_log = logging.getLogger(__name__)

_UNLIKE = "The page is not built like the others of its type, and may be a notice in their place."
_SAME_EVERYWHERE = "Every address gave this same page, which lacks some of the columns."
_PLACEHOLDER = "The data that the page asked for did not come, so its values may be placeholders."
_OTHER_LAYOUT = "The page has another layout than most of its type, and lacks some of their values."
_CUT_OFF = "The page breaks off before its end, which the others of its type do not."
_REDIRECTED = "The address redirects to {}, which is not the page that was asked for."
_ASTRAY = "Only a redirect to a wrong page led here."
_FEWEST_TO_VARY = 3


def refuse_misfits(db: Database, run: Run, healthy: Run | None) -> None:
    """Marks each page that does not fit its type as failed, and withholds its rows."""
    makes = MakeStore(db)
    groups = page_groups(db, makes, run, healthy)
    verdicts = {place: dict(_problems_by_make(peers)) for place, peers in groups.items()}
    approved = approved_makes(db, makes)
    refused: dict[int, str] = {}
    for page in _suspects(db, run, groups, verdicts):
        peers = groups[page.page_type, page.host]
        problem = verdicts[page.page_type, page.host].get(page.make or 0)
        if page.id in refused:
            continue
        if problem in (None, _UNLIKE, _OTHER_LAYOUT):
            problem = _problem_of_page(db, page, peers) or problem
        make = peers.make_of(page)
        accepted = approved.get(page.page_type, ())
        if problem and make and not any(is_same_kind(make, each) for each in accepted):
            refused[page.id] = problem
            if problem == _REDIRECTED.format(page.final_url):
                refused |= dict.fromkeys(_led_to_by(db, page), _ASTRAY)
    for number, problem in refused.items():
        if problem == _OTHER_LAYOUT:
            db.execute("update pages set problem = ? where id = ?", [problem, number])
        else:
            _log.warning("Refusing %s: %s", db.table("pages").get(number)["url"], problem)
            refuse_page(db, run, number, problem)
    # Addresses that were redirected to one page share its fate.
    merged = "run = ? and state = 'same' and fetched is not null"
    for page in list(pages_where(db, merged, run.id)):
        if refused.get(page.same_as or 0, _OTHER_LAYOUT) != _OTHER_LAYOUT:
            refuse_page(db, run, page.id, refused[page.same_as or 0])


def _led_to_by(db: Database, page: AuditedPage) -> Iterator[int]:
    """Yields the next pages of one that stands in another's place. They are another list's."""
    onward = page_numbered(db, page.next_page)
    while onward and (onward.parent, onward.reached_by, onward.state) == (page.id, "next", "done"):
        yield onward.id
        page, onward = onward, page_numbered(db, onward.next_page)


def _suspects(
    db: Database,
    run: Run,
    groups: dict[tuple[str, str], PageGroup],
    verdicts: dict[tuple[str, str], dict[int, str]],
) -> Iterator[AuditedPage]:
    """The pages that need a look of their own. In most runs there are none."""
    makes = ", ".join(str(make) for each in verdicts.values() for make in each)
    changing = {name for (name, _), peers in groups.items() if peers.is_any_page}
    changing &= {name for (name, _), peers in groups.items() if peers.earlier_samples}
    condition = (
        "run = ? and state = 'done' and make is not null and (not row_count or final_url != url "
        f"or make in ({makes}) or page_type in ({', '.join('?' * len(changing))}))"
    )
    return pages_where(db, condition, run.id, *changing)


def _problems_by_make(peers: PageGroup) -> Iterator[tuple[int, str]]:
    """The makes whose pages are all wrong, each with the reason. A later reason is the better."""
    if not peers.is_any_page:
        yield from _unlike_peers(peers)
        yield from _cut_off(peers)
    all_samples = (*peers.samples, *peers.earlier_samples)
    has_sign = any(each.make.is_signed_in for each in all_samples)
    placeholders = _Placeholders(peers.samples)
    if has_sign or placeholders.has_any or len(peers.batches) > len(peers.samples):
        for batch in peers.batches:
            sample = peers.sample(batch)
            if has_sign and sample.make.is_signed_in is False:
                yield batch.make, GUEST_VIEW
            elif placeholders.are_in(sample):
                yield batch.make, _PLACEHOLDER


def _unlike_peers(peers: PageGroup) -> Iterator[tuple[int, str]]:
    batches = [each for each in peers.batches if each.has_rows or not peers.page.has_columns]
    template, earlier = peers.template, peers.earlier_template
    if template is None:
        return
    if earlier is not None and earlier.is_common:
        if not all(earlier.differs(each.make) for each in peers.samples):
            yield from _unlike_template(batches, peers, earlier)
        elif _is_one_notice(peers.samples, earlier):
            yield from ((each.make, _UNLIKE) for each in batches)
        # Or else all have changed alike, which is a redesign and is reported by its columns.
    elif len(batches) == 1 and _is_same_everywhere(peers.samples[0], peers):
        yield batches[0].make, _SAME_EVERYWHERE
    if template.is_common:
        yield from _unlike_template(batches, peers, template)


def _cut_off(peers: PageGroup) -> Iterator[tuple[int, str]]:
    """HTML may leave out its last tags, but one template does so on every page or on none."""
    samples = (*peers.samples, *peers.earlier_samples)
    cut = sum(each.pages for each in samples if each.make.is_cut_off)
    whole = sum(each.pages for each in samples if each.make.matched and not each.make.is_cut_off)
    if whole >= cut:
        for batch in peers.batches:
            if peers.sample(batch).make.is_cut_off:
                yield batch.make, _CUT_OFF


def _unlike_template(
    batches: list[MakeCount], peers: PageGroup, template: Template
) -> Iterator[tuple[int, str]]:
    for batch in batches:
        sample = peers.sample(batch)
        fit = template.judge(sample)
        if fit is Fit.MISFIT:
            fit = template.judge(_with_its_like(sample, peers.samples))
        if fit is Fit.MISFIT:
            _log.info("Unlike its peers: a page that %s", template.difference(sample.make))
            yield batch.make, _UNLIKE
        elif fit is Fit.OTHER_LAYOUT and not template.usual.matched <= sample.make.matched:
            yield batch.make, _OTHER_LAYOUT


def _with_its_like(sample: Sample, samples: list[Sample]) -> Sample:
    """Adds the variety of pages laid out alike, as a second layout's real pages have many makes."""
    make = sample.make
    like = [each for each in samples if make.settings and each.make.settings == make.settings]
    others = [each for each in like if each.make.heading != make.heading]
    return Sample(make, sample.pages, sample.variety + sum(each.variety for each in others))


def _is_one_notice(samples: list[Sample], earlier: Template) -> bool:
    first = samples[0].make
    is_one = all(each.variety == 1 and each.make.heading == first.heading for each in samples)
    is_data = first.format != "html" or earlier.usual.format != "html"
    is_named_otherwise = is_data or names_itself_otherwise(first, earlier.usual)
    return is_one and earlier.is_bare(first) and is_named_otherwise


def _is_same_everywhere(sample: Sample, peers: PageGroup) -> bool:
    lacks_columns = bool(sample.make.matched) and selectors_of(peers.page) > sample.make.matched
    is_repeated = sample.pages >= _FEWEST_TO_VARY and sample.variety == 1
    return is_repeated and lacks_columns and bool(sample.make.heading) and not peers.page.is_list


class _Placeholders:
    """Tells a page whose data did not come from one that only lacks a counter or an advert."""

    def __init__(self, samples: list[Sample]) -> None:
        waiting = [each for each in samples if each.make.failed_requests]
        self.has_any = bool(waiting)
        self._pages = sum(each.pages for each in waiting)
        self._counts: Counter[int] = Counter()
        for each in waiting:
            self._counts.update(dict.fromkeys(each.make.placeholders, each.pages))

    def are_in(self, sample: Sample) -> bool:
        """A value that differs from page to page is real."""
        if self._pages < _FEWEST_TO_VARY:
            return bool(sample.make.placeholders)
        return any(self._counts[each] > 1 for each in sample.make.placeholders)


def _problem_of_page(db: Database, page: AuditedPage, peers: PageGroup) -> str | None:
    is_skipped = peers.page.skip_empty and not peers.page.is_list and not page.row_count
    if peers.is_any_page or is_skipped:
        return _unlike_earlier_self(page, peers)
    if is_redirected_astray(db, page, peers):
        return _REDIRECTED.format(page.final_url)
    if peers.page.is_list and not page.row_count:
        return empty_list_problem(db, page, peers)
    return None


def _unlike_earlier_self(page: AuditedPage, peers: PageGroup) -> str | None:
    """Where pages have nothing in common, each can still be compared with what it was."""
    make, before = peers.make_of(page), peers.make_of(peers.earlier_self(page))
    if make is None or before is None or not names_itself_otherwise(make, before):
        return None
    template = template_of([Sample(before)], selectors_of(peers.page))
    if template and not peers.page.is_list and template.differs(make) and template.is_bare(make):
        return "The page has lost most of what it had in the last healthy run, and may be a notice."
    return None
