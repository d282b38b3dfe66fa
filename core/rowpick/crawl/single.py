"""One page, read exactly as a run would read it."""

from rowpick.addresses import without_fragment
from rowpick.crawl.dispatcher import Dispatcher, Visit
from rowpick.crawl.executor import ThreadPerTask
from rowpick.crawl.messages import Failure
from rowpick.crawl.tasks import read_document
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError
from rowpick.recipe.model import CrawlSettings

# Someone is waiting for the answer, and can ask again.
WHILE_BUILDING = CrawlSettings(retries=1)


def read_page(url: str) -> Document:
    outcomes: list[Document | Failure] = []
    dispatcher = Dispatcher(WHILE_BUILDING, ThreadPerTask())
    dispatcher.add(Visit(without_fragment(url), read_document, outcomes.append))
    while not dispatcher.is_idle:
        dispatcher.work(0.1)
    (outcome,) = outcomes
    if isinstance(outcome, Failure):
        raise RowpickError(f"{url}: {outcome.message}")
    return outcome
