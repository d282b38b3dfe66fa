"""Asking what to pick, for those who use no mouse."""

from PySide6.QtWidgets import QWidget

from rowpick.document.browser_snapshot import Snapshot, Spot
from rowpick.document.tree import has_own_text, shown_elements, text_of
from rowpick.document.visible_text import collapse
from rowpick.errors import WrongInput
from rowpick_ui.dialogs.form import FormDialog, form, hint
from rowpick_ui.widgets.inputs import line


def ask_for_spot(parent: QWidget, snapshot: Snapshot) -> Spot | None:
    box = line()

    def find() -> Spot:
        words = collapse(box.text()).casefold()
        shown = shown_elements(snapshot.document.root) if words else ()
        found = (e for e in shown if has_own_text(e) and words in text_of(e).casefold())
        if (spot := snapshot.spot_of(next(found, None))) is None:
            raise WrongInput("The page does not show those words.")
        return spot

    advice = hint("The first thing that shows them is picked, as by a click.")
    body = form(("Words on the page", box), advice)
    return FormDialog(parent, "Pick by Its Words", body, "Pick", 420).ask(find)
