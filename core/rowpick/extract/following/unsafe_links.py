"""Links that would change something for a user who is logged in: delete, cancel, log out.

HTTP says that a GET is safe, and many sites do not keep to that. A link that is wrongly left costs
one page, which the run counts. One that is wrongly opened costs the user's data.
"""

import re
import unicodedata
from itertools import filterfalse
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from rowpick.document.nodes import Element, Node
from rowpick.document.visible_text import visible_text
from rowpick.extract.following.addresses import link_text

LOGS_OUT = re.compile(
    r"(?<![^\W\d_])(?:(?:log|sign|logga?)[-_ ]?(?:out|off|ut)|abmelden|ausloggen|d[eé]connexion"
    r"|d[eé]connecter|cerrar[-_ ]?sesi[oó]n|salir|sair|esci|disconnetti|uitloggen|afmelden|wyloguj"
    r"|odhl[aá]sit|[cç][iı]k[iı][sş]|выход|выйти|退出|注销|登出|ログアウト|로그아웃)(?![^\W\d_])",
    re.IGNORECASE,
)
_LOGS_IN = re.compile(
    r"(?:[a-z]+[-_])?(?:log|sign)[-_ ]?[io]n|anmelden|einloggen|inloggen|connexion|se[-_ ]connecter"
    r"|iniciar[-_ ]?sesi[oó]n|accedi|zaloguj|войти|登录|登入|ログイン|로그인",
    re.IGNORECASE,
)
_CHANGING = (
    "delete del remove destroy erase purge trash discard drop cancel unsubscribe deactivate "
    "disable enable activate revoke reset approve unapprove reject decline unpublish toggle "
    "unfollow unfriend unwatch vote upvote downvote rollback revert addtocart addtobasket "
    "markread markasread markallread dismiss hide snooze "
    "loschen loeschen entfernen stornieren kundigen kuendigen abbestellen deaktivieren "
    "ausblenden verwerfen "
    "supprimer effacer retirer annuler resilier desactiver desabonner desinscrire "
    "masquer ignorer descartar ocultar "
    "eliminar borrar quitar cancelar anular desactivar "
    "excluir apagar remover deletar desativar "
    "elimina eliminare cancella cancellare rimuovi annulla disattiva "
    "verwijder verwijderen annuleren opzeggen radera tabort avbryt slet slett fjern poista "
    "usun anuluj smazat odstranit zrusit vymazat torles sterge sil iptal kaldir hapus batalkan xoa "
    "udalit удалить отменить отписаться видалити скасувати διαγραφη حذف מחק हटाएं ลบ "
    "删除 刪除 取消 削除 解約 退会 삭제 취소"
)
_NONCE = re.compile(r"nonce|[cx]srf|sesskey|sectok|^(_|authenticity_?|form_?|security_?)?token$")
_SEARCH_PARAMETER = re.compile(r"q|s|query|search|term|keywords?|tag|title")
_SCRIPT_ENDING = re.compile(r"\.(php\d?|as[ph]x?|jsp|cgi|do|action|cfm|pl|html?)$")
_METHOD_ATTRIBUTE = re.compile(r"data-([\w-]+-)?method")
_MARKED_ATTRIBUTE = re.compile(r"[\w-]*(confirm|nonce)[\w-]*|(data-)?hx-(post|put|patch|delete)")
_ASKS = re.compile(r"confirm\w*\s*\(", re.IGNORECASE)
_FILTER_PARAMETER = re.compile(r"(\w+_)?(status|filter|view|folder|tab)")
_PAGING_PARAMETER = re.compile(r"p|paged?|pg|offset|start")
_ROUTE_PARAMETERS = ("do", "action", "act", "route", "page", "view", "mode")
_SWITCH = re.compile(r"0|1|true|false|on|off|yes|no")
_ARTICLE = re.compile(
    r"(/[a-z]{2})?(/(blog|news|articles?|stories|magazine|(19|20)\d\d(/\d\d){1,2}))+"
    r"/(?P<verb>cancel|decline|reject|erase|destroy)-(?P<rest>[a-z]+(-[a-z]+)?)/?"
)
# These make a command of a slug even among articles.
_OBJECT = re.compile(
    r"all|my|this|it|now|last|(account|profile|order|subscription|membership|newsletter|plan|post"
    r"|article|comment|draft|edit|change|item|entry|invite|invitation|request|user|cookie)s?"
)
_CROSSES = frozenset("×✕✖✗✘❌🗑")


