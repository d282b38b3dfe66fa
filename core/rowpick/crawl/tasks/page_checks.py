"""What a page is checked for as soon as it is read. `rowpick.audit` compares it with its peers."""

from dataclasses import dataclass, replace

from rowpick.document.nodes import Document
from rowpick.document.parsing.html import is_cut_off
from rowpick.extract.block_detection import LOGIN_EXPIRED, check_not_blocked
from rowpick.extract.encoding_check import encoding_note
from rowpick.extract.extractor import Extraction
from rowpick.extract.harvest import Harvest
from rowpick.recipe.model import PageType
from rowpick.recipe.steps import Login
from rowpick.web.failures import Failure, PageFailedError


@dataclass(frozen=True)
class PageChecks:
    """Each check raises where the page is not the one that was wanted."""

    login: Login | None = None
    has_fresh_login: bool = False
    must_be_signed_in: bool = False
    """Other pages of its type have been, and the run can log in again."""

    def check_not_blocked(self, document: Document, asked: str, extraction: Extraction) -> None:
        check_not_blocked(document, asked, extraction, self.login, is_fresh=self.has_fresh_login)

    def check_signed_in(self, found: Harvest) -> None:
        if self.must_be_signed_in and found.make and found.make.is_signed_in is False:
            raise PageFailedError(Failure(LOGIN_EXPIRED, cause="login"))


def with_damage_noted(found: Harvest, page: PageType, body: bytes, document: Document) -> Harvest:
    """Adds what only the bytes can tell: a doubtful encoding, or a page that breaks off."""
    if note := encoding_note(page, body, document, found):
        found = replace(found, note=found.note or note)
    if found.make and document.format == "html" and is_cut_off(body):
        found = replace(found, make=replace(found.make, is_cut_off=True))
    return found
