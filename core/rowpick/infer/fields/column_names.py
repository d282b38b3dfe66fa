"""Names for proposed columns, which say how each stands to the others."""

from collections.abc import Sequence

from rowpick.document.nodes import Attribute, Element, element_of
from rowpick.document.tree import content_of, lineage, spread, text_of
from rowpick.infer.fields.from_clicks import Layout
from rowpick.infer.fields.names import is_vague, name_for
from rowpick.infer.fields.slot_columns import Column
from rowpick.recipe.edits import free_name, tidied
from rowpick.recipe.fields import Field

_LONGEST_CAPTION = 25
_ROWS_READ = 10


def named(columns: Sequence[Column], layout: Layout, taken: Sequence[str]) -> dict[str, Field]:
    """Name the columns, of which the first get the plainest names."""
    names: dict[Column, str] = {}
    for column in sorted(columns, key=_naming_order):
        used = (*taken, *names.values())
        names[column] = free_name(_wanted(column, names, layout, used), used)
    return {names[column]: column.field for column in columns}


def _naming_order(column: Column) -> tuple[bool, bool]:
    """A link or a tooltip is named after the text that it belongs to, and so later."""
    return column.slot.name is None, isinstance(column.node, Attribute)


def _wanted(column: Column, names: dict[Column, str], layout: Layout, used: Sequence[str]) -> str:
    node, header = column.node, tidied(layout.header_over(column.node) or "")
    if (
        isinstance(node, Attribute)
        and not column.slot.name
        and column.name not in ("email", "phone")
    ):
        owner = _owner(column, names) or header
        if node.name == "href":
            return "_".join(filter(None, (owner or _caption(column) or "other", "url")))
        if node.name == "title":
            return f"exact_{owner or 'value'}"
    if header and not column.slot.is_icon:
        own = column.slot.name or name_for(node, _cell_of(column), ())
        return f"{header}_{'name' if own == 'title' else own}"
    if column.slot.is_whole and column.name in used and not is_vague(column.name):
        return f"full_{column.name}"
    name = column.slot.name or name_for(node, column.row, used, column.field.take)
    return "badge" if is_vague(column.name) and _is_badge(column, layout) else name


def _is_badge(column: Column, layout: Layout) -> bool:
    """Whether some rows have it, with a few short words that recur."""
    texts = list(column.values.values())
    is_recurring = len(set(texts)) <= len(texts) / 2 and max(map(len, texts)) <= _LONGEST_CAPTION
    is_in_some = not all(layout.values(column.field, spread(layout.rows, _ROWS_READ)))
    return is_recurring and is_in_some and not column.slot.is_icon and not column.field.many


def _cell_of(column: Column) -> Element:
    return next(each for each in lineage(column.node) if each.tag in ("td", "th"))


def _owner(column: Column, names: dict[Column, str]) -> str:
    """Name the column that holds the words of the attribute's element."""
    text = text_of(content_of(column.node))
    owners = (name for each, name in names.items() if each.values.get(column.row) == text)
    return next(owners, "").removesuffix("_text").removesuffix("_name")


def _caption(column: Column) -> str:
    """Give what a link says or is called, such as "Download"."""
    link = element_of(column.node)
    words = (text_of(link), link.get("title"), link.get("aria-label"))
    return next((tidied(each) for each in words if each and len(each) <= _LONGEST_CAPTION), "")
