"""Whether two values say the same, though a list, a page and its data each write it their way."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

_AMOUNT = re.compile(
    r"(?:\D{0,3}\W|[A-Z]{3})?\s*(\d[\d.,\s]*?)(?:[.,](\d\d?))?\s*(?:\W{1,2}|[A-Z]{3})?"
)
_LABEL = re.compile(r"^[^:：\d]{2,30}[:：] ")
_TERM = re.compile(r"https?://schema\.org/")


def gist(value: str) -> str:
    """What is left of a value without its label, currency, case, spacing and punctuation."""
    value = _TERM.sub("", value.strip())
    if re.fullmatch(r"(https?:/)?/\S*", value):
        return urlsplit(value.replace("[", "")).path + "?" + value.partition("?")[2]
    if amount := _AMOUNT.fullmatch(_LABEL.sub("", value)):
        return re.sub(r"\D", "", amount[1]) + "." + (amount[2] or "").rstrip("0")
    return re.sub(r"[\W_]", "", value.casefold())


def gists(values: Iterable[str]) -> frozenset[str]:
    """The gists of a row's values, each also without what may be its label."""
    both = (each for value in values for each in (value, _LABEL.sub("", value)))
    return frozenset(map(gist, both)) - {""}
