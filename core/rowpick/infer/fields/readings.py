"""How a column reads its elements, so that it gives what a person would say is there."""

import re
from collections.abc import Sequence
from itertools import islice

from rowpick.document.nodes import Element, TextNode, TreeNode, element_of
from rowpick.document.tree import HEADINGS, has_own_text, is_shown, lineage, text_of
from rowpick.document.visible_text import visible_text
from rowpick.extract.non_text.controls import (
    CONTROL_TAGS,
    controls_in,
    field_value,
    is_ticked,
    kind_of_control,
    radio_group,
)
from rowpick.extract.non_text.icons import has_words, label_of_icon, name_of
from rowpick.extract.non_text.pictures import background_of, picture_by_sheet, picture_in
from rowpick.extract.non_text.ratings import (
    is_labelled_rating,
    is_rating,
    rating_classes,
    rating_of,
)
from rowpick.extract.non_text.script_links import address_near, own_address
from rowpick.extract.non_text.stars import count_glyphs, stars_in
from rowpick.extract.non_text.tooltips import is_in_tooltip
from rowpick.infer.page.class_names import NameRole, role_of
from rowpick.infer.page.click_targets import is_dash, is_wordless, subject_of
from rowpick.infer.scoring import THRESHOLDS, is_most
from rowpick.infer.words.boilerplate import JOINING_WORDS
from rowpick.infer.words.icons import ICON_FILE, ICON_WORD
from rowpick.recipe.fields import Field, Taken

_NARROWEST_PICTURE = 40
_LONGEST_NAME = 60
_WIDTH = re.compile(r"(?:^|;)\s*width\s*:\s*(\d{1,9})px")


def with_reading(field: Field, node: TreeNode, others: Sequence[TreeNode] = ()) -> Field:
    """Give the field a `take` if the node needs one. `others` are its matches in some rows."""
    nodes = list(dict.fromkeys((node, *others)))
    if isinstance(node, Element):
        elements = [each for each in nodes if isinstance(each, Element)]
        take = _beside_words(elements) if not is_wordless(node) else _without_words(elements)
        if take == "rating":
            return field.changed(take=take, type="number")
        if take is not None:
            return field.changed(take=take)
        if not any(map(text_of, elements)) and (pattern := _varying_class(elements)):
            return field.changed(attr="class", regex=pattern)
    texts = (each for each in nodes if isinstance(each, Element | TextNode))
    has_whole = any(is_in_tooltip(text_of(each), element_of(each)) for each in texts)
    return field.changed(take="whole") if has_whole else field


def shows_the_same(live: TreeNode, served: TreeNode) -> bool:
    """Whether no script has filled in the field, lit the stars or set the picture."""
    shown, sent = subject_of(live), subject_of(served)
    if not isinstance(shown, Element) or not isinstance(sent, Element) or not is_wordless(shown):
        return True
    take = _without_words([shown])
    if take in ("picture", "link", "name"):
        # Scripts swap in other sizes of a picture, and redraw icons.
        return any(read(sent) for read in (picture_in, address_near, name_of))
    return all(read(shown) == read(sent) for read in (rating_of, field_value, is_ticked) if take)


def differ_by_sheet(elements: Sequence[Element]) -> bool:
    """Whether a style sheet gives them pictures of their own, as it does not give icons."""
    return is_most(len(set(map(picture_by_sheet, elements)) - {None}), len(elements))


def are_echoes(values: Sequence[str], rows: Sequence[Element]) -> bool:
    """Whether most values only repeat words that stand in their rows. An address never does."""
    pairs = [(value, text_of(row)) for value, row in zip(values, rows, strict=True) if value]
    echoes = sum("/" not in value and _is_echo(value, text) for value, text in pairs)
    return is_most(echoes, len(pairs))


