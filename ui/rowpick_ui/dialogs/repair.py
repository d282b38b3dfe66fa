"""Showing the selectors that a repair would change, and asking for a yes."""

from PySide6.QtWidgets import QWidget

from rowpick.repair.proposal import Repair
from rowpick_ui.building.preview import FLAW_SIGN, Line, Preview
from rowpick_ui.dialogs.form import FormDialog, hint
from rowpick_ui.widgets.controls import PlainLabel
from rowpick_ui.widgets.layouts import down
from rowpick_ui.widgets.table import PreviewTable

_ADVICE = "Check that the new values are of the same kind as the old. Undo takes the change back."


def confirm_repair(parent: QWidget, repair: Repair) -> bool:
    rows: list[Line] = []
    # What the user still has to do comes first, where it cannot be scrolled out of sight.
    for mend in sorted(repair.mends, key=lambda each: each.new is not None):
        part = f"{mend.part} ({mend.page_type} page)"
        now = mend.new or f"{FLAW_SIGN} Left as it is: pick it again"
        rows.append([part, "was", mend.old, " | ".join(mend.old_values), ""])
        rows.append(["", "now", now, " | ".join(mend.new_values), mend.reason])
    table = PreviewTable("Old and new selectors", widest=260)
    table.verticalHeader().hide()
    table.setMinimumHeight(340)
    table.show_preview(Preview(["Part", "", "Selector", "Finds", "Check"], rows))
    warnings = [] if repair.is_sure else [PlainLabel(f"{FLAW_SIGN} {repair.shortfall}", wraps=True)]
    body = down(*warnings, hint(_ADVICE), table, spacing=8)
    dialog = FormDialog(parent, "Repair the Recipe", body, "Use the new selectors", 1040)
    dialog.confirm.setEnabled(repair.has_changes)
    return bool(dialog.ask(lambda: True))
