"""Pages read one at a time while a recipe is built, exactly as a run would read them."""

import time
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property, partial
from typing import Self, TypeVar

from rowpick.browse.driver import Capture
from rowpick.browse.engine import Engine
from rowpick.crawl.access import Access
from rowpick.crawl.dispatcher import Dispatcher
from rowpick.crawl.http.accept import JSON, accept_for
from rowpick.crawl.http.cookie_jar import CookieJar
from rowpick.crawl.http.language import in_language, system_language
from rowpick.crawl.http.private_addresses import is_public_host
from rowpick.crawl.http.referrers import Referrer, referrer_while_building
from rowpick.crawl.jobs import BrowserJob, Job, OptionalPageJob, PageJob
from rowpick.crawl.style_sheets import StyleSheets
from rowpick.crawl.tasks.browser_pages import BrowserTasks
from rowpick.crawl.tasks.pages import read_document
from rowpick.crawl.tasks.perform import perform
from rowpick.credentials.saved_logins import renew_storage, saved_login
from rowpick.document.browser_snapshot import Snapshot
from rowpick.document.nodes import Document
from rowpick.errors import RowpickError
from rowpick.recipe.model import PageType, Recipe
from rowpick.web.addresses import host_of
from rowpick.web.cookies import Cookie
from rowpick.web.failures import Failure
from rowpick.web.storage import Storage
from rowpick.web.target import Target

_T = TypeVar("_T")
_SECONDS_FOR_AN_OPTIONAL_PAGE = 15


class Fetcher:
    """Gets pages for one recipe outside a run.

    Its methods wait for the page, and raise `RowpickError` where there is none. A caller that may
    not wait submits a `document_job` to its dispatcher.
    """

    def __init__(
        self, recipe: Recipe, cookies: Sequence[Cookie] = (), storage: Storage | None = None
    ) -> None:
        """`cookies` and `storage` stand in for a login that a run would make by its steps."""
        self._recipe, self._cookies = recipe, cookies if recipe.login else ()
        self._storage = storage

    @cached_property
    def access(self) -> Access:
        """Only a request needs the recipe's secrets."""
        access, login = Access(self._recipe, for_steps=False), self._recipe.login
        if login is not None and login.steps:
            access.storage.start_over(self._storage or {})
        # A token that the site renews here may be the only one that it still accepts.
        access.storage.on_renewal = partial(renew_storage, self._recipe)
        return access

    @cached_property
    def dispatcher(self) -> Dispatcher:
        # Someone is waiting for the answer, and can ask again.
        settings = self._recipe.crawl.changed(retries=min(self._recipe.crawl.retries, 1))
        jar = CookieJar(saved_login(self._recipe) or self._cookies)
        return Dispatcher(settings, self.access, jar)

    @cached_property
    def sheets(self) -> StyleSheets:
        return StyleSheets(self.dispatcher)

    def checked(self) -> Self:
        """Raises now what a request would raise later, as for a secret that is missing."""
        _ = self.dispatcher
        return self

    def read(
        self,
        target: Target,
        *,
        is_guarded: bool = False,
        seen_at: str | None = None,
        encoding: str | None = None,
    ) -> Document:
        """`seen_at` is the page whose script asks for it."""
        job = document_job(self._recipe, target, PageType(encoding=encoding))
        job.is_guarded = is_guarded
        if seen_at:
            job.referrer, job.accept = Referrer(seen_at), JSON
        return self._wait_for(job)

    def try_link(self, url: str, linking: Document, encoding: str | None = None) -> Document | None:
        """Asks once for a page that `linking` leads to. Gives None unless that comes in time."""
        page = PageType(encoding=encoding)
        job = document_job(self._recipe, Target(url), page, OptionalPageJob)
        job.is_guarded = is_public_host(host_of(linking.url))
        answer = self.dispatcher.submit(job)
        deadline = time.monotonic() + _SECONDS_FOR_AN_OPTIONAL_PAGE
        while not answer.done() and time.monotonic() < deadline:
            self.dispatcher.work(0.1)
        if not answer.done() or isinstance(document := answer.result().outcome, Failure):
            return None
        self.add_sheets(document)
        return document

    def add_sheets(self, document: Document) -> None:
        is_guarded = is_public_host(host_of(document.url))
        while not self.sheets.link(document, is_guarded=is_guarded):
            self.dispatcher.work(0.1)

    def render(self, engine: Engine, target: Target) -> tuple[Snapshot, list[Capture]]:
        with closing(BrowserTasks(engine, self.access, self.dispatcher)) as browser:
            referrer = referrer_while_building(self._recipe, target.url)
            return self._wait_for(BrowserJob(target, browser.survey, referrer=referrer))

    def _wait_for(self, job: Job[_T]) -> _T:
        answer = self.dispatcher.submit(job)
        while not answer.done():
            self.dispatcher.work(0.1)
        if isinstance(outcome := answer.result().outcome, Failure):
            raise RowpickError(f"{job.first_url}: {outcome.message}")
        return outcome


def document_job(
    recipe: Recipe, target: Target, page: PageType, kind: type[PageJob[Document]] = PageJob
) -> PageJob[Document]:
    """The job that gives the document itself, read as this page type would read it."""
    task = partial(perform, partial(read_document, page))
    referrer = referrer_while_building(recipe, target.url)
    return kind(target, task, accept=accept_for(page), referrer=referrer)


def blank_recipe(url: str) -> Recipe:
    recipe = Recipe.model_construct(start=(url,), pages={"list": PageType()})
    return in_language(recipe, system_language())
