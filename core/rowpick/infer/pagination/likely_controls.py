"""The controls that are worth a click, to learn whether they bring more of a list."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from rowpick.document.nodes import Document, Element
from rowpick.document.tree import has_own_text, holder, lineage, shown_elements, text_of
from rowpick.document.visible_text import is_hidden
from rowpick.extract.following.unsafe_clicks import unsafe_click
from rowpick.extract.following.unsafe_links import is_unsafe_link
from rowpick.infer.pagination.buttons import is_more_button
from rowpick.infer.pagination.next_links import (
    advance,
    captions,
    is_disabled,
    next_score,
    target_of,
    turns_a_widget,
)
from rowpick.infer.pagination.page_numbers import label_of, number_of
from rowpick.infer.scoring import THRESHOLDS
from rowpick.infer.words import pagination as words
from rowpick.infer.words import words_of
from rowpick.infer.words.more import MENTIONS_MORE, MORE_NAMES
from rowpick.web.addresses import host_of

_LONGEST_CAPTION = 70
# Between a list's last row and its button there may be a count, or a pager's numbers.
_TEXTS_BELOW_A_LIST = 16
_ELEMENTS_BELOW_A_LIST = 200
_ASKS = re.compile(r"confirm", re.IGNORECASE)
_SCRIPT_ATTRIBUTE = re.compile(r"on|hx-|up-|x-|@|data-")
_POINTS_BACK = re.compile(r"[<‹«←◀❮|]+")
_NO_ADDRESS = re.compile(r"#?!?$|javascript:", re.IGNORECASE)
_TYPED_INTO = (
    ".//textarea | .//input[not(@type) or contains('text search email password tel', @type)]"
)


class Sign(IntEnum):
    """How plainly a control says that it brings more rows."""

    NONE = 0
    HINT = 1
    PLAIN = 2


class Control(NamedTuple):
    """Something to click that neither buys, deletes nor sends, as far as its markup tells."""

    element: Element
    sign: Sign
    may_turn: bool
    """Whether rows that it shows in the place of the present ones may be the list's own."""
    is_below: bool
    """Whether it stands just below the rows."""

    @property
    def caption(self) -> str:
        return caption_of(self.element)


def likely_controls(
    document: Document, rows: Sequence[Element], pointed_at: Sequence[Element]
) -> list[Control]:
    """Give those that look like a pager's anywhere, and any just below the rows, likeliest first.

    `pointed_at` are the elements that only their mouse pointer shows to be buttons.
    """
    among_rows, below = set(rows), set(_below(rows[-1]))
    scores: dict[Control, float] = {}
    for element in usable_controls(document, pointed_at):
        row = holder(element, among_rows)
        if row is not None and (row is not rows[-1] or _has_its_like(rows[:-1], element)):
            continue
        score = next_score(document, element)
        sign = _sign_of(document, element, score)
        is_below = element in below or (row is not None and sign > Sign.NONE)
        # Elsewhere, "more" unfolds a filter or a text.
        is_pagers = sign is Sign.PLAIN or (score > 0 and not text_of(element))
        is_likely = is_below or (is_pagers and not is_more_button(document, element))
        if is_likely and score >= 0 and _may_be_pressed(document, element, rows[-1], sign):
            scores[Control(element, sign, not _leads_elsewhere(document, element), is_below)] = (
                score
            )
    ranked = sorted(scores, key=lambda each: (-each.sign, not each.is_below, -scores[each]))
    return _without_twins(ranked)


def usable_controls(document: Document, pointed_at: Sequence[Element]) -> Iterator[Element]:
    """Give every control that can be seen and is not switched off, in document order."""
    pointed = set(pointed_at)
    for element in shown_elements(document.root):
        if not _is_native(element):
            is_scripted = element in pointed or element.get("onclick") is not None
            if not is_scripted or element.tag in ("label", "select", "summary", "input"):
                continue
            if any(map(_is_native, islice(element.iterdescendants("*"), 12))):
                continue
        is_unseen = any(map(is_hidden, lineage(element)))
        if not (is_unseen or is_off(element)) and len(text_of(element)) <= _LONGEST_CAPTION:
            yield element


def is_off(control: Element) -> bool:
    return is_disabled(control) or control.get("disabled") is not None


def caption_of(control: Element) -> str:
    value = control.get("value", "") if control.tag == "input" else ""
    # An icon font's sign cannot be printed.
    return value or next((each for each in captions(control) if each and each.isprintable()), "")