def _is_echo(label: str, text: str) -> bool:
    """Whether the label is made of the text's words, as "Photo of Ada" is beside "Ada Quill"."""
    own, others = (set(re.findall(r"\w+", each[:600].casefold())) for each in (label, text))
    shared = (own & others) - JOINING_WORDS
    return bool(own) and (own <= others or any(len(word) > 2 for word in shared))


def is_called_an_icon(picture: Element) -> bool:
    path = (picture_in(picture) or "").partition("?")[0]
    return ICON_WORD.search(f"{picture.get('class', '')} {path}") is not None


def is_small(element: Element) -> bool:
    styled = _WIDTH.search(element.get("style", "")) if element.tag != "img" else None
    width = styled[1] if styled else element.get("width", "")
    return width.isdecimal() and int(width[:9]) < _NARROWEST_PICTURE


def _beside_words(elements: list[Element]) -> Taken | None:
    first = elements[0]
    if not has_own_text(first) and background_of(first) and first.tag not in HEADINGS:
        # A click on the words that lie over a picture would have landed on their own element.
        return "picture"
    if is_labelled_rating(first):
        return "rating"
    if controls_in(first) and _has_only_labels(first):
        return _of_controls(elements)
    if first.tag == "td" and any(is_wordless(e) and _is_named_icon(e) for e in elements):
        return "name"
    return "link" if _is_one_button(elements) else None


def _is_one_button(elements: list[Element]) -> bool:
    """Whether all say the same, such as "View", and only their scripts' addresses differ."""
    is_scripted = all(each.get("href", "#").startswith(("#", "javascript:")) for each in elements)
    if not is_scripted or len(set(map(text_of, elements))) > 1:
        return False
    return len(set(map(own_address, elements)) - {None}) > max(len(elements) / 2, 1)


def _without_words(elements: list[Element]) -> Taken | None:
    bare = [each for each in elements if is_wordless(each)]
    if any(map(controls_in, bare)) and 2 * len(bare) > len(elements):
        return _of_controls(bare)
    if _are_ratings(bare):
        return "rating"
    names = [name_of(each) for each in bare]
    # An image whose address is a stand-in is yet to be loaded, unless a sprite draws an icon on it.
    images = (image for each in bare for image in islice(each.iter("img"), 1))
    has_pictures = any(map(picture_in, bare)) or not all(map(is_called_an_icon, images))
    if has_pictures and not _are_icons(bare):
        return "picture"
    if _are_links(bare, set(filter(None, names))):
        return "link"
    if all((name or "0").isdecimal() for name in names) and differ_by_sheet(bare):
        return "picture"
    is_named = any(name and name != text_of(each) for each, name in zip(bare, names, strict=True))
    return "name" if is_named else "ticked" if _have_one_mark(elements) else None


def _have_one_mark(cells: list[Element]) -> bool:
    """Whether some of a table's cells hold one and the same drawing, and the others nothing."""
    if any(each.tag != "td" or text_of(each) for each in cells):
        return False
    drawings = {tuple(path.get("d") for path in e.iter("path")) if len(e) else None for e in cells}
    return len(drawings) == 2 and set(map(is_ticked, cells)) == {True, False}


def _are_links(elements: list[Element], names: set[str]) -> bool:
    """An icon that is the same on every link, or is that of its file's type, is no value."""
    links = (e for e in elements if not has_words(text_of(next(e.iterancestors("a"), e))))
    addresses = set(filter(None, map(address_near, links)))
    endings = {each.partition("?")[0].rpartition(".")[2][:3].lower() for each in addresses}
    are_file_types = any(len(end) == 3 and end in "\n".join(names).lower() for end in endings)
    is_varied = len(addresses) > len(names) or len(elements) == 1
    return bool(addresses) and (are_file_types or (len(names) < 2 and is_varied))


def _of_controls(elements: list[Element]) -> Taken:
    controls = next(filter(None, map(controls_in, elements)))
    first, kind = controls[0], kind_of_control(controls[0])
    if kind == "checkbox":
        return "ticked" if len(controls) == 1 else "value"
    if kind != "radio":
        return "value"
    # Where each row has one button of the same group, what a row says is whether it is chosen.
    in_rows = {each for element in elements[1:] for each in controls_in(element)}
    group = radio_group(first)
    return "value" if len(group) > 1 and in_rows.isdisjoint(group) else "ticked"


