"""What a page offers before any click: its lists, and the values that it declares."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from statistics import fmean

from rowpick.document.nodes import Document, Element
from rowpick.infer.columns import propose_columns
from rowpick.infer.declared import propose_details
from rowpick.infer.layout import Layout
from rowpick.infer.lists import Peers, peers_of
from rowpick.infer.pages import list_page
from rowpick.infer.rows import rank_rows
from rowpick.infer.survey import Survey, kind, survey_of
from rowpick.infer.takes import leads_somewhere
from rowpick.infer.tree import HEADINGS, lineage, shown_elements, spread, text_of
from rowpick.infer.vocabulary import words_of
from rowpick.recipe.model import PageType

__all__ = ["propose_details", "propose_lists"]

_MOST_PROPOSED = 4
_GROUPS_WEIGHED = 30
_LEAST_MERIT = 3.0
_FURNITURE_TAGS = frozenset({"nav", "footer", "aside", "header", "dialog"})
_FURNITURE_ROLES = frozenset(
    {"navigation", "menu", "menubar", "contentinfo", "complementary", "banner", "dialog", "tablist"}
)
_FURNITURE_WORDS = frozenset(
    words_of(
        "nav navbar navigation menu megamenu submenu footer sidebar breadcrumb breadcrumbs facet"
        " facets filter filters dropdown pagination pager cookie modal drawer social share"
        " related recommended recommendations carousel slider swiper faq accordion popular"
    )
)
_NEVER_ROWS = frozenset({"option", "optgroup", "br", "svg", "path", "g", "col", "input", "source"})


def propose_lists(document: Document, taken: frozenset[str] = frozenset()) -> list[PageType]:
    """The page's lists, likeliest first."""
    pages: list[PageType] = []
    used: set[Element] = set()
    for peers in _ranked_lists(survey_of(document)):
        if not used.isdisjoint(peers.sample):
            continue
        selector = rank_rows(peers)[0]
        used.update(each for row in spread(selector.rows, 400) for each in row.iter())
        page = list_page(document, selector)
        fields = propose_columns(Layout(document, page), taken)
        if fields and len(selector.rows) > 1:
            pages.append(page.changed(fields=fields))
        if len(pages) == _MOST_PROPOSED:
            break
    return pages


def _ranked_lists(survey: Survey) -> list[Peers]:
    scored: list[tuple[float, Peers]] = []
    for group in _groups(survey):
        peers = peers_of(survey, _most_typical(survey, group))
        scored.append((_merit(peers), peers))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    least = max(_LEAST_MERIT, scored[0][0] / 12) if scored else 0
    return [peers for merit, peers in scored if merit >= least]


def _groups(survey: Survey) -> list[list[Element]]:
    """Repeated siblings, pooled by their route from the top, with the most text first."""
    routes: dict[Element | None, int] = {}
    numbers: dict[object, int] = {}
    groups: dict[object, list[Element]] = defaultdict(list)
    repeated = set()
    for element in shown_elements(survey.root):
        parent = element.getparent()
        key = (routes.get(parent), element.tag, min(kind(element), default=""))
        routes[element] = numbers.setdefault(key, len(numbers))
        group = groups[key]
        if group and group[-1].getparent() is parent and element.tag not in _NEVER_ROWS:
            repeated.add(key)
        group.append(element)

    def promise(group: list[Element]) -> float:
        size = fmean(min(survey.size(each), 300) for each in spread(group, 4))
        return float(size * len(group) ** 0.8 * _prominence(group[0]))

    found = [group for key, group in groups.items() if key in repeated]
    return sorted(found, key=promise, reverse=True)[:_GROUPS_WEIGHED]


def _most_typical(survey: Survey, group: list[Element]) -> Element:
    sample = [each for each in spread(group, 25) if survey.size(each)] or group
    parts = Counter(part for each in sample for part in survey.shape(each))
    return max(sample, key=lambda e: sum(parts[p] - 0.4 * len(sample) for p in survey.shape(e)))


def _merit(peers: Peers) -> float:
    if peers.count < 2:
        return 0
    rows = spread(peers.sample, 12)
    return float(
        (peers.count - 1.5) ** 0.6
        * min(peers.row_size, 250) ** 0.5
        * peers.regularity**2
        * min(peers.pieces / 4, 1)
        * len({text_of(row) for row in rows})
        / len(rows)
        * fmean(map(_record_likeness, rows))
        * _prominence(peers.seed)
        * peers.wholeness
    )


def _record_likeness(row: Element) -> float:
    """More for what has one heading and one link of its own; less for a group of such."""
    links = {link.get("href") for link in islice(row.iter("a"), 60) if leads_somewhere(link)}
    headings = Counter(each.tag for each in islice(row.iter(*HEADINGS), 30))
    is_group = max(headings.values(), default=0) > 2 or len(links) > 12
    is_prose = row.tag == "p"
    has_picture = next(row.iter("img"), None) is not None
    return (
        (1 if links or row.tag == "tr" else 0.5)
        * (1.2 if headings or has_picture else 1)
        * (0.4 if is_group or is_prose else 1)
    )


def _prominence(element: Element) -> float:
    """Less inside the parts that every page of a site has."""
    signs = set(_furniture_signs(element))
    in_main = any(each.tag == "main" or each.get("role") == "main" for each in lineage(element))
    return (0.15 if "tag" in signs else 0.35 if signs else 1) * (1.3 if in_main else 1)


def _furniture_signs(element: Element) -> Iterator[str]:
    for each in lineage(element):
        if each.tag in ("body", "main"):
            return
        if each.tag in _FURNITURE_TAGS or each.get("role") in _FURNITURE_ROLES:
            yield "tag"
        if not _FURNITURE_WORDS.isdisjoint(words_of(" ".join((*kind(each), each.get("id", ""))))):
            yield "name"
