"""Keeping scraped text from acting as markup in a message."""

import re
from urllib.parse import quote

_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_LOOKALIKES = dict(zip("<>@*`~|[]\\_&:{", "‹›＠∗ˋ∼∣［］＼＿＆∶｛", strict=True))
# Some signs are markup anywhere. The others are only at a word's edge, in an entity or an emoji.
_MARKUP = re.compile(
    r"(?P<address>https?://[^\s<>]+)|[<>@*`~|{\[\]\\]"
    r"|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|:(?=[\w+-]+:)(?<!\d:)"
)


def on_one_line(text: str) -> str:
    return _UNSEEN.sub(" ", text).strip()


def without_markup(text: str) -> str:
    """Puts signs that look alike in the place of those that chats read as mentions or styles.

    Each chat has escapes of its own, and Apprise applies none to a plain text for Slack.
    """

    def harmless(found: re.Match[str]) -> str:
        if found["address"]:
            return quote(found[0], safe=":/?&=#%+,;")
        return _LOOKALIKES[found[0]]

    return _MARKUP.sub(harmless, text)
