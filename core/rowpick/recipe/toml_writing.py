"""A recipe as TOML text, changing no more of the earlier text than the edits require."""

import re
import tomllib
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import tomlkit
from tomlkit import items
from tomlkit.exceptions import TOMLKitError

from rowpick.recipe.checks import RecipeError
from rowpick.recipe.model import Recipe
from rowpick.recipe.plain_data import recipe_from_data, recipe_to_data

_STRING_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'"
    r"|(#[^\r\n]*)",
    re.DOTALL,
)
_HEADING = re.compile(r"(?:^#.*\n)*^\[", re.MULTILINE)
_ONE_LINE_WIDTH = 100


def recipe_text(recipe: Recipe, earlier_text: str = "") -> str:
    data = recipe_to_data(recipe)
    earlier = earlier_text.replace("\r\n", "\n")
    text = _edited(earlier, data)
    if text is None:
        document = tomlkit.document()
        _merge(document, {}, data, ())
        text = document.as_string()
    # A comment whose line has gone, or cannot be edited in place, is still the user's work.
    lost = Counter(_comments(earlier)) - Counter(_comments(text))
    text = re.sub(r"(?<=[^\n])\n(?=\[)", "\n\n", text) if not earlier else text
    text = text.rstrip("\n") + "\n"
    if lost:
        text += "\n" + "".join(f"{comment}\n" for comment in lost.elements())
    return text.replace("\n", "\r\n") if "\r\n" in earlier_text else text


def _edited(text: str, data: dict[str, Any]) -> str | None:
    """Changes the text to say `data`, or gives None where its layout cannot be made to."""
    try:
        document = tomlkit.parse(text.rstrip("\n") + "\n")
        _merge(document, _data_in(text), data, ())
        edited = document.as_string()
        if list(_data_in(edited)["pages"]) != list(data["pages"]):
            edited = _with_pages_in_order(edited, list(data["pages"]))
        # As text, because the order of page types and columns matters and == ignores it.
        is_right = repr(_data_in(edited)) == repr(data)
    except (TOMLKitError, RecipeError, ValueError, LookupError):
        return None
    # tomlkit may copy a comment to each of the tables that replace its own.
    return edited if is_right and Counter(_comments(edited)) <= Counter(_comments(text)) else None


def _with_pages_in_order(text: str, names: list[str]) -> str:
    """Each heading moves with the comments above it, which to tomlkit end the table before."""

    def place(section: str) -> int:
        pages = tomllib.loads(section).get("pages")
        return names.index(next(iter(pages))) if pages else -1

    starts = [heading.start() for heading in _HEADING.finditer(text)]
    sections = [text[start:end] for start, end in pairwise([0, *starts, len(text)])]
    return "".join(section.strip("\n") + "\n\n" for section in sorted(sections, key=place))


def _data_in(text: str) -> dict[str, Any]:
    return recipe_to_data(recipe_from_data(tomllib.loads(text)))


def _comments(text: str) -> list[str]:
    return [comment.rstrip() for comment in _STRING_OR_COMMENT.findall(text) if comment]


def _merge(table: Any, old: dict[str, Any], new: dict[str, Any], path: tuple[str, ...]) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        before = old.get(key)
        if repr(before) == repr(value) and key in table:
            continue
        has_comments = isinstance(table.get(key), items.Array) and _comments(table[key].as_string())
        if isinstance(value, list) and isinstance(before, list) and has_comments:
            _merge_list(table[key], before, value, (*path, key))
        elif not (isinstance(value, dict) and isinstance(before, dict) and value and before):
            table[key] = _item(value, (*path, key), inline=isinstance(table, items.InlineTable))
        elif len(path) == 2 and key == "fields" and list(before) != list(value):
            table[key] = _rearranged(table[key], before, value, (*path, key))
        else:
            _merge(table[key], before, value, (*path, key))


def _merge_list(array: items.Array, old: list[Any], new: list[Any], path: tuple[str, ...]) -> None:
    changes = SequenceMatcher(a=list(map(repr, old)), b=list(map(repr, new))).get_opcodes()
    for kind, old_start, old_end, new_start, new_end in reversed(changes):
        if kind != "equal":
            for offset, value in enumerate(new[new_start:new_end]):
                array.insert(old_end + offset, _item(value, (*path, ""), inline=True))
            del array[old_start:old_end]


def _rearranged(
    table: Any, old: dict[str, Any], new: dict[str, Any], path: tuple[str, ...]
) -> items.Item:
    """A page type's fields in their new order, each with the comments written for it."""
    if not isinstance(table, items.Table):
        return _item(new, path, inline=isinstance(table, items.InlineTable))
    above: dict[str, list[items.Item]] = {}
    loose: list[items.Item] = []
    for key, item in table.value.body:
        if key is None:
            loose.append(item)
        else:
            above[key.key], loose = loose, []
    earlier_names = _earlier_names(old, new)
    fields = tomlkit.table()
    fields.trivia.comment_ws, fields.trivia.comment = table.trivia.comment_ws, table.trivia.comment
    for name, value in new.items():
        item = _item(value, (*path, name), inline=True)
        if (earlier := earlier_names.get(name)) is not None:
            for line in above.pop(earlier):
                fields.raw_append(None, line)
            written: Any = table.item(earlier)
            if old[earlier] == value and not isinstance(written, items.Table):
                item = written
            item.trivia.comment_ws = written.trivia.comment_ws
            item.trivia.comment, item.trivia.trail = written.trivia.comment, "\n"
        fields.raw_append(name, item)
    for line in (*(line for lines in above.values() for line in lines), *loose):
        fields.raw_append(None, line)
    return fields


def _earlier_names(old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
    """What each field was called before. A new name with a vanished field's keys is a rename."""
    vanished = [name for name in old if name not in new]
    names = {name: name for name in new if name in old}
    for name in new:
        earlier = next((each for each in vanished if old[each] == new[name]), None)
        if name not in old and earlier is not None:
            names[name] = earlier
            vanished.remove(earlier)
    return names


def _item(value: Any, path: tuple[str, ...], *, inline: bool) -> items.Item:
    if isinstance(value, dict):
        inline = inline or not _has_heading(path)
        table = tomlkit.inline_table() if inline else tomlkit.table(_needs_no_heading(path, value))
        for key, each in value.items():
            table[key] = _item(each, (*path, key), inline=inline)
        inside = table.as_string()[1:-1] if inline else ""
        return tomlkit.value(f"{{ {inside} }}") if inside else table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(each, (*path, ""), inline=True) for each in value)
        return array.multiline(not inline and len(array.as_string()) > _ONE_LINE_WIDTH)
    if isinstance(value, str) and _reads_well_in_lines(value) and not inline:
        return tomlkit.value(f"'''\n{value}'''")
    if isinstance(value, str) and re.fullmatch(r"[^']*[\"\\][^']*", value) and value.isprintable():
        return tomlkit.string(value, literal=True)
    return tomlkit.item(value)  # type: ignore[no-any-return]


def _reads_well_in_lines(text: str) -> bool:
    return text.endswith("\n") and "'''" not in text and text.replace("\n", "").isprintable()


def _has_heading(path: tuple[str, ...]) -> bool:
    return len(path) == 1 or (path[0] == "pages" and path[2:] in ((), ("fields",)))


def _needs_no_heading(path: tuple[str, ...], table: dict[str, Any]) -> bool:
    return path == ("pages",) or (path[0] == "pages" and len(path) == 2 and [*table] == ["fields"])
