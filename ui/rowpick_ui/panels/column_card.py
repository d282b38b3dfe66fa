"""One column in the recipe panel."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QFrame, QWidget

from rowpick.document.selecting.selectors import Selector
from rowpick.infer import TAKE_LABELS
from rowpick.language.wording import counted, shortened
from rowpick.recipe.fields import Field, Taken, ValueType
from rowpick_ui.building import column_edits, header_edits
from rowpick_ui.building.analysis import Analysis, ColumnFacts
from rowpick_ui.building.edits import Change, Edit, EditContext
from rowpick_ui.building.highlights import column_number
from rowpick_ui.building.preview import FLAW_SIGN
from rowpick_ui.look.icons import column_chip
from rowpick_ui.panels.click_line import ClickLine
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.selector_edit import SelectorEdit, SelectorText, TextEdit
from rowpick_ui.widgets.controls import (
    PlainLabel,
    button,
    icon_button,
    mistake_label,
    named,
    set_role,
)
from rowpick_ui.widgets.fold import FoldButton
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding

_ATTRIBUTE_LABELS = {None: "Text", "href": "Link", "src": "Image"}
_OPTIONS_TIP = "Clean up, convert or download"


class ColumnCard(QFrame):
    """A line with a column's name and type. While it is selected, it opens to all the rest."""

    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self.column, self.is_selected = intents, "", False
        self._takes: list[tuple[str | None, Taken | None]] = []
        self._other_columns: list[str] = []
        self._suggested: Field | None = None
        self._chip, self.filled, self.mistake = PlainLabel(), PlainLabel(), mistake_label()
        self.opener = FoldButton("Open or close the column")
        self.kind = PlainLabel(role="muted")
        self.kind.setContentsMargins(6, 0, 0, 0)
        self.header = TextEdit("The header in the table", "selector")
        self._header_line = holding(across(PlainLabel("Under the header", "muted"), self.header))
        self.name = TextEdit("Column name", "name")
        self.remark = PlainLabel(role="muted", wraps=True)
        self.selectors: list[SelectorEdit] = []
        self._selector_list = down(spacing=3)
        fitting = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        self.take = QComboBox(minimumContentsLength=8, sizeAdjustPolicy=fitting)
        named("What the column takes", self.take).setSizePolicy(self.name.sizePolicy())
        self.type = named("The column’s type", QComboBox())
        for kind, caption in column_edits.TYPE_CAPTIONS.items():
            self.type.addItem(f"As {caption.lower()}", kind)
        self.convert = button("", self._convert, "small")
        self.keep_as_text = button("Keep as text", partial(self._set_type, "text"), "small")
        every_value = partial(self._edit, column_edits.take_every_value, infers=True)
        self.take_all = button("Some have more than one: take all", every_value, "small")
        self.options = button("Options…", self._open_options, "small", tip=_OPTIONS_TIP)
        self.up = icon_button("up", "Move earlier", partial(self._edit, column_edits.move, -1))
        self.down = icon_button("down", "Move later", partial(self._edit, column_edits.move, 1))
        self.remove = icon_button("remove", "Remove", partial(self._edit, column_edits.remove))
        self.every_row = QCheckBox("Every row")
        self.every_row.setToolTip("Take every one like it, or just this one")
        outward = partial(self._edit, column_edits.step_out, infers=True)
        inward = partial(self._edit, column_edits.step_in, infers=True)
        corrections = (
            button("Parent", outward, "small", tip="Take more: the element around this one"),
            button("Child", inward, "small", tip="Take less: the element inside this one"),
            button("Other selectors", self._ask_for_alternatives, "small"),
        )
        self._corrections = holding(across(*corrections, STRETCH, self.every_row, spacing=4))

        self._order = holding(across(self.up, self.down, self.remove, spacing=0))
        line = (self.opener, self._chip, self.name, self.filled, self.kind, self._order)
        heading = across(*line, spacing=4)
        heading.setContentsMargins(0, 0, 4, 0)
        choices = across(self.take, self.type, self.options, spacing=4)
        self.click_line = ClickLine(intents)
        reading = (self.click_line, self._header_line, self._selector_list, choices)
        offers = (self.convert, self.keep_as_text, self.take_all)
        body = down(self.mistake, *reading, *offers, self.remark, self._corrections, spacing=5)
        body.setContentsMargins(7, 2, 7, 7)
        self._body = holding(body)
        self.setLayout(down(heading, self._body, spacing=0))
        self.opener.clicked.connect(self._toggle)
        for box, enter in ((self.name, self._rename), (self.header, self._set_header)):
            box.entered.connect(enter)
            box.reverted.connect(self.mistake.hide)
        self.take.activated.connect(self._choose_take)
        self.type.activated.connect(self._choose_type)
        self.every_row.clicked.connect(self._choose_every_row)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._notice_focus)

    def show_column(self, column: str, analysis: Analysis) -> None:
        page = analysis.context.page
        field, facts = page.fields[column], analysis.columns.get(column)
        self.column = column
        self._other_columns = [each for each in analysis.preview.columns if each != column]
        self._chip.setPixmap(column_chip(column_number(analysis, column)).pixmap(17))
        self.name.show_text(column)
        self._show_filled(facts, analysis)
        is_in_row = page.is_list and field.from_ == "row"
        self.click_line.show_click(analysis.context.page_name, column, field)
        self._header_line.setVisible(field.column is not None)
        self.header.show_text(field.column or "")
        selectors = ("",) if field.column and field.selectors == (".",) else field.selectors
        self._show_selectors(() if field.opens_by_click else selectors, in_row=is_in_row)
        self.kind.setText(_kind_of(field))
        self.keep_as_text.setVisible(field.or_text)
        self._show_takes(field, facts)
        self.type.setCurrentIndex(self.type.findData(field.type))
        suggested = self._suggested = facts.suggested if facts else None
        self.convert.setVisible(suggested is not None)
        if suggested is not None:
            self.convert.setText(f"These look like {suggested.type}s: convert them")
        self.take_all.setVisible(facts is not None and facts.leaves_some_out)
        self.remark.say(_remark(field, facts))
        self.every_row.setChecked(page.is_list and field.from_ != "page")
        self.up.setEnabled(column != next(iter(page.fields)))
        self.down.setEnabled(column != next(reversed(page.fields)))
        has_elements = facts is not None and not field.info and not analysis.context.reads_data
        self._corrections.setEnabled(has_elements and not field.click)
        for control in (self.type, self.options):
            control.setEnabled(not field.opens_by_click)

    def set_selected(self, is_selected: bool) -> None:
        self.is_selected = is_selected
        # The focus would else pass to the next column, and open that.
        if not is_selected and self._holds(QApplication.focusWidget()):
            self.opener.setFocus()
        set_role(self, "selected-card" if is_selected else "line")
        self.opener.setChecked(is_selected)
        for part in (self._body, self._order):
            part.setVisible(is_selected)
        self.kind.setVisible(not is_selected)
        self.filled.setVisible(is_selected or self.filled.property("role") == "warning")

    def discard(self) -> None:
        """Losing the focus must neither select the column that has gone, nor finish an edit."""
        for each in (self, *self.findChildren(TextEdit), *self.findChildren(SelectorText)):
            each.blockSignals(True)
        self.hide()
        self.deleteLater()

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        self._intents.column_selected.emit(self.column)

    def _notice_focus(self, _earlier: QWidget | None, focused: QWidget | None) -> None:
        if self._holds(focused) and not self.signalsBlocked():
            self._intents.column_selected.emit(self.column)

    def _holds(self, widget: QWidget | None) -> bool:
        return widget is not None and widget is not self.opener and self.isAncestorOf(widget)

    def _toggle(self) -> None:
        self._intents.column_selected.emit("" if self.is_selected else self.column)

    def _show_filled(self, facts: ColumnFacts | None, analysis: Analysis) -> None:
        if facts is None:
            self.filled.clear()
            return
        unit = "rows" if analysis.context.page.is_list else "pages checked"
        self.filled.setText(f"{facts.filled:,} of {analysis.rows:,}")
        self.filled.setToolTip(f"It has a value in {self.filled.text()} {unit}")
        if facts.leaves_some_out:
            self.filled.setText(f"{self.filled.text()}, first only")
        is_whole = 0 < facts.filled == analysis.rows and not facts.leaves_some_out
        set_role(self.filled, "muted" if is_whole and not facts.flawed else "warning")

    def _show_selectors(self, selectors: tuple[Selector, ...], *, in_row: bool) -> None:
        for position in range(len(self.selectors), len(selectors)):
            edit = SelectorEdit("Selector", self._intents, partial(self._set_selector, position))
            edit.text.setPlaceholderText("The whole cell")
            self.selectors.append(edit)
            self._selector_list.addWidget(edit)
        for edit, selector in zip_longest(self.selectors, selectors):
            edit.show_selector(selector, in_row=in_row)

    def _show_takes(self, field: Field, facts: ColumnFacts | None) -> None:
        captions = {}
        for each in facts.options if facts else ():
            sample = f": {shortened(each.sample, 60)}" if each.sample else ""
            captions[each.attr, each.take] = each.label + sample
        own = TAKE_LABELS[field.take] if field.take else _ATTRIBUTE_LABELS.get(field.attr)
        captions.setdefault((field.attr, field.take), own or field.attr or "")
        if list(captions.values()) != [self.take.itemText(n) for n in range(self.take.count())]:
            self.take.clear()
            self.take.addItems(list(captions.values()))
        self._takes = list(captions)
        self.take.setCurrentIndex(self._takes.index((field.attr, field.take)))
        self.take.setEnabled(len(captions) > 1)

    def _set_selector(self, position: int, selector: Selector, context: EditContext) -> Change:
        return column_edits.set_selector(self.column, position, selector, context)

    def _rename(self, name: str) -> None:
        def rename(context: EditContext) -> Change:
            header_edits.check_new_name(name, self._other_columns)
            return column_edits.rename(self.column, name, context)

        self._intents.edit(rename, on_mistake=self.mistake.say)

    def _set_header(self, header: str) -> None:
        self._intents.edit(
            column_edits.set_header, self.column, header, on_mistake=self.mistake.say
        )

    def _convert(self) -> None:
        self._edit(column_edits.set_field, self._suggested, infers=True)

    def _open_options(self) -> None:
        self._intents.column_options_wanted.emit(self.column)

    def _choose_take(self) -> None:
        self._edit(column_edits.set_take, *self._takes[self.take.currentIndex()], infers=True)

    def _choose_type(self) -> None:
        self._set_type(self.type.currentData())

    def _set_type(self, kind: ValueType) -> None:
        self._intents.edited.emit(
            Edit(partial(header_edits.set_type, self.column, kind), waits=True)
        )

    def _choose_every_row(self, is_on: bool) -> None:
        self._edit(column_edits.set_every_row, is_on, infers=True)

    def _ask_for_alternatives(self) -> None:
        self._intents.alternatives_wanted.emit(self.column, self.selectors[0])

    def _edit(self, edit: Callable[..., Change], *arguments: object, infers: bool = False) -> None:
        self._intents.edit(partial(edit, self.column, *arguments), infers=infers)


