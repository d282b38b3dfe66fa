"""Pages read one at a time while a recipe is built, exactly as a run would read them."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from rowpick.addresses import host_of
from rowpick.browse.driver import Capture
from rowpick.browse.engine import Engine
from rowpick.cookies import Cookie
from rowpick.crawl.access import Access
from rowpick.crawl.browsing import Browsing
from rowpick.crawl.dispatcher import Dispatcher
from rowpick.crawl.jar import Jar
from rowpick.crawl.language import in_language, system_language
from rowpick.crawl.messages import Answer, Request
from rowpick.crawl.negotiation import HTML, JSON, accept_for
from rowpick.crawl.private import is_public_host
from rowpick.crawl.reading import read_document
from rowpick.crawl.referrers import Referrer, referrer_while_building
from rowpick.crawl.sheets import Sheets
from rowpick.crawl.tasks import perform
from rowpick.crawl.visits import Visit
from rowpick.document.nodes import Document
from rowpick.document.snapshot import Snapshot
from rowpick.errors import RowpickError
from rowpick.failures import Failure
from rowpick.logins import saved_login
from rowpick.recipe.model import PageType, Recipe
from rowpick.target import Target

_T = TypeVar("_T")


def building_dispatcher(
    recipe: Recipe, access: Access, cookies: Sequence[Cookie] = ()
) -> Dispatcher:
    # Someone is waiting for the answer, and can ask again.
    settings = recipe.crawl.changed(retries=min(recipe.crawl.retries, 1))
    return Dispatcher(
        settings, access, Jar(saved_login(recipe) or (cookies if recipe.login else ()))
    )


def document_visit(
    target: Target, page: PageType, on_done: Callable[[Answer[Document]], None]
) -> Visit[Document]:
    return Visit(
        target, partial(perform, partial(read_document, page)), on_done, accept=accept_for(page)
    )


class Fetcher:
    """Its methods wait for the page, and raise `RowpickError` where there is none."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe

    @cached_property
    def sheets(self) -> Sheets:
        return Sheets(self._dispatcher)

    @cached_property
    def _access(self) -> Access:
        """Only a request needs the recipe's secrets."""
        return Access(self._recipe, for_steps=False)

    @cached_property
    def _dispatcher(self) -> Dispatcher:
        return building_dispatcher(self._recipe, self._access)

    def read(
        self,
        target: Target,
        *,
        is_guarded: bool = False,
        seen_at: str | None = None,
        encoding: str | None = None,
    ) -> Document:
        """`seen_at` is the page whose script asks for it."""
        task = partial(perform, partial(read_document, PageType(encoding=encoding)))
        return self._wait(target, task, "page", is_guarded, seen_at)

    def add_sheets(self, document: Document) -> None:
        is_guarded = is_public_host(host_of(document.url))
        while not self.sheets.link(document, is_guarded=is_guarded):
            self._dispatcher.work(0.1)

    def render(self, engine: Engine, target: Target) -> tuple[Snapshot, list[Capture]]:
        browsing = Browsing(engine, self._access, self._dispatcher)
        try:
            return self._wait(target, browsing.survey, "browser", False)
        finally:
            browsing.close()

    def _wait(
        self,
        target: Target,
        task: Callable[[Request], Answer[_T]],
        kind: Any,
        is_guarded: bool,
        seen_at: str | None = None,
    ) -> _T:
        answers: list[Answer[_T]] = []
        visit = Visit(target, task, answers.append, kind, is_guarded=is_guarded)
        visit.accept = JSON if seen_at else HTML
        visit.referrer = (
            Referrer(seen_at) if seen_at else referrer_while_building(self._recipe, target.url)
        )
        self._dispatcher.add(visit)
        while not answers:
            self._dispatcher.work(0.1)
        if isinstance(outcome := answers[0].outcome, Failure):
            raise RowpickError(f"{target.url}: {outcome.message}")
        return outcome


def blank_recipe(url: str) -> Recipe:
    recipe = Recipe.model_construct(start=(url,), pages={"list": PageType()})
    return in_language(recipe, system_language())
