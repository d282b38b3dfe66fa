"""Where `links` may lead."""

from sqlite_utils import Database

from rowpick.extract.following.unsafe_links import is_unsafe_address
from rowpick.recipe.starts import start_origins
from rowpick.store.runs import Run
from rowpick.web.addresses import host_of, typed_host


class LinkScope:
    """Keeps links to the start addresses' hosts, those they redirect to, and the recipe's own."""

    def __init__(self, db: Database, run: Run) -> None:
        recipe = run.recipe
        self._is_logged_in = recipe.is_logged_in
        self._hosts = {*map(typed_host, recipe.crawl.hosts), *map(host_of, start_origins(recipe))}
        redirected = "run = ? and reached_by = 'start' and final_url != url"
        for (url,) in db.execute(f"select final_url from pages where {redirected}", [run.id]):
            self.allow(url)

    def allow(self, url: str) -> None:
        self._hosts.add(host_of(url))

    def admits(self, url: str) -> bool:
        return host_of(url) in self._hosts

    def is_unsafe(self, url: str) -> bool:
        return self._is_logged_in and is_unsafe_address(url)
