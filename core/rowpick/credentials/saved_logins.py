"""The logins that the user made by hand: a site's cookies and storage, in files only they read."""

import hashlib
import time
from collections.abc import Iterable
from pathlib import Path

from rowpick.credentials.login_storage import LoginStorage
from rowpick.errors import WrongInput
from rowpick.recipe.model import Recipe
from rowpick.recipe.starts import start_origins
from rowpick.system.files import private_path, remove
from rowpick.web.addresses import host_of
from rowpick.web.cookies import Cookie, read_cookies, write_cookies
from rowpick.web.storage import Storage, read_storage, storage_beside, write_storage


def saved_login(recipe: Recipe) -> list[Cookie] | None:
    return read_cookies(_path(recipe)) if recipe.login and not recipe.login.steps else None


def saved_storage(recipe: Recipe) -> Storage:
    is_by_hand = recipe.login and not recipe.login.steps
    return read_storage(storage_beside(_path(recipe))) if is_by_hand else {}


def check_login(recipe: Recipe) -> None:
    if recipe.login and not recipe.login.steps and saved_login(recipe) is None:
        raise WrongInput(
            f"The recipe needs a login at {host_of(recipe.login.url)}: open it in the window, and "
            "choose Recipe > Log In."
        )


def save_login(recipe: Recipe, cookies: Iterable[Cookie], storage: Storage | None = None) -> None:
    """Keeps only what is the site's own: the browser has more, such as a mail provider's login."""
    own = LoginStorage(recipe, {})
    own.start_over(storage or {})
    _save_cookies(recipe, cookies)
    write_storage(storage_beside(_path(recipe)), own.items)


def renew_login(recipe: Recipe, cookies: Iterable[Cookie]) -> None:
    """Updates a login with a run's cookies. Only the user removes a cookie from a login."""
    if (saved := saved_login(recipe)) is not None:
        alive = (each for each in cookies if each.expires is None or each.expires > time.time())
        _save_cookies(recipe, {each.identity: each for each in (*saved, *alive)}.values())


def renew_storage(recipe: Recipe, changes: Storage) -> None:
    """Updates a login with what the site has renewed, unless it has been forgotten meanwhile."""
    if changes and saved_login(recipe) is not None:
        write_storage(storage_beside(_path(recipe)), {**saved_storage(recipe), **changes})


def forget_login(recipe: Recipe) -> bool:
    """Returns whether a login was stored."""
    if recipe.login is None:
        return False
    had_one = _path(recipe).exists()
    remove(storage_beside(_path(recipe)))
    remove(_path(recipe))
    return had_one


def _save_cookies(recipe: Recipe, cookies: Iterable[Cookie]) -> None:
    hosts = _hosts(recipe)
    write_cookies(_path(recipe), (each for each in cookies if any(map(each.goes_to, hosts))))


def _hosts(recipe: Recipe) -> set[str]:
    assert recipe.login is not None
    return {host_of(recipe.login.url), *map(host_of, start_origins(recipe))}


def _path(recipe: Recipe) -> Path:
    assert recipe.login is not None
    # With the proxy, so that someone else's recipe cannot send the login through theirs.
    owner = f"{host_of(recipe.login.url)} {recipe.http.proxy}"
    return private_path("logins", f"{hashlib.sha256(owner.encode()).hexdigest()[:24]}.json")
