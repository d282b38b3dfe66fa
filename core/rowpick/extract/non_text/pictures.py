"""The address of the picture that an element shows, as an image or as a background."""

import re
from itertools import islice

from rowpick.document.html_tree import styles_of
from rowpick.document.nodes import Element
from rowpick.document.visible_text import is_hidden

_LAZY_IMAGE = re.compile(r"data-(.*-)?(src|original|lazy|image|img|echo|hires|full|large)")
_LAZY_BACKGROUND = re.compile(r"data-(.*-)?(bg|background)(set|-?(image|img|src|url|set|multi))?")
_PLACEHOLDER = re.compile(
    r"^(data:|about:|#|$)|(blank|spacer|placeholder|pixel|transparent|loading|loader|1x1)[^/]*$",
    re.IGNORECASE,
)
_PICTURE_FILE = re.compile(r"\.(avif|bmp|gif|ico|jpe?g|png|svg|tiff?|webp)($|[?#\s])", re.I)
_URL = re.compile(
    r"""(?:url\(|image-set\((?=\s*["']))\s*"""
    r"""(?:"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|((?:\\.|[^)\\])*))""",
    re.IGNORECASE,
)
# A semicolon inside quotes or brackets, as in an address, does not end a declaration.
_DECLARATION = re.compile(r"""(?:^|;)\s*([\w-]+)\s*:((?:"[^"]*"|'[^']*'|\([^()]*\)|[^;])*)""")
_ESCAPE = re.compile(r"\\(?:([0-9a-fA-F]{1,5})\s?|(.))")
_FIRST_OF_SET = re.compile(r"\S*[^\s,]")
_ELEMENTS_SEARCHED = 40


def picture_in(element: Element) -> str | None:
    """The address, as written, of the element's own picture or else of the first inside it."""
    for each in islice(element.iter("*"), _ELEMENTS_SEARCHED):
        if (address := own_picture(each)) and (each is element or not is_hidden(each)):
            return address
    return None


def picture_by_sheet(element: Element) -> str | None:
    """Most such backgrounds are icons or decoration, so this comes after every other picture."""
    styles = styles_of(element)
    leaves = (each for each in islice(element.iter("*"), _ELEMENTS_SEARCHED) if not len(each))
    return next(filter(None, map(styles.background, leaves)), None)


def own_picture(element: Element) -> str | None:
    if element.tag == "img" or (element.tag == "input" and element.get("type") == "image"):
        name = picture_attribute(element) or "src"
        address = element.get(name, "").strip()
        if _PLACEHOLDER.search(address):
            return background_of(element)
        return _first_of(address) if name.endswith("srcset") else address
    if element.tag == "image":
        return element.get("href") or element.get("xlink:href")
    return element.get("poster") or background_of(element)


def picture_attribute(image: Element) -> str | None:
    """The attribute with the real picture. Until a script swaps it in, `src` is a stand-in."""
    lazy = [name for name in image.attrib if _LAZY_IMAGE.fullmatch(name)]
    for name in (*sorted(lazy, key=len), "src", "data-srcset", "data-lazy-srcset", "srcset"):
        if _is_real(image.get(name, "").strip()):
            return name
    return "src" if image.get("src") else None


def background_of(element: Element) -> str | None:
    """What a script will make the background comes before the stand-in that the style has."""
    for name, value in element.items():
        if name == "background" or name.startswith("data-"):
            address = _lazy_background(element, name, value.strip())
            if address is not None and _is_real(address):
                return address
    return _in_style(element.get("style", ""))


def is_picture_file(address: str) -> bool:
    return _PICTURE_FILE.search(address) is not None


def _lazy_background(element: Element, name: str, value: str) -> str | None:
    if name == "data-style":
        return _in_style(value)
    is_background = name == "background" or _LAZY_BACKGROUND.fullmatch(name) is not None
    # On a whole card, `data-image` is a note for scripts, such as what to share.
    is_empty = not len(element) and not (element.text or "").strip()
    is_lazy = is_empty and _LAZY_IMAGE.fullmatch(name) and is_picture_file(value)
    if not is_background and not is_lazy:
        return None
    if "url(" in value:
        return _in_style(f"background: {value}")
    if name.endswith("set"):
        return _first_of(value)
    # The same attributes hold colours and opacities too.
    is_address = is_picture_file(value) or ("/" in value and "(" not in value)
    return value if is_address else None


def _in_style(style: str) -> str | None:
    if "(" not in style:
        return None
    # Of two declarations, the later counts.
    for name, value in reversed(_DECLARATION.findall(style)):
        if name.lower() in ("background", "background-image") or name.startswith("--"):
            for spellings in _URL.findall(value):
                address = _ESCAPE.sub(_unescaped, "".join(spellings).strip())
                if _is_real(address):
                    return address
    return None


def _unescaped(escape: re.Match[str]) -> str:
    if escape[2]:
        return escape[2]
    code = int(escape[1], 16)
    return "\ufffd" if not code or 0xD800 <= code <= 0xDFFF else chr(code)


def _first_of(srcset: str) -> str | None:
    first = _FIRST_OF_SET.match(srcset)
    return first[0] if first else None


def _is_real(address: str) -> bool:
    is_address = re.search(r"[./]", address) is not None
    return is_address and not _PLACEHOLDER.search(address) and "{" not in address
