"""Asking which rows a run keeps, with a count of those in the preview that it would."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from rowpick.errors import RowpickError
from rowpick.language.wording import counted, shortened
from rowpick.recipe.checks import problem_of
from rowpick.recipe.conditions import VERBS, VERBS_OF_DATES, Condition
from rowpick_ui.building import condition_edits
from rowpick_ui.building.condition_edits import Holding, TypedCondition
from rowpick_ui.building.edits import EditContext
from rowpick_ui.building.preview import judged, values_of
from rowpick_ui.dialogs.form import FormDialog, checked, hint
from rowpick_ui.widgets.controls import PlainLabel, button, icon_button, named
from rowpick_ui.widgets.inputs import choice, line
from rowpick_ui.widgets.layouts import STRETCH, across, down

_EMPTINESS = {"empty": "is empty", "filled": "is not empty"}
_USUAL = {"text": "contains", "number": "below", "date": "above", "boolean": "equals"}
_EXAMPLES = {"number": "such as 100", "date": "such as 1 March 2025", "boolean": "true or false"}
_PURPOSE = "A run keeps the rows that meet all of these, and opens no link of the others."
_WIDTH = 600


class _ConditionRow(QWidget):
    changed = Signal()

    def __init__(self, typed: TypedCondition, holdings: Mapping[str, Holding]) -> None:
        super().__init__()
        self._holdings = holdings
        names = {name: shortened(name, 30) for name in (*holdings, typed.column)}
        self._column = named("Column", choice(names, typed.column))
        self._relation = named("Test", choice(VERBS | _EMPTINESS, typed.relation))
        self._text = named("Value", line(typed.text))
        remove = icon_button("remove", "Remove the condition", self._remove)
        self.setLayout(across(self._column, self._relation, self._text, remove))
        self.setFocusProxy(self._text)
        self.is_removed = False
        self._column.activated.connect(self._suit_column)
        self._relation.activated.connect(self._tell)
        self._text.textChanged.connect(self._tell)
        self._tell()

    @property
    def typed(self) -> TypedCondition:
        text = self._text.text() if self._text.isEnabled() else ""
        return TypedCondition(self._column.currentData(), self._relation.currentData(), text)

    @property
    def is_blank(self) -> bool:
        return self._text.isEnabled() and not self._text.text().strip()

    @property
    def holding(self) -> Holding:
        return self._holdings.get(self._column.currentData(), "text")

    def _suit_column(self) -> None:
        if self.is_blank:
            self._relation.setCurrentIndex(self._relation.findData(_USUAL[self.holding]))
        self._tell()

    def _remove(self) -> None:
        self.is_removed = True
        self.hide()
        self.changed.emit()

    def _tell(self) -> None:
        captions = VERBS_OF_DATES if self.holding == "date" else VERBS
        for place, caption in enumerate(captions.values()):
            self._relation.setItemText(place, caption)
        needs_value = self._relation.currentData() not in _EMPTINESS
        self._text.setEnabled(needs_value)
        self._text.setPlaceholderText(_EXAMPLES.get(self.holding, "") if needs_value else "")
        self.changed.emit()


class _ConditionsDialog:
    def __init__(self, parent: QWidget, context: EditContext, column: str | None) -> None:
        self._context, self._root = context, condition_edits.root_of(context)
        self._columns, self._values = values_of(context)
        fields = context.recipe.joined_fields(self._root)
        self._holdings: dict[str, Holding] = {}
        for name in (*self._columns, *fields):
            place = self._columns.index(name) if name in self._columns else None
            cells = [] if place is None else [row.values[place] for row in self._values]
            self._holdings[name] = condition_edits.holding_of(fields.get(name), cells)
        self._given = condition_edits.as_typed(condition_edits.conditions_in(context))
        self._rows: list[_ConditionRow] = []
        self._list, self._outcome = down(spacing=6), PlainLabel(wraps=True)
        add = button("Add a condition", lambda: self._add_blank().setFocus())
        parts = (hint(_PURPOSE), self._list, across(add, STRETCH), self._outcome, STRETCH)
        self.dialog = FormDialog(parent, "Only Rows Where", down(*parts, spacing=10), width=_WIDTH)
        for typed in self._given:
            self._add(typed)
        about = [row for row in self._rows if column in (None, row.typed.column)]
        (about[0] if about else self._add_blank(column)).setFocus()
        self._show_outcome()

    def read(self) -> list[Condition]:
        """A line with no value says nothing, and is passed over."""
        conditions, language = [], self._context.recipe.http.language
        for row in self._rows:
            if not row.is_removed and not row.is_blank:
                given = self._given.get(row.typed)
                conditions.append(
                    given or condition_edits.condition_of(row.typed, row.holding, language)
                )
        checked(condition_edits.with_conditions(conditions, self._context))
        return conditions

    def _add_blank(self, column: str | None = None) -> _ConditionRow:
        column = column or next(iter(self._holdings), "")
        usual = _USUAL[self._holdings.get(column, "text")]
        return self._add(TypedCondition(column, usual))  # type: ignore[arg-type]

    def _add(self, typed: TypedCondition) -> _ConditionRow:
        self._rows.append(row := _ConditionRow(typed, self._holdings))
        row.changed.connect(self._show_outcome)
        self._list.addWidget(row)
        return row

    def _show_outcome(self) -> None:
        self.dialog.mistake.say(None)
        try:
            self._outcome.setText(self._outcome_of(self.read()))
        except RowpickError as error:
            # It may be only half typed, so it is no mistake until OK is pressed.
            self._outcome.setText(problem_of(error))
        # A dialog does not grow by itself for a label that wraps, and would squeeze its lines.
        self._outcome.setMinimumHeight(self._outcome.heightForWidth(_WIDTH - 40))

    def _outcome_of(self, conditions: list[Condition]) -> str:
        if not conditions:
            return "Every row is kept."
        recipe = condition_edits.with_conditions(conditions, self._context)
        rulings = judged(recipe, self._root, self._columns, self._values)
        kept = [each for each in rulings if not each.failed]
        said = f"Keeps {len(kept):,} of the preview’s {counted(len(rulings), 'row')}: "
        said += " and ".join(map(str, conditions))
        if untested := sum(each.is_untested for each in kept):
            said += f". Only a run can test {untested:,} of them"
        for column, flaw in next((each.unread for each in rulings if each.unread), {}).items():
            problem = flaw.problem.partition(": ")[0]
            said += f". In “{column}”, “{shortened(flaw.text)}” {problem}, so its row is left out"
        return f"{said}."


def ask_conditions(
    parent: QWidget, context: EditContext, column: str | None = None
) -> list[Condition] | None:
    """Starts at the condition on `column`, or with a new one on it."""
    conditions = _ConditionsDialog(parent, context, column)
    return conditions.dialog.ask(conditions.read)
