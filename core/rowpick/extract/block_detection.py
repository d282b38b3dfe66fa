"""Pages that stand in the way of the one that was asked for: a login form, a CAPTCHA."""

import re
from itertools import islice
from typing import cast
from urllib.parse import parse_qsl, urlsplit

from lxml import etree

from rowpick.document.nodes import Document
from rowpick.document.selecting.selectors import select
from rowpick.document.tree import lineage, tree_nodes
from rowpick.document.visible_text import is_hidden, visible_text
from rowpick.extract.extractor import Extraction
from rowpick.extract.following.unsafe_links import LOGS_OUT
from rowpick.recipe.steps import Login
from rowpick.web.addresses import without_anchor
from rowpick.web.failures import Failure, PageFailedError

# It is for lower-case text, and each choice begins with a letter, which makes it ten times as fast.
_CHALLENGE = re.compile(
    r"cf-chl|cf_chl_|captcha-delivery\.com|px-captcha|_incapsula_resource|awswaf"
    r"|<title>\s*(just a moment|attention required|access denied|robot check|pardon our"
    r"|are you (a )?(human|robot)|[^<]{0,30}captcha)|unusual traffic|"
    + "|".join(
        f"{verb}(ing)? (that )?you( a|['’])re (a )?(human|not a (ro)?bot)"
        for verb in ("verify", "prove", "confirm")
    )
)
_WIDGET = re.compile(r"""class=["']?[^>]{0,80}(g-recaptcha|h-captcha|cf-turnstile)""")
_LOGIN_ADDRESS = re.compile(r"log[-_]?[io]n|sign[-_]?in|auth|sso|session|anmeld|connexion", re.I)
_LARGEST_BLOCK_PAGE = 1500

BLOCKED = (
    "The site answered with a CAPTCHA or a block page, which Rowpick does not get around. A longer "
    "delay may help, or the site's permission."
)
LOGIN_NEEDED = "The site asks for a login; in the window, choose Recipe > Log In."
LOGIN_EXPIRED = "The login has expired; in the window, choose Recipe > Log In."
GUEST_VIEW = f"It is the page that a guest sees. {LOGIN_EXPIRED}"


def looks_blocked(markup: str) -> bool:
    return bool(_CHALLENGE.search(markup.lower()) or _WIDGET.search(markup))


def check_not_blocked(
    document: Document, asked: str, extraction: Extraction, login: Login | None, *, is_fresh: bool
) -> None:
    """Raises at a login form or a CAPTCHA. `is_fresh` says that the login has just been made."""
    if document.format != "html":
        return
    is_empty = extraction.is_empty
    is_single = bool(extraction.rows) and extraction.rows[0].node is None
    if (is_empty or is_single) and _is_a_challenge(document, is_empty=is_empty):
        raise PageFailedError(Failure(BLOCKED, cause="blocked"))
    if login is None:
        if _was_sent_to_log_in(document, asked) and _has_password_box(document):
            raise PageFailedError(Failure(LOGIN_NEEDED, cause="login"))
    elif login.done is None or not shows_login(document, login):
        if _is_at(login, document.url) and not _is_at(login, asked):
            raise PageFailedError(_expired_at(login))
        is_suspect = login.done is not None and is_empty and not is_fresh and extraction.columns
        # A member's own pages have password boxes too, as a profile has.
        has_box = _has_password_box(document)
        is_guests = has_box and is_single and not shows_login(document, login)
        if is_suspect or is_guests or (has_box and (login.done or is_empty)):
            raise PageFailedError(Failure(LOGIN_EXPIRED, cause="login"))


def check_not_at_login(document: Document, asked: str, login: Login | None) -> None:
    """Raises where a step has failed on this page because the run is not logged in."""
    if login is None:
        if is_mainly_a_login_form(document):
            raise PageFailedError(Failure(LOGIN_NEEDED, cause="login"))
    elif not shows_login(document, login):
        # A site whose form is on its home page has its content at that address too.
        names_a_login = _LOGIN_ADDRESS.search(" ".join(urlsplit(login.url)[2:]))
        is_telling = login.done or not _is_at(login, asked) or names_a_login
        if _is_at(login, document.url) and is_telling:
            raise PageFailedError(_expired_at(login))
        if _has_password_box(document):
            raise PageFailedError(Failure(LOGIN_EXPIRED, cause="login"))


def shows_login(document: Document, login: Login) -> bool:
    """Whether the page is a member's: by `done`, or else by its offer to log out."""
    if login.done is not None:
        return bool(select(login.done, document))
    addresses = cast(list[str], document.root.xpath("//a/@href | //form/@action"))
    # A login page may name the page that the user came from in its query.
    return any(LOGS_OUT.search(re.sub(r"=(/|%2F|http)[^&]*", "", each)) for each in addresses)


def _expired_at(login: Login) -> Failure:
    return Failure(f"It led to the login page, {login.url}. {LOGIN_EXPIRED}", cause="login")


def is_mainly_a_login_form(document: Document) -> bool:
    """Many a public page has such a form too, in a dialog that is closed."""
    boxes = tree_nodes(select("input[type='password' i]", document))
    is_shown = any(not any(map(is_hidden, lineage(box))) for box in boxes)
    return is_shown and len(visible_text(document.root)) < _LARGEST_BLOCK_PAGE


def _is_a_challenge(document: Document, *, is_empty: bool) -> bool:
    """Real pages have CAPTCHAs in their forms too, and articles about them, but say far more."""
    if next(islice(document.root.iter(), 400, None), None) is not None:
        return False
    markup = etree.tostring(document.root, encoding="unicode", method="html")
    has_sign = _CHALLENGE.search(markup.lower()) or (is_empty and _WIDGET.search(markup))
    return bool(has_sign) and len(visible_text(document.root)) < _LARGEST_BLOCK_PAGE


def _was_sent_to_log_in(document: Document, asked: str) -> bool:
    return bool(_LOGIN_ADDRESS.search(document.url)) and not _LOGIN_ADDRESS.search(asked)


def _has_password_box(document: Document) -> bool:
    return bool(select("input[type='password' i]", document))


def _is_at(login: Login, url: str) -> bool:
    """Where one script serves every page, a parameter such as `do=login` tells them apart."""
    (*place, route), (*own_place, own_route) = _place(url), _place(login.url)
    # Only the browser keeps a route, and a login page may add one of its own.
    if place != own_place or (own_route and route != own_route):
        return False
    own = {"=".join(pair) for pair in parse_qsl(urlsplit(login.url).query)}
    if _LOGIN_ADDRESS.search(urlsplit(login.url).path):
        return True
    telling = set(filter(_LOGIN_ADDRESS.search, own)) or own
    return telling <= {"=".join(pair) for pair in parse_qsl(urlsplit(url).query)}


def _place(url: str) -> tuple[str, str, str]:
    parts = urlsplit(without_anchor(url))
    return parts.netloc, parts.path.rstrip("/"), parts.fragment.partition("?")[0]
