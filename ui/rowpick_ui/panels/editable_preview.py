"""The preview, whose columns are renamed, retyped, moved, filtered and removed at their headers."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QContextMenuEvent, QFocusEvent, QKeySequence
from PySide6.QtWidgets import QMenu

from rowpick.errors import WrongInput
from rowpick.recipe.fields import Field, ValueType
from rowpick.recipe.model import PageType
from rowpick_ui.building import condition_edits, header_edits, page_edits
from rowpick_ui.building.analysis import Analysis
from rowpick_ui.building.column_edits import TYPE_CAPTIONS
from rowpick_ui.building.edits import Change, Edit, EditContext, Notice, no_change
from rowpick_ui.building.highlights import column_number
from rowpick_ui.building.locating import has_picks
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.selector_edit import TextEdit
from rowpick_ui.widgets.column_header import ColumnHeader, HeaderMarks
from rowpick_ui.widgets.controls import PlainLabel
from rowpick_ui.widgets.table import PreviewTable

_NARROWEST_NAME_BOX = 160
_TEXT = Field.model_construct(select=".")


class _NameBox(TextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (
            Qt.FocusReason.PopupFocusReason,
            Qt.FocusReason.ActiveWindowFocusReason,
        ):
            self.left.emit()


class EditablePreview(PreviewTable):
    """Each action works on the current column. On a suggestion, it takes that first."""

    def __init__(self, intents: Intents) -> None:
        super().__init__("Preview")
        self._intents = intents
        self._analysis: Analysis | None = None
        self._current = ""
        """The current column, which outlasts the new model that each edit brings."""
        self._renamed = ""
        self.header = ColumnHeader(self)
        self.setHorizontalHeader(self.header)
        self.name_box = _NameBox("New name of the column", "header")
        self.mistake = PlainLabel(role="error-bubble")
        for floating in (self.name_box, self.mistake):
            floating.setParent(self)
            floating.hide()
        self._rename = self._action("&Rename", "F2", self._start_renaming)
        self._left = self._action("Move &Left", "Ctrl+Shift+Left", partial(self._step, -1))
        self._right = self._action("Move Ri&ght", "Ctrl+Shift+Right", partial(self._step, 1))
        self._action("Column Menu", "Alt+Down", self.open_menu)

        self.header.menu_wanted.connect(lambda place: self.open_menu(self._columns[place]))
        self.header.move_wanted.connect(self._move)
        self.header.sectionDoubleClicked.connect(self._rename_at)
        self.selectionModel().currentColumnChanged.connect(lambda now: self._note(now.column()))
        self.horizontalScrollBar().valueChanged.connect(self._place_name_box)
        self.name_box.entered.connect(self._finish_renaming)
        self.name_box.reverted.connect(self._stop_renaming)
        self.name_box.left.connect(self._leave_name_box)
        self.name_box.textEdited.connect(self.mistake.hide)

    def show_analysis(self, analysis: Analysis) -> None:
        earlier = self._analysis and self._analysis.suggestion
        self._analysis, columns = analysis, analysis.preview.columns
        marks = [self._marks_of(name, analysis) for name in columns]
        has_other_marks, self.header.marks = marks != self.header.marks, marks
        numbers = [column_number(analysis, name) for name in columns]
        self.show_preview(analysis.preview, () if analysis.suggestion else numbers)
        if has_other_marks:
            self.fit_columns()
            self.header.viewport().update()
        if analysis.suggestion and analysis.suggestion != earlier:
            self._bring_forward(analysis.suggestion.fields)
        if self._current in columns and self.hasFocus() and not self.currentIndex().isValid():
            self._go_to(self._current)
        self._place_name_box()

    def fit_columns(self) -> None:
        super().fit_columns()
        for place in range(len(self._columns)):
            needed = min(self.header.width_needed(place), self._widest)
            self.setColumnWidth(place, max(self.columnWidth(place), needed))

    def has(self, column: str) -> bool:
        return column in self._columns

    def open_menu(self, column: str | None = None) -> None:
        """Without a name, this is for the current column."""
        if not self._columns or self._analysis is None:
            return
        self._go_to(column if column in self._columns else self._columns[self._place])
        column, menu = self._current, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(self._rename)
        menu.addSeparator()
        field, kinds = _field_of(column, self._analysis), QActionGroup(menu)
        for kind in get_args(ValueType):
            retype = partial(self._edit, partial(header_edits.set_type, column, kind), column)
            action = kinds.addAction(menu.addAction(f"As &{TYPE_CAPTIONS[kind]}", retype))
            action.setCheckable(True)
            action.setChecked(kind == field.type)
        kinds.setEnabled(not field.leads_on and field.rows is None)
        if field.is_list and field.rows is None and not field.download:
            join = partial(header_edits.set_join, column, "; " if field.join is None else None)
            joined = menu.addAction("&Join the Values: a; b", partial(self._edit, join, column))
            joined.setCheckable(True)
            joined.setChecked(field.join is not None)
        menu.addSeparator()
        menu.addAction("&Filter…", partial(self._filter, column))
        if self.header.marks[self._place].conditions:
            menu.addAction("Clear the Filt&er", partial(self._edit, partial(_unfilter, column)))
        menu.addSeparator()
        menu.addActions([self._left, self._right])
        self._left.setEnabled(self._place > 0)
        self._right.setEnabled(self._place < len(self._columns) - 1)
        menu.aboutToHide.connect(self._enable_keys)
        menu.addSeparator()
        menu.addAction("Re&move", partial(self._edit, partial(header_edits.remove, column), column))
        # Where the screen ends below, it rises beside the column's name and not over it.
        left = min(self.header.arrow_of(self._place).right(), self.header.width())
        menu.popup(self.header.mapToGlobal(QPoint(left, self.header.height())))

    def contextMenuEvent(self, _event: QContextMenuEvent) -> None:
        self.open_menu()

    @property
    def _columns(self) -> list[str]:
        return self._model.columns

    @property
    def _place(self) -> int:
        return self._columns.index(self._current) if self._current in self._columns else 0

    def _bring_forward(self, suggested: Iterable[str]) -> None:
        """The columns of the list that leads here come first, and would fill the view."""
        own = [name for name in suggested if name in self._columns]
        for name in reversed(own):
            self.reveal(name)

    def _action(self, caption: str, keys: str, does: Callable[[], object]) -> QAction:
        action = self.addAction(caption, QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setShortcutVisibleInContextMenu(True)
        action.triggered.connect(lambda: does() if self._columns else None)
        return action

    def _enable_keys(self) -> None:
        for action in (self._left, self._right):
            action.setEnabled(True)

    def _marks_of(self, column: str, analysis: Analysis) -> HeaderMarks:
        kind = _field_of(column, analysis).type
        own = (each for each in analysis.context.recipe.conditions if each.is_about(column))
        return HeaderMarks("" if kind == "text" else kind, " and ".join(map(str, own)))

    def _note(self, place: int) -> None:
        if place >= 0:
            self._current = self._columns[place]

    def _go_to(self, column: str) -> None:
        self._current = column
        self.setFocus()
        self.setCurrentIndex(self._model.index(max(self.rowAt(0), 0), self._place))

    def _edit(self, make: Callable[[EditContext], Change], *columns: str) -> None:
        self._take_suggestion(columns)
        self._intents.edited.emit(Edit(make, waits=True, outlasts_page=True))

    def _take_suggestion(self, columns: Sequence[str]) -> None:
        """The columns of the rows that lead here are the recipe's already."""
        if (analysis := self._analysis) and analysis.suggestion and analysis.extraction:
            context = analysis.context
            if (
                set(columns)
                .intersection(analysis.extraction.columns)
                .difference(context.page.fields)
            ):
                url = context.place.screen.url
                self._intents.edit(_accept_once, analysis.suggestion, url, infers=True)

    def _filter(self, column: str) -> None:
        self._take_suggestion([column])
        self._intents.conditions_wanted.emit(column)

    def _step(self, steps: int) -> None:
        if 0 <= self._place + steps < len(self._columns):
            self._move(self._place, self._place + steps)

    def _move(self, old: int, new: int) -> None:
        column, beside = self._columns[old], self._columns[new]
        self._current = column
        self._edit(partial(header_edits.move, column, beside, new > old), column, beside)

    def _rename_at(self, place: int) -> None:
        if place >= 0:
            self._go_to(self._columns[place])
            self._start_renaming()

    def _start_renaming(self) -> None:
        column = self._columns[self._place]
        self.name_box.show_text(column)
        self.name_box.setText(column)
        self._renamed = column
        self.name_box.show()
        self._place_name_box()
        self.name_box.selectAll()
        self.name_box.setFocus()

    def _place_name_box(self) -> None:
        if self._renamed not in self._columns:
            self._stop_renaming()
            return
        box = self.header.box_of(self._columns.index(self._renamed)).translated(self.header.pos())
        box.setWidth(min(max(box.width(), _NARROWEST_NAME_BOX), self._widest))
        box.moveLeft(max(min(box.left(), self.width() - box.width()), self.header.x()))
        self.name_box.setGeometry(box)
        self.mistake.adjustSize()
        left = max(min(box.left(), self.width() - self.mistake.width()), 0)
        self.mistake.move(left, box.bottom() + 2)
        for floating in (self.name_box, self.mistake):
            floating.raise_()

    def _finish_renaming(self, name: str) -> None:
        if not (column := self._renamed):
            return
        try:
            header_edits.check_new_name(name, (each for each in self._columns if each != column))
        except WrongInput as error:
            self.mistake.say(str(error))
            self._place_name_box()
        else:
            self._stop_renaming()
            self._current = name
            self._edit(partial(header_edits.rename, column, name), column)

    def _leave_name_box(self) -> None:
        """A name that was refused stays in view with the reason, until it is mended or given up."""
        if self.mistake.isHidden():
            self._stop_renaming()

    def _stop_renaming(self) -> None:
        self._renamed = ""
        if self.name_box.hasFocus():
            self.setFocus()
        self.name_box.hide()
        self.mistake.hide()


def _field_of(column: str, analysis: Analysis) -> Field:
    """A column that only the page names is plain text."""
    context = analysis.context
    own = (analysis.suggestion or context.page).fields.items()
    fields = (*own, *context.recipe.all_fields, *context.recipe.label_fields)
    return next((each for name, each in fields if name.casefold() == column.casefold()), _TEXT)


def _accept_once(suggestion: PageType, url: str, context: EditContext) -> Change:
    """A second edit may be asked for before the first has shown."""
    if has_picks(context.page):
        return no_change(Notice(""), context)
    return page_edits.accept(suggestion, url, context)


def _unfilter(column: str, context: EditContext) -> Change:
    kept = [each for each in condition_edits.conditions_in(context) if not each.is_about(column)]
    return condition_edits.set_conditions(kept, context)
