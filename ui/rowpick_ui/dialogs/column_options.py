"""A column's clean-ups, type and download, with each text beside the value that it gives."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rowpick.errors import RowpickError
from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick.extract.extractor import extract
from rowpick.recipe.checks import problem_of
from rowpick.recipe.fields import Cleanup, Field
from rowpick_ui.building.column_edits import TYPE_CAPTIONS
from rowpick_ui.building.edits import EditContext
from rowpick_ui.building.preview import Line, Preview, cell_text
from rowpick_ui.dialogs.form import FormDialog, checked, form
from rowpick_ui.widgets.controls import button, icon_button, named
from rowpick_ui.widgets.inputs import choice, line, tick
from rowpick_ui.widgets.layouts import STRETCH, across, down
from rowpick_ui.widgets.table import PreviewTable

_KEEPS = {
    None: "As one line",
    "paragraphs": "With its paragraphs",
    "markdown": "As Markdown, with its headings, lists and links",
    "html": "As HTML",
}
_JOINS = {
    None: 'As a list: ["a", "b"]',
    "; ": "With semicolons: a; b",
    ", ": "With commas: a, b",
    " | ": "With bars: a | b",
    " ": "With spaces: a b",
    "\n": "Each on a line of its own",
}
_CLEANUPS = {
    "after": "Keep what comes after",
    "before": "Keep what comes before",
    "replace": "Replace",
    "split": "Split into a list at",
    "template": "Put it in place of {} in",
    "function": "Call the function",
}
_LOCALES = {
    "": "As the page declares",
    "en-GB": "1,234.5 and 31/12/2025 (en-GB)",
    "en-US": "1,234.5 and 12/31/2025 (en-US)",
    "de": "1.234,5 and 31.12.2025 (de)",
    "fr": "1 234,5 and 31/12/2025 (fr)",
}
_ROWS_SHOWN = 60


class _CleanupRow(QWidget):
    changed = Signal()

    def __init__(self, step: Cleanup) -> None:
        super().__init__()
        kind = next((each for each in _CLEANUPS if getattr(step, each) is not None), "after")
        self._kind = named("Clean-up", choice(_CLEANUPS, kind))
        self._text = named("Its text", line(getattr(step, kind)))
        self._with = named("Replace with", line(step.with_, "with nothing"))
        remove = icon_button("remove", "Remove the clean-up", self._remove)
        self.setLayout(across(self._kind, self._text, self._with, remove))
        self.setFocusProxy(self._text)
        for signal in (self._kind.activated, self._text.textChanged, self._with.textChanged):
            signal.connect(self._tell)
        self._tell()

    @property
    def step(self) -> dict[str, str] | None:
        kind, text = self._kind.currentData(), self._text.text()
        return {kind: text, "with": self._with.text() * (kind == "replace")} if text else None

    def _remove(self) -> None:
        self._text.clear()
        self.hide()

    def _tell(self) -> None:
        self._with.setVisible(self._kind.currentData() == "replace")
        self.changed.emit()


class _ColumnDialog:
    def __init__(self, parent: QWidget, column: str, context: EditContext) -> None:
        self._column, self._context = column, context
        self._field = field = context.page.fields[column]
        self._steps: list[_CleanupRow] = []
        self._step_list = down(spacing=4)
        self._type, self._keep = choice(TYPE_CAPTIONS, field.type), choice(_KEEPS, field.keep)
        self._keep.setEnabled(field.attr is None and field.take in (None, "whole"))
        locale = field.locale or ""
        self._locale = choice({locale: locale} | _LOCALES, locale)
        self._locale.setEditable(True)
        self._regex = line(field.regex, "For those who know regular expressions")
        self._many = tick("Take every match in the row", field.many)
        joins = _JOINS if field.join in _JOINS else _JOINS | {field.join: f"a{field.join}b"}
        self._join = choice(joins, field.join)
        self._download = tick("It is a file’s address: download the file", field.download)
        example = f"As the site names it, or like {{{next(iter(context.page.fields))}}}"
        self._name = line(field.download if isinstance(field.download, str) else "", example)
        self._samples = PreviewTable("Each text and its value", widest=300)
        self._samples.setMinimumHeight(150)
        options = form(
            ("Pattern to keep", self._regex),
            ("Type", self._type),
            ("Written like", self._locale),
            ("Text", self._keep),
            self._many,
            ("Several values", self._join),
            self._download,
            ("Name of the file", self._name),
        )
        add = button("Add a clean-up", lambda: self._add(Cleanup.model_construct()).setFocus())
        body = down(self._step_list, across(add, STRETCH), options, self._samples, spacing=8)
        self.dialog = FormDialog(parent, f"The Column “{column}”", body, width=640)
        for step in field.clean:
            self._add(step)
        for signal in (
            *(self._type.activated, self._keep.activated, self._locale.currentTextChanged),
            *(self._regex.textChanged, self._many.toggled, self._download.toggled),
            self._join.activated,
        ):
            signal.connect(self._show_samples)
        self._show_samples()

    def _add(self, step: Cleanup) -> QWidget:
        self._steps.append(row := _CleanupRow(step))
        row.changed.connect(self._show_samples)
        self._step_list.addWidget(row)
        return row

    def read(self) -> Field:
        shown, kind = self._locale.currentText().strip(), self._type.currentData()
        locale = next((tag for tag, caption in _LOCALES.items() if caption == shown), shown)
        field = self._field.changed(
            clean=[step for row in self._steps if (step := row.step)],
            regex=self._regex.text() or None,
            type=kind,
            locale=(locale or None) if kind != "text" else None,
            keep=(keep := self._keep.currentData()),
            take=None if keep else self._field.take,
            many=self._many.isChecked(),
            join=self._join.currentData() if self._can_join() else None,
            download=self._download.isChecked() and (self._name.text().strip() or True),
        )
        page_name = self._context.page_name
        page = self._context.page.with_field(self._column, field)
        recipe = checked(self._context.recipe.with_page(page_name, page))
        return recipe.pages[page_name].fields[self._column]

    def _can_join(self) -> bool:
        is_split = any(row.step and "split" in row.step for row in self._steps)
        return (self._many.isChecked() or is_split) and not self._download.isChecked()

    def _show_samples(self) -> None:
        self._join.setEnabled(self._can_join())
        self._name.setEnabled(self._download.isChecked())
        self._locale.setEnabled(self._type.currentData() != "text")
        try:
            field = self.read()
            plain = field.changed(clean=(), regex=None, type="text", join=None)
            page = self._context.page.changed(fields={"text": plain, "value": field}, next=None)
            rows = extract(page, self._context.document).rows[:_ROWS_SHOWN]
        except RowpickError as error:
            self.dialog.mistake.say(problem_of(error))
            return
        self.dialog.mistake.say(None)
        samples: list[Line] = []
        for row in rows:
            text, value = row.cells["text"], row.cells["value"]
            shown = cell_text(value) if value.flaws else as_text(value.value)
            samples.append([as_text(text.value), shown])
        self._samples.show_preview(Preview(["On the page", "In the table"], samples))


def ask_column_options(parent: QWidget, column: str, context: EditContext) -> Field | None:
    options = _ColumnDialog(parent, column, context)
    return options.dialog.ask(options.read)
