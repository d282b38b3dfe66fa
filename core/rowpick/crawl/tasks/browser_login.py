"""Doing a login's steps in a tab, and making sure that they have worked."""

from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import takewhile

from rowpick.browse.driver import Driver
from rowpick.browse.steps import StepRunner
from rowpick.document.selecting.selectors import select
from rowpick.errors import RowpickError
from rowpick.extract.block_detection import shows_login
from rowpick.recipe.placeholders import SECRET_MARK
from rowpick.recipe.steps import Login
from rowpick.web.addresses import origin_of
from rowpick.web.failures import Failure, PageFailedError
from rowpick.web.target import Target


def log_in(
    login: Login, driver: Driver, others: list[str], waits_its_turn: Callable[[str], bool]
) -> Failure | None:
    """`others` are pages that can show the login, if the answer to its form may not be read."""
    try:
        _do_steps(login, driver)
    except PageFailedError as error:
        if error.failure.cause != "barred":
            raise
        # The redirect to a barred page has brought the cookies all the same.
        for url in takewhile(waits_its_turn, others):
            with suppress(PageFailedError):
                driver.load(Target(url))
                if driver.steady(lambda seen: shows_login(seen.document, login) or None):
                    return None
        sign = "a link to log out" if login.done is None else repr(login.done)
        return Failure(
            f"{error} So {sign} was looked for at {' and '.join(others)}, in vain. Check "
            'the name and the password, and set the login\'s "done" to something that only a '
            'member sees there. Or remove its "steps", and choose Recipe > Log In in the window.'
        )
    return None


def pages_that_show(login: Login, start: Target, origins: Collection[str]) -> list[str]:
    """The recipe's start, where it can be opened plainly, and the home pages."""
    urls = [f"{origin}/" for origin in (origin_of(login.url), *sorted(origins)[:1])]
    if start.body is None and not SECRET_MARK.search(start.url):
        urls.insert(0, start.url)
    return list(dict.fromkeys(urls))


def _do_steps(login: Login, driver: Driver) -> None:
    runner = StepRunner(driver, {})
    driver.settle()
    # With cookies that are still good, the site shows no form.
    if login.done is not None and select(login.done, driver.snapshot.document):
        return
    for step in login.steps:
        runner.do(step)
    if login.done is not None and runner.find(login.done, is_optional=False) is None:
        raise RowpickError(f"After its steps, nothing matches {login.done!r}.")
