"""Links that would change something for a user who is logged in: delete, cancel, log out.

HTTP says that a GET is safe, and many sites do not keep to that. A link that is wrongly left costs
one page, which the run counts. One that is wrongly opened costs the user's data.
"""

import re
import unicodedata
from urllib.parse import parse_qsl, unquote, urlsplit

from rowpick.document.nodes import Element, Node
from rowpick.extract.references import link_text

LOGS_OUT = re.compile(
    r"(?<![^\W\d_])(?:(?:log|sign|logga?)[-_ ]?(?:out|off|ut)|abmelden|ausloggen|d[eé]connexion"
    r"|d[eé]connecter|cerrar[-_ ]?sesi[oó]n|salir|sair|esci|disconnetti|uitloggen|afmelden|wyloguj"
    r"|odhl[aá]sit|[cç][iı]k[iı][sş]|выход|выйти|退出|注销|登出|ログアウト|로그아웃)(?![^\W\d_])",
    re.IGNORECASE,
)
_CHANGING = (
    "delete del remove destroy erase purge trash discard drop cancel unsubscribe deactivate "
    "disable enable activate revoke reset approve unapprove reject decline unpublish toggle "
    "unfollow unfriend unwatch vote upvote downvote rollback revert addtocart addtobasket "
    "markread markasread markallread "
    "loschen loeschen entfernen stornieren kundigen kuendigen abbestellen deaktivieren "
    "supprimer effacer retirer annuler resilier desactiver desabonner desinscrire "
    "eliminar borrar quitar cancelar anular desactivar excluir apagar remover deletar desativar "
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


def _words(text: str) -> list[str]:
    """In lower case and without accents, with `deleteItem` as two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("ı", "i")
    bare = (
        each for each in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(each)
    )
    return [word for word in re.split(r"[\s!-/:-@\[-`{-~]+", "".join(bare)) if word]


_VERBS = frozenset(_words(_CHANGING))
# These are everyday words too, as in /rio-del-mar, /drop-earrings and /vote-2024.
_ONLY_ALONE = frozenset({"del", "drop", "vote", "slet", "sil", "trash", "toggle", "reset"})


def is_unsafe_link(url: str, node: Node) -> bool:
    if isinstance(node, Element) and (_is_marked(node) or _is_command(link_text(node) or "")):
        return True
    return is_unsafe_address(url)


def is_unsafe_address(url: str) -> bool:
    parts = urlsplit(url)
    steps = unquote(f"{parts.path}/{parts.fragment}").split("/")
    if any(_is_command(_SCRIPT_ENDING.sub("", step)) for step in steps):
        return True
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        if _is_command(name) or (value and _NONCE.search(name.lower())):
            return True
        if not _SEARCH_PARAMETER.fullmatch(name) and _is_command(value.rpartition("/")[2]):
            return True
    return False


def _is_command(text: str) -> bool:
    """A verb, alone or with its object. A headline that has one among its words is not."""
    words = _words(text[:100])
    named = [word for word in words if not word.isdecimal()]
    if not 0 < len(named) <= 3:
        return False
    if "".join(words) in _VERBS or LOGS_OUT.search(f"{text} {' '.join(words)}"):
        return True
    ends = {named[0], named[-1]} if len(named) < 3 else {named[0]}
    return not _VERBS.isdisjoint(ends - _ONLY_ALONE)


def _is_marked(link: Element) -> bool:
    for name, value in link.items():
        if _MARKED_ATTRIBUTE.fullmatch(name) or (name == "onclick" and _ASKS.search(value)):
            return True
        if _METHOD_ATTRIBUTE.fullmatch(name) and value.lower() != "get":
            return True
    return "confirm" in _words(link.get("class", ""))