def number_on(control: Element) -> int | None:
    value = control.get("value", "") if control.tag == "input" else ""
    return int(value) if re.fullmatch(r"[0-9]{1,5}", value) else number_of(control)


def _is_native(element: Element) -> bool:
    if element.tag == "input":
        return element.get("type") in ("submit", "button", "image")
    return element.tag in ("a", "button") or element.get("role") in ("button", "link")


def _sign_of(document: Document, control: Element, score: float) -> Sign:
    caption = caption_of(control)
    says_next = words.SAYS_NEXT.fullmatch(caption.strip(" >»›"))
    if score >= THRESHOLDS.next_link or says_next or is_more_button(document, control):
        return Sign.PLAIN
    names = " ".join(f"{e.get('class')} {e.get('id')}" for e in islice(lineage(control), 2))
    is_named = not MORE_NAMES.isdisjoint(words_of(names))
    is_worded = number_on(control) or label_of(control) or MENTIONS_MORE.search(caption)
    return Sign.HINT if score > 0 or is_named or is_worded else Sign.NONE


def _may_be_pressed(document: Document, control: Element, last_row: Element, sign: Sign) -> bool:
    if unsafe_click(control) or any(_ASKS.search(f"{k} {v}") for k, v in control.items()):
        return False
    goes_back = sign < Sign.PLAIN and words.SAYS_ELSEWHERE.search(caption_of(control))
    if goes_back or control.get("role") == "tab" or turns_a_widget(document, control):
        return False
    if sign is Sign.NONE and _POINTS_BACK.fullmatch(text_of(control)):
        return False
    if (url := target_of(document, control)) is not None:
        # A script may fetch what the link leads to, and add it to the page.
        is_scripted = any(map(_SCRIPT_ATTRIBUTE.match, control.attrib))
        may_add = sign > Sign.NONE and (is_scripted or _is_here(url, document.url))
        goes_on = may_add or advance(document.url, url) > 0
        is_own = host_of(url) == host_of(document.url)
        return is_own and goes_on and not is_unsafe_link(url, control, document.url)
    # What is left of real addresses leads to a place in this page, or to another program.
    if sign is Sign.NONE and not _NO_ADDRESS.match(control.get("href", "").strip()):
        return False
    # A form of its own, with a box to type into, is there to send something.
    form = next(control.iterancestors("form"), None)
    return form is None or form in lineage(last_row) or not form.xpath(_TYPED_INTO)


def _leads_elsewhere(document: Document, control: Element) -> bool:
    """Whether it links to a page that may be another list's, however like this one it looks."""
    url = target_of(document, control)
    return url is not None and not _is_here(url, document.url) and advance(document.url, url) <= 0


def _is_here(url: str, here: str) -> bool:
    return urlsplit(url).path == urlsplit(here).path


def _below(last_row: Element) -> Iterator[Element]:
    """Give what follows the list, up to the next heading or the page's footer."""
    texts = count = 0
    for outer in lineage(last_row):
        if outer.tag in ("body", "main"):
            return
        for beside in outer.itersiblings("*"):
            is_footer = beside.tag == "footer" and bool(beside.xpath("parent::body"))
            if beside.tag == "aside" or is_footer or is_hidden(beside):
                continue
            for element in shown_elements(beside):
                texts, count = texts + has_own_text(element), count + 1
                is_far = texts > _TEXTS_BELOW_A_LIST or count > _ELEMENTS_BELOW_A_LIST
                if is_far or element.tag in ("h1", "h2", "h3"):
                    return
                yield element


def _has_its_like(rows: Sequence[Element], control: Element) -> bool:
    """A "more" tile may be built as a row is, but no other row has its button."""
    others = (each for row in rows[-5:] for each in row.iter(str(control.tag)))
    return any(caption_of(each) == caption_of(control) for each in others)


def _without_twins(controls: list[Control]) -> list[Control]:
    """Keep one of a pager above and below the list, and of a pager's numbers the likeliest."""
    kept: dict[object, Control] = {}
    for control in controls:
        element = control.element
        if (label := number_on(element)) == 1:
            continue
        looks = [(each.tag, each.get("class"), each.get("d")) for each in element.iter("*")]
        is_told_apart = control.caption and label is None
        key = repr((control.caption, looks)) if is_told_apart else element
        kept.setdefault("a number" if label else key, control)
    return list(kept.values())
