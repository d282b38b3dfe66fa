"""What a class or an id says about its element, judged by its spelling."""

import re
from enum import Enum
from functools import lru_cache


class NameRole(Enum):
    MEANINGFUL = "says what the element is, like `price`"
    LAYOUT = "says how it looks or where it stands, like `mt-4`"
    GENERATED = "was made by a build tool and changes with each release, like `css-1x9k2f`"
    NUMBERED = "belongs to one item, like `post-4711`"
    STATE = "comes and goes, like `odd` or `is-active`"


_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_STATE = re.compile(
    r"(^|[-_])(odd|even|alt|alternate|first|last|active|inactive|selected|current|open|closed"
    r"|hover|focus|visited|loaded|loading|lazy\w*|visible|hidden|show|hide|disabled|expanded"
    r"|collapsed|featured|sticky|highlight(ed)?|unread|(in|out-?of)-?stock|sold-?out)(row)?$"
    r"|(^|--|\b)(is|has|no|not|with)[-_]|^(row|bg|line|tr)[-_]?(odd|even|alt|[012ab])$"
    r"|^(category|tag|status|format|product_cat|product_tag)-"
    r"(?!(name|title|label|link|list|item|text|badge|card|page)s?$)",
    re.IGNORECASE,
)
_LAYOUT = re.compile(
    r"(u-|tw-|d-)?-?("
    r"[mp][trblxyse]?-.*|[mp][trblxy]?\d+|(min-|max-)?[wh]-.*|(col|span|grid|offset)[-_]?\d.*"
    r"|(col|gap|space|flex|justify|items|self|align|order|float|pull|push|font|fw|fs|leading"
    r"|tracking|bg|border|rounded|shadow|opacity|z|overflow|whitespace|line-clamp|object|aspect"
    r"|inset|cursor|transition|duration|ease|hidden|visible|size|position|display|margin|padding"
    r"|basis|shrink|grow|ring|outline|decoration|underline|break|divide|uk|pure|has|color)(-.*)?"
    r"|text-.*|grid-(cols|rows)-.*|(top|left|right|bottom)-\d.*|(small|medium|large)-\d+"
    r"|(sm|md|lg|xl|xs)-.*|inline(-.*)?|block|grid|row|columns?|container(-fluid)?|wrap(per)?"
    r"|inner|outer|clear(fix)?|cf|left|right|center(ed)?|top|bottom|relative|absolute|fixed|group"
    r"|bold|italic|small|large|big|uppercase|lowercase|capitalize|truncate|nowrap|muted|f[lr\d]"
    r"|btn-(lg|sm|xs|block|primary|secondary|default|link|outline.*)|lh-.*|pointer-events-.*"
    r"|img-(fluid|responsive)|list-(unstyled|inline|none)|stretched-link|antialiased|isolate"
    r"|(\w+-)[mp][trblxy]-\d+|red|green|blue|black|white|gr[ae]y|h[1-6]|ng-.*|sr-only|none|.)",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"(css|sc|jsx|jss|svelte|emotion|astro|styled)-[\w-]+|jss\d+|_[a-zA-Z0-9_-]{4,}"
    r"|(ember|react-aria|radix-|yui_|ext-gen|mui-)\w*\d.*"
)
_PLAIN = re.compile(r"[^\W\d][\w-]*")
# CSS modules keep the author's name and add a hash: `Card_title__3xK9a`.
_MODULE = re.compile(r"(.{4,}?(?:__|--|_|-))[A-Za-z0-9_-]{5,8}")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def is_plain(name: str) -> bool:
    """Whether CSS can spell the name without escapes."""
    return _PLAIN.fullmatch(name) is not None


@lru_cache(maxsize=16384)
def role_of(name: str) -> NameRole:
    if _STATE.search(name):
        return NameRole.STATE
    if not is_plain(name) or _LAYOUT.fullmatch(name):
        return NameRole.LAYOUT
    if _GENERATED.fullmatch(name) or any(map(_is_hash, re.split(r"[-_]+", name))):
        return NameRole.GENERATED
    if re.search(r"\d{3}|[-_]\d+($|[-_])", name):
        return NameRole.NUMBERED
    return NameRole.MEANINGFUL


def _is_hash(part: str) -> bool:
    """Letters and digits, or small and capital letters, mixed as no word mixes them."""
    pieces = _WORD.findall(part)
    if len(part) < 5 or part.isdigit() or not part.isascii():
        return False
    longest_word = max((len(piece) for piece in pieces if piece.isalpha()), default=0)
    if len(pieces) >= 3:
        return longest_word <= 3 or len(part) / len(pieces) < 2.5
    return len(pieces) == 2 and not re.search("[aeiouy]", part, re.IGNORECASE)


def stem_of(name: str) -> str | None:
    """The part that lasts of a name that ends in a hash or a number."""
    sort = role_of(name)
    if sort not in (NameRole.GENERATED, NameRole.NUMBERED):
        return None
    found = re.fullmatch(r"(\D{3,}?)\d[\d_-]*", name) or _MODULE.fullmatch(name)
    if found is None or _GENERATED.fullmatch(found[1] + "x"):
        return None
    return found[1] if role_of(found[1]) is NameRole.MEANINGFUL else None


@lru_cache(maxsize=16384)
def stable_among(classes: str) -> frozenset[str]:
    """The classes in this attribute that elements of the same kind would share."""
    return frozenset(
        re.sub(r"\d+", "0", name) if role_of(name) is NameRole.NUMBERED else name
        for name in classes.split()
        if role_of(name) is not NameRole.STATE
    )
