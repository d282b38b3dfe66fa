"""Showing the selectors that a repair would change, and asking for a yes."""

from PySide6.QtWidgets import QWidget

from rowpick.repair.proposal import Repair
from rowpick_ui.building.preview import FLAW_SIGN, Line, Preview
from rowpick_ui.dialogs.form import FormDialog, hint
from rowpick_ui.widgets.layouts import down
from rowpick_ui.widgets.table import PreviewTable

_ADVICE = "Check that the new values are of the same kind as the old. Undo takes the change back."


def confirm_repair(parent: QWidget, repair: Repair) -> bool:
    unsure = f"{FLAW_SIGN} Unsure, so left as it is: pick it again"
    rows: list[Line] = []
    for mend in repair.mends:
        part = f"{mend.part} ({mend.page_type} page)"
        rows.append([part, "was", mend.old, " | ".join(mend.old_values)])
        rows.append(["", "now", mend.new or unsure, " | ".join(mend.new_values)])
    table = PreviewTable("Old and new selectors", widest=300)
    table.verticalHeader().hide()
    table.setMinimumHeight(260)
    table.show_preview(Preview(["Part", "", "Selector", "Finds"], rows))
    body = down(hint(_ADVICE), table, spacing=8)
    dialog = FormDialog(parent, "Repair the Recipe", body, "Use the new selectors", 860)
    dialog.confirm.setEnabled(repair.has_changes)
    return bool(dialog.ask(lambda: True))