def _has_only_labels(element: Element) -> bool:
    if element.tag == "label":
        return element.find(".//select") is not None or element.find(".//textarea") is not None
    parts = set(element.iterdescendants("label", "legend", *CONTROL_TAGS))
    return not has_words(visible_text(element, without=parts))


def _are_ratings(elements: list[Element]) -> bool:
    rated = [each for each in elements if is_rating(each)]
    rated = [each for each in rated if rating_of(each) is not None or len(stars_in(each)) >= 3]
    # Stars that are typed out, and say just what the rating is, are text like any other.
    is_typed = (not len(each) and count_glyphs(text_of(each)) == rating_of(each) for each in rated)
    return not all(is_typed) and not _is_mark(rated)


def _is_mark(elements: list[Element]) -> bool:
    """A lone star, as on a favourite, is an icon."""
    return all(
        len(each) <= 1 and not rating_classes(each) and rating_of(each) in (0, 1)
        for each in elements
    )


def _is_named_icon(element: Element) -> bool:
    has_icon = any(map(is_shown, element)) and not is_dash(element)
    if not has_icon or name_of(element) in (None, text_of(element)):
        return False
    return not picture_in(element) or _are_icons([element])


def _are_icons(elements: list[Element]) -> bool:
    """Whether the pictures stand for names, and these are not what the rows say anyway."""
    pictures = {each: address for each in elements if (address := picture_in(each))}
    names = {each: label for each in pictures if (label := label_of_icon(each))}
    if not names or len(names) < THRESHOLDS.most * len(pictures):
        return False
    addresses, labels = {pictures[each] for each in names}, set(names.values())
    is_vague = len(labels) < len(addresses) / 2 or (len(labels) == 1 and len(addresses) > 1)
    if is_vague or max(map(len, labels)) > _LONGEST_NAME:
        return False
    if is_most(sum(_is_said_beside(each, label) for each, label in names.items()), len(names)):
        return False
    pairs = {(pictures[each], label) for each, label in names.items()}
    is_set = len(pairs) == len(labels) == len(addresses) <= THRESHOLDS.repeated_icons * len(names)
    return is_set or 2 * sum(_looks_like_icon(each, pictures[each]) for each in names) > len(names)


def _is_said_beside(element: Element, label: str) -> bool:
    around = (text_of(each) for each in islice(lineage(element), 4) if each.tag != "body")
    return _is_echo(label, next(filter(has_words, around), ""))


def _looks_like_icon(element: Element, address: str) -> bool:
    image = next(element.iter("img"), element)
    is_named_so = ICON_FILE.search(address.partition("?")[0]) is not None
    return is_small(image) or is_called_an_icon(image) or is_named_so


def _varying_class(elements: list[Element]) -> str | None:
    """A pattern for the one class in which empty elements differ, as `dot green` and `dot red`."""
    lists = [each.get("class", "").split() for each in elements]
    shared = set(lists[0]).intersection(*lists)
    own = [[name for name in names if name not in shared] for names in lists]
    found = [names[0] for names in own if names]
    if not found or max(map(len, own)) > 1 or any(role_of(e) is NameRole.GENERATED for e in found):
        return None
    names = lists[own.index([found[0]])]
    before = names[: names.index(found[0])]
    family = min((re.sub(r"[^-_]*$", "", name) for name in found), key=len)
    if family and all(name.startswith(family) for name in found):
        return rf"(?<!\S){re.escape(family)}(\S+)".replace(r"\-", "-")
    start = rf"{re.escape(before[-1])}\s+".replace(r"\-", "-") if before else "^"
    is_last = names[-1] == found[0]
    return rf"{start}(\S+)" if is_last or len(found) == len(lists) else None