def words_of(text: str) -> list[str]:
    """Splits a text into words in lower case and without accents. `deleteItem` gives two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("ı", "i")
    bare = filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", spaced))
    return [word for word in re.split(r"[\s!-/:-@\[-`{-~]+", "".join(bare)) if word]


_VERBS = frozenset(words_of(_CHANGING))
# These are everyday words too, as in /rio-del-mar, /drop-earrings and /vote-2024.
_ONLY_ALONE = frozenset(words_of("del drop vote slet sil trash toggle reset hide snooze"))
# What style sheets call a control that takes something away, or its icon.
_REMOVING = frozenset(words_of("delete remove destroy trash dismiss close"))


def is_unsafe_link(url: str, node: Node, page_url: str) -> bool:
    """Whether opening it may change something. A link to a login form may end the session."""
    parts = urlsplit(url)
    if is_unsafe_address(url) or _leads_to_login(parts):
        return True
    if not isinstance(node, Element):
        return False
    text = link_text(node) or ""
    labels = {text, node.get("aria-label", ""), node.get("title", "")}
    names = [words_of(name) for name in _harmless_names(parts)]
    return (
        any(is_command(label) and words_of(label) not in names for label in labels)
        or _is_marked(node)
        or _is_control(node, text, parts, urlsplit(page_url))
    )


def is_unsafe_address(url: str) -> bool:
    parts = urlsplit(url)
    names = _harmless_names(parts)
    if any(is_command(step) for step in _steps(parts) if step not in names):
        return True
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        if is_command(name) or (value and _NONCE.search(name.lower())):
            return True
        is_a_filter = _FILTER_PARAMETER.fullmatch(name) and value in names
        is_named = is_a_filter or _SEARCH_PARAMETER.fullmatch(name)
        if not is_named and is_command(value.rpartition("/")[2]):
            return True
    return False


def _steps(parts: SplitResult) -> list[str]:
    steps = unquote(f"{parts.path}/{parts.fragment}").split("/")
    return [_SCRIPT_ENDING.sub("", step) for step in steps if step]


def _harmless_names(parts: SplitResult) -> list[str]:
    """What reads like a command, where the rest of the address shows it to be a thing's name.

    A slug without an id is not enough, as /account/cancel-plan needs none.
    """
    if parts.query:
        return ["trash"] if _lists_the_trash(parts) else []
    if parts.fragment:
        return []
    if article := _ARTICLE.fullmatch(parts.path):
        has_object = any(map(_OBJECT.fullmatch, article["rest"].split("-")))
        return [] if has_object else [f"{article['verb']}-{article['rest']}"]
    # Where "remover" is a verb, it comes before its object.
    product = re.fullmatch(r"(?:/20\d\d(?:/\d\d){1,2})?\D*/([a-z]+-remover)/?", parts.path)
    return [product[1]] if product else []


def _lists_the_trash(parts: SplitResult) -> bool:
    """Whether `status=trash` only filters. Beside an id or an action, it may move something."""
    has_filter = False
    for name, value in parse_qsl(parts.query):
        if _FILTER_PARAMETER.fullmatch(name) and value == "trash":
            has_filter = True
        elif not re.fullmatch(r"paged?|(\w+_)?type|order(by)?|sort", name):
            return False
    return has_filter and not re.search(r"\d|trash", parts.path)


def _leads_to_login(parts: SplitResult) -> bool:
    """Whether a link leads to a login form. A redirect there is followed, to show the expiry."""
    routes = [value for name, value in parse_qsl(parts.query) if name in _ROUTE_PARAMETERS]
    values = [route.rpartition("/")[2] for route in routes]
    return any(map(_LOGS_IN.fullmatch, (*_steps(parts)[-2:], *values)))


def is_command(text: str) -> bool:
    """Whether it is a verb, alone or with its object. A headline that holds one is not."""
    words = words_of(text[:100])
    named = [word for word in words if not word.isdecimal()]
    if not 0 < len(named) <= 3:
        return False
    if "".join(words) in _VERBS or LOGS_OUT.search(f"{text} {' '.join(words)}"):
        return True
    ends = {named[0], named[-1]} if len(named) < 3 else {named[0]}
    return not _VERBS.isdisjoint(ends - _ONLY_ALONE)


def _is_control(link: Element, text: str, target: SplitResult, page: SplitResult) -> bool:
    """Whether it is dressed as a button that acts on something, in whatever language."""
    query = [pair for pair in parse_qsl(target.query) if not _PAGING_PARAMETER.fullmatch(pair[0])]
    if not query and not re.search(r"\d", target.path):
        return False
    # Beside a caption, an icon may only be an ornament, as in a menu's entry for the trash.
    dressed = [link] if visible_text(link) else link.iter("*")
    classes = (words_of(name) for each in dressed for name in each.get("class", "").split())
    if text in _CROSSES or any(_REMOVING.intersection(words[-1:]) for words in classes):
        return True
    # A screen reader's label spells out what a short caption does.
    label = words_of(link.get("aria-label", ""))
    if label and label[0] in _VERBS and (label != words_of(text) or not visible_text(link)):
        return True
    added = set(query) - set(parse_qsl(page.query))
    is_switch = target.path == page.path and any(_SWITCH.fullmatch(value) for _, value in added)
    return is_switch and link.get("role") == "button"


def _is_marked(link: Element) -> bool:
    for name, value in link.items():
        if _MARKED_ATTRIBUTE.fullmatch(name) or (name == "onclick" and _ASKS.search(value)):
            return True
        if _METHOD_ATTRIBUTE.fullmatch(name) and value.lower() != "get":
            return True
    return "confirm" in words_of(link.get("class", ""))
