"""What of an item's address stays the same from one visit to the next."""

import re

from rowpick.web.addresses import is_web, page_key

_OF_THE_VISIT = re.compile(
    r"(\w*sess\w*|\w*sid|cftoken)=[^&]{16,}"
    r"|(_?pos|position|rank|index|row|offset)=\d+"
    r"|(ref_?|referr?er|spm|trk|tracking_?id|(click|search|request)_?id)=.*",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";\w*sess\w*=[^/?#]*|/\(S\(\w+\)\)", re.IGNORECASE)


def lasting_address(text: str) -> str:
    """The address without its session, tracking and place in a list. Other text stays as it is."""
    if not is_web(text):
        return text
    address, sign, anchor = text.partition("#")
    path, _, query = page_key(_SESSION_IN_PATH.sub("", address)).partition("?")
    pairs = [pair for pair in query.split("&") if pair and not _OF_THE_VISIT.fullmatch(pair)]
    return f"{path}{'?' if pairs else ''}{'&'.join(pairs)}{sign}{anchor}"


def without_query(text: str) -> str:
    return re.sub(r"\?[^#]*", "", lasting_address(text), count=1) if is_web(text) else text
