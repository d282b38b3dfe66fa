"""What a recipe lets its requests say: headers, a login, secrets, and to whom."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from urllib.parse import quote, urlsplit

from requests.auth import HTTPDigestAuth

from rowpick import __version__
from rowpick.crawl.http.language import accept_language
from rowpick.crawl.http.messages import CRAWLER_NAME
from rowpick.crawl.http.redaction import Secrets
from rowpick.credentials.login_storage import LoginStorage
from rowpick.credentials.saved_logins import saved_storage
from rowpick.credentials.secrets import secret_for
from rowpick.recipe.model import Recipe
from rowpick.recipe.placeholders import SECRET, SECRET_MARK, filled
from rowpick.recipe.plain_data import recipe_to_data
from rowpick.recipe.starts import address_in, start_origins
from rowpick.recipe.steps import texts_of
from rowpick.web.addresses import host_of, origin_of
from rowpick.web.target import Target, texts_in


def secret_hosts(recipe: Recipe) -> dict[str, set[str]]:
    """Each secret that the recipe names, with the hosts that would see it."""
    hosts: dict[str, set[str]] = defaultdict(set)

    def note(texts: Iterable[str], seen_by: Iterable[str]) -> None:
        for name in (name for text in texts for name in SECRET.findall(text)):
            hosts[name].update(seen_by)

    steps = [step for page in recipe.pages.values() for step in page.steps]
    bodies = [entry.body for entry in recipe.start if not isinstance(entry, str)]
    starts = [*map(address_in, recipe.start), *texts_in(bodies)]
    texts = [*recipe.http.texts, *texts_of(steps), *starts]
    if any(map(SECRET.search, texts)):
        note(texts, set(map(host_of, start_origins(recipe))))
    if recipe.login is not None:
        note(texts_of(recipe.login.steps), [host_of(recipe.login.url)])
    if recipe.http.proxy is not None:
        proxy = urlsplit(SECRET.sub("secret", recipe.http.proxy)).hostname or ""
        for each in hosts.values():
            each.add(proxy)
        note([recipe.http.proxy], [proxy])
    return hosts


def _spelt_out(values: Mapping[str, str], recipe: Recipe) -> frozenset[str]:
    """The secrets that are also a word of the recipe's addresses or selectors."""
    if not values:
        return frozenset()
    written = SECRET.sub(" ", " ".join(texts_in(recipe_to_data(recipe))))
    return frozenset(
        n for n, value in values.items() if Secrets({n: value}).hide(written) != written
    )


class Access:
    """What one recipe may tell which origin.

    Making one raises `WrongInput` where a secret is missing or belongs to other hosts.
    """

    def __init__(self, recipe: Recipe, *, for_steps: bool = True) -> None:
        self.storage = LoginStorage(recipe, saved_storage(recipe))
        if not for_steps:
            pages = {name: page.changed(steps=()) for name, page in recipe.pages.items()}
            recipe = recipe.changed(login=None, pages=pages)
        self._http = recipe.http
        self.accept_language = accept_language(recipe.http.language)
        self.origins = start_origins(recipe)
        self._secret_hosts = secret_hosts(recipe)
        values = {name: secret_for(name, hosts) for name, hosts in self._secret_hosts.items()}
        self.secrets = Secrets(values, public=_spelt_out(values, recipe))
        quoted = {name: quote(value, safe="") for name, value in values.items()}
        self.proxy = recipe.http.proxy and filled(recipe.http.proxy, {}, quoted)
        self._proxy_secrets = frozenset(SECRET.findall(recipe.http.proxy or ""))
        self.has_auth = recipe.http.auth is not None
        self._digests: dict[str, HTTPDigestAuth] = {}

    def secrets_for(self, origin: str) -> Secrets:
        """A site's own addresses may repeat the secrets that it has been given."""
        if origin not in self.origins or not self.secrets.values:
            return self.secrets
        known = (name for name, hosts in self._secret_hosts.items() if host_of(origin) in hosts)
        return replace(self.secrets, may_be_sent=frozenset(known) - self._proxy_secrets)

    def secrets_to_ask(self, target: Target) -> Secrets:
        """A link that held a token of the login is stored with a mark, and needs it back."""
        origin = origin_of(target.url)
        secrets = self.secrets_for(origin)
        if not SECRET_MARK.search(target.url) or not self.storage.is_own(origin):
            return secrets
        tokens = self.storage.tokens_seen_in(target.url)
        return replace(secrets.and_also(tokens), may_be_sent=secrets.may_be_sent.union(tokens))

    def own_headers(self, target: Target, inputs: Mapping[str, str]) -> dict[str, str]:
        """The recipe's headers and its login, which only its own origins get."""
        origin = origin_of(target.url)
        if origin not in self.origins:
            return {}
        written, values = self._http.headers.items(), self.secrets.values
        headers = {name.lower(): filled(text, inputs, values) for name, text in written}
        if CRAWLER_NAME not in headers.get("user-agent", CRAWLER_NAME).lower():
            headers["user-agent"] += f" {CRAWLER_NAME}/{__version__}"
        if digest := self._digests.get(origin):
            url = self.secrets_for(origin).revealed_in(target).url
            headers["authorization"] = digest.build_digest_header(target.method, url) or ""
        elif self._http.auth is not None and self._http.auth.type == "basic":
            login = ":".join(self.credentials(inputs))
            headers["authorization"] = f"Basic {b64encode(login.encode()).decode()}"
        return headers

    def browser_headers(self, inputs: Mapping[str, str], url: str) -> Mapping[str, str]:
        return self.own_headers(Target(url), inputs)

    def credentials(self, inputs: Mapping[str, str]) -> tuple[str, str]:
        auth, values = self._http.auth, self.secrets.values
        assert auth is not None
        return filled(auth.user, inputs, values), filled(auth.password, inputs, values)

    def take_up(
        self, challenge: dict[str, str | None], origin: str, inputs: Mapping[str, str]
    ) -> bool:
        """Says whether the recipe has a digest login for the origin, which is then sent there."""
        auth = self._http.auth
        if auth is None or auth.type != "digest" or origin not in self.origins:
            return False
        digest = self._digests[origin] = HTTPDigestAuth(*self.credentials(inputs))
        digest.init_per_thread_state()
        digest._thread_local.chal = challenge
        return True
