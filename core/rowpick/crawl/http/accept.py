"""Which format a request asks for. Many APIs send a page for people to whoever accepts HTML."""

from rowpick.recipe.model import PageType

HTML = "text/html,application/xhtml+xml,*/*;q=0.8"
JSON = "application/json,*/*;q=0.8"
_BY_FORMAT = {
    "html": HTML,
    "json": JSON,
    "csv": "text/csv,*/*;q=0.8",
    "xml": "application/xml,application/atom+xml,application/rss+xml,text/xml,*/*;q=0.8",
}
_JSON_OR_CSV = "application/json,text/csv,*/*;q=0.8"


def accept_for(page: PageType) -> str:
    """The `Accept` header, by the page type's `format`, or else by its selectors."""
    if page.format is not None:
        return _BY_FORMAT[page.format]
    return _JSON_OR_CSV if page.reads_data_file else HTML