def _kind_of(field: Field) -> str:
    """One word for what the column holds."""
    if field.type != "text":
        return column_edits.TYPE_CAPTIONS[field.type]
    if field.download:
        return "File"
    if field.is_link or field.follow:
        return "Link"
    return "Image" if field.is_address else "List" if field.is_list and not field.join else "Text"


def _remark(field: Field, facts: ColumnFacts | None) -> str:
    """What the recipe says of the column beyond the card's controls."""
    flawed = facts.flawed if facts else 0
    remarks = (
        flawed and f"{FLAW_SIGN} {counted(flawed, 'cell')} cannot be converted.",
        field.info and f"A fact about the page: {field.info}.",
        field.first_of and "The first selector that finds something counts.",
        field.from_ == "heading" and "The heading that each row stands under.",
        field.many and ("All matches, joined." if field.join else "A list of all matches."),
        field.regex and f"Keeps what matches {field.regex}.",
        field.clean and f"{counted(len(field.clean), 'clean-up')}.",
        field.locale and f"Read by the locale {field.locale}.",
        field.follow and not field.click and f"Each link is opened as “{field.follow}”.",
        field.opens_by_click and f"What the click opens is read as “{field.follow}”.",
        field.download and "Each file is downloaded.",
        field.or_text and f"What is not a plain {field.type} on another page stays text.",
    )
    return " ".join(remark for remark in remarks if isinstance(remark, str))
