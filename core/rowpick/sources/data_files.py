"""Page types for data: a JSON or CSV file, a feed or a sitemap."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from rowpick.document.feed_extensions import step_to
from rowpick.document.nodes import Data, Document, Element, Node
from rowpick.document.selecting.selectors import Selector, select
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.cells.values import read_cell
from rowpick.extract.following.next_page import read_next
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.fields import Field
from rowpick.recipe.model import BY_LINK_HEADER, PageType, Paging
from rowpick.sources.captured_requests import SAYS_MORE
from rowpick.sources.json_records import Records, jsonpath, leaves, lists_in, name_of, value_at

_MOST_PROPOSED = 4
_MOST_COLUMNS = 40


def propose_records(document: Document) -> list[PageType]:
    """Returns a page type for each list in the data, likeliest first, with all its values."""
    pages = (PageType(rows=rows) for rows in islice(_lists(document), _MOST_PROPOSED))
    found = [page.changed(fields=offered_fields(page, document)) for page in pages]
    whole = PageType(fields=offered_fields(PageType(), document))
    return [page for page in (*found, whole) if page.fields]


def offered_fields(
    page: PageType, document: Document, taken: frozenset[str] = frozenset()
) -> dict[str, Field]:
    """Returns a field for each value in the page type's records."""
    start = document.root if document.data is None else document.data
    rows = [start] if page.rows is None else select(page.rows, document)[:60]
    fields: dict[str, Field] = {}
    for name, column in islice(_values(rows, is_csv=document.format == "csv"), 10 * _MOST_COLUMNS):
        is_filled = any(read_cell(column, row, document).is_filled for row in rows)
        if is_filled and (len(fields) < _MOST_COLUMNS or document.format == "csv"):
            fields[free_name(name, (*taken, *fields))] = column
    return fields


def next_in_data(document: Document) -> Selector | Paging | None:
    """Takes only an address that the answer gives, since a guess would need a request to check."""
    return _next_in_body(document) or (BY_LINK_HEADER if document.next_link else None)


def _next_in_body(document: Document) -> Selector | None:
    if document.data is None:
        link = "link[rel='next']"
        return link if select(link, document) else None
    data = document.data.value
    for keys in leaves(data, members=0) if isinstance(data, dict) else ():
        says_next = any("next" in str(key).lower() for key in keys[-2:])
        if says_next and re.match(r"https?://|/|\?", as_text(value_at(data, keys))):
            return jsonpath(keys)
    return None


def says_it_goes_on(document: Document, is_read: Callable[[str], bool]) -> str | None:
    """Describes what in the data, or in its header, says that its list has more pages."""
    if document.next_link and not is_read(document.next_link):
        return f"a next address in its Link header, {document.next_link}"
    selector = _next_in_body(document)
    found = read_next(selector, document) if selector else None
    if found is not None and found.url is not None and not is_read(found.url):
        return f"a next address, {found.url}"
    data = document.data.value if document.data else None
    for keys in leaves(data, members=0) if isinstance(data, dict) else ():
        if SAYS_MORE.search(str(keys[-1])) and value_at(data, keys) is True:
            return f'"{keys[-1]}": true'
    return None


def _lists(document: Document) -> Iterator[str]:
    if document.data is not None:
        yield from (jsonpath(each.keys) for each in lists_in(document.data.value))
        return
    sizes: Counter[str] = Counter()
    for parent in document.root.iter("*"):
        children = list(parent.iterchildren("*"))
        counts = Counter(str(child.tag) for child in children if len(child) or child.attrib)
        for child in children:
            if counts[str(child.tag)] > 1 or child.tag in ("item", "entry", "url", "sitemap"):
                sizes[f"//{parent.tag!s}/{child.tag!s}"] += 1 + len(child) ** 2
    yield from (path for path, _ in sizes.most_common())


def _values(rows: Sequence[Node], *, is_csv: bool) -> Iterator[tuple[str, Field]]:
    data = [row.value for row in rows if isinstance(row, Data)]
    for keys in Records((None,), data).values:
        name = str(keys[0]).lstrip("_") if is_csv else name_of(keys)
        if not any(isinstance(key, int) for key in keys[1:]):
            yield name or "value", Field(select=jsonpath(keys))
        elif all(key == 0 for key in keys[1:] if isinstance(key, int)):
            every = (keys[0], *(None if isinstance(key, int) else key for key in keys[1:]))
            yield name, Field(select=jsonpath(every), many=True)
    paths: dict[str, bool] = {}
    for row in (each for each in rows if isinstance(each, Element)):
        counts = Counter(_paths_in(row, ".", 3))
        paths |= {path: number > 1 or paths.get(path, False) for path, number in counts.items()}
    for path, is_repeated in paths.items():
        words = re.findall(r"[\w:-]+", re.sub(r"\[.*?\]", "", path))[-2:]
        name = tidied(" ".join(words).replace(":", " ")) or "value"
        yield name, Field(select=path, many=is_repeated)


def _paths_in(element: Element, path: str, depth: int) -> Iterator[str]:
    if not len(element):
        yield path
    yield from (f"{path}/@{name}" for name in element.attrib if "{" not in name)
    for child in islice(element.iterchildren("*"), 200) if depth else ():
        yield from _paths_in(child, f"{path}/{step_to(child)}", depth - 1)
