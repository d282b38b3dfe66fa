"""The recipe panel's menus."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from rowpick.building import SourceKind
from rowpick.language.wording import counted, shortened
from rowpick.recipe.fields import Field
from rowpick_ui.building import column_edits, page_edits, source_edits, step_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.edits import Change, EditContext
from rowpick_ui.building.locating import has_picks
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import as_caption

_INFO = {
    "url": ("page_url", "The page’s address"),
    "fetched": ("fetched", "When it was read"),
    "link_text": ("link_text", "The text of the link that led to it"),
    "inbound": ("inbound", "How many links lead to it"),
}


class EditMenu(QMenu):
    """A button's menu of edits. It is filled as it opens, from the analysis that it then has."""

    def __init__(
        self, opener: QPushButton, intents: Intents, fill: Callable[["EditMenu", Analysis], None]
    ) -> None:
        super().__init__(opener)
        self._intents, self._fill = intents, fill
        self.analysis: Analysis | None = None
        self.aboutToShow.connect(self._refill)
        opener.setMenu(self)

    def offer(
        self,
        caption: str,
        edit: Callable[[EditContext], Change],
        inside: QMenu | None = None,
        *,
        is_on: bool | None = None,
        infers: bool = False,
    ) -> None:
        request = partial(self._intents.edit, edit, infers=infers)
        action = (inside or self).addAction(as_caption(caption), lambda: request())
        action.setCheckable(is_on is not None)
        action.setChecked(bool(is_on))

    def _refill(self) -> None:
        self.clear()
        if self.analysis is not None:
            self._fill(self, self.analysis)


def fill_more(menu: EditMenu, analysis: Analysis) -> None:
    context, page = analysis.context, analysis.context.page
    if analysis.data is not None and has_picks(page):
        others = menu.addMenu("Add another value of the data")
        example = next(iter(analysis.data.preview.lines), ())
        for (name, field), value in zip(analysis.data.page.fields.items(), example, strict=False):
            edit = partial(column_edits.add_from_data, page.rows, name, field)
            menu.offer(f"{name}: {shortened(value or '', 50)}", edit, others)
    values = menu.addMenu("Add a value that the page states about itself")
    values.setEnabled(bool(analysis.page_values))
    for name, (field, value) in analysis.page_values.items():
        edit = partial(column_edits.add, name, field)
        menu.offer(f"{name}: {shortened(value, 50)}", edit, values)
    facts = menu.addMenu("Add a fact about the page")
    names = (*context.recipe.inputs, *filter(None, page.choice_names))
    inputs = {f"input.{name}": (name, f"The value of “{name}”") for name in names}
    for info, (name, caption) in (_INFO | inputs).items():
        menu.offer(caption, partial(column_edits.add, name, Field(info=info)), facts)
    menu.offer("Add a column and type its selector", column_edits.add_typed)
    if page.table is not None and page.fields:
        edit = partial(page_edits.set_every_column, not page.every_column)
        menu.offer("Take the table’s other columns too", edit, is_on=page.every_column)
    if page.is_list and page.next is None:
        menu.offer("Read only the first page", partial(page_edits.first_page_only, None))
    if page_edits.can_be_limited(context):
        count = page.max_pages or page_edits.USUAL_MAX_PAGES
        edit = partial(page_edits.set_max_pages, None if page.max_pages else count)
        menu.offer(f"Read only {counted(count, 'page')}", edit, is_on=bool(page.max_pages))
    if not context.reads_data:
        menu.addSeparator()
        menu.offer("Scroll for more rows", step_edits.add_scrolling)
        menu.offer("Wait for something to appear", step_edits.add_waiting)


def fill_sources(menu: EditMenu, analysis: Analysis) -> None:
    present = source_edits.kind_of_source(analysis.context)
    for kind in dict.fromkeys((SourceKind.HTML, present, SourceKind.BROWSER)):
        wanted = kind if kind in (SourceKind.HTML, SourceKind.BROWSER) else None
        edit = partial(source_edits.choose_source, wanted)
        menu.offer(kind.value, edit, is_on=kind is present, infers=True)
    menu.addSeparator()
    simplest = partial(source_edits.choose_source, None)
    menu.offer("Find the simplest that has the rows", simplest, infers=True)


def fill_keys(menu: EditMenu, analysis: Analysis) -> None:
    key = analysis.context.recipe.key
    for name in analysis.context.recipe.columns:
        changed = tuple(each for each in key if each != name) if name in key else (*key, name)
        menu.offer(name, partial(column_edits.set_key, changed), is_on=name in key)
    if key:
        may_repeat = analysis.context.recipe.key_may_repeat
        toggle = partial(column_edits.set_key_may_repeat, not may_repeat)
        menu.addSeparator()
        menu.offer("Keep rows that repeat", toggle, is_on=may_repeat)
