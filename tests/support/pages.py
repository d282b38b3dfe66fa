"""Pages written briefly, and what clicks on them give."""

from rowpick.document.parsing.formats import parse_document
from rowpick.document.selecting.selectors import select
from rowpick.extract.extractor import extract
from rowpick.infer import infer_page

TREES = ["Ash", "Birch", "Cedar", "Elm", "Hazel", "Larch"]


def page_of(markup, url="http://shop.test/list"):
    return parse_document(
        f"<!doctype html>{markup}".encode(), url, "text/html; charset=utf-8", "html"
    )


def each(template, names=TREES):
    """The template once for each name, with `{name}`, its `{size}` and its place `{n}`."""
    return "".join(template.format(name=name, size=len(name), n=n) for n, name in enumerate(names))


def table_of(page, document):
    rows = extract(page, document).rows
    return {name: [row.cells[name].value for row in rows] for name in rows[0].cells} if rows else {}


def clicked(document, single=False, **xpaths):
    """The page type for one click on the first match of each XPath."""
    picks = {name: select(xpath, document)[:1] for name, xpath in xpaths.items()}
    return infer_page(document, picks, single=single)
