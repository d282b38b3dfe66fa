"""The start screen."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from rowpick.errors import WrongInput
from rowpick.web.addresses import typed_address
from rowpick_ui.commands import Command
from rowpick_ui.look.icons import program_icon
from rowpick_ui.panels.intents import Intents
from rowpick_ui.panels.recipe_list import RecipeList
from rowpick_ui.results.overview import Standing
from rowpick_ui.widgets.controls import PlainLabel, button, heading, named
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding

_WIDTH = 680
_MOTTO = "Open a page, click what you want, and get it as a spreadsheet."


class StartScreen(QWidget):
    address_entered = Signal(str)
    demo_wanted = Signal()
    recipe_chosen = Signal(Path)

    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self.address = named("Address", QLineEdit(placeholderText="Paste the address of a page"))
        self.address.setProperty("role", "large")
        self.address.returnPressed.connect(self._enter)
        self.mistake = PlainLabel(role="error", wraps=True)
        self.demo = button("Try the demo shop", self.demo_wanted.emit)
        self.recents = RecipeList()
        self.recents.chosen.connect(self.recipe_chosen)
        self._listing = holding(down(heading("Your recipes"), self.recents))
        self._listing.setContentsMargins(0, 12, 0, 0)

        logo = PlainLabel()
        logo.setPixmap(program_icon().pixmap(40))
        go = button("Open page", self._enter, "primary")
        go.setMinimumHeight(self.address.sizeHint().height())
        other = button("Open a recipe…", lambda: intents.commanded.emit(Command.OPEN))
        title = across(logo, PlainLabel("Rowpick", "title"), STRETCH, spacing=12)
        motto = PlainLabel(_MOTTO, "muted")
        ways_in = (across(self.address, go), self.mistake, across(self.demo, other, STRETCH))
        column = holding(down(title, motto, *ways_in, self._listing, spacing=12))
        column.setFixedWidth(_WIDTH)
        self._page = down(STRETCH, across(STRETCH, column, STRETCH), STRETCH, margin=16)
        self._page.setStretch(0, 2)
        self._page.setStretch(2, 1)
        self.setLayout(self._page)
        self.setFocusProxy(self.address)

    def begin(self, standings: Sequence[Standing]) -> None:
        self.address.clear()
        self.mistake.say(None)
        self.show_standings(standings)

    def show_standings(self, standings: Sequence[Standing]) -> None:
        """The list takes all the room there is, so nothing moves as its entries are filled in."""
        self.recents.show_standings(standings)
        self._listing.setVisible(bool(standings))
        self._page.setStretch(1, 20 if standings else 0)

    def _enter(self) -> None:
        try:
            if not self.address.text().strip():
                raise WrongInput("Type or paste an address first, or try the demo shop.")
            self.address_entered.emit(typed_address(self.address.text()))
        except WrongInput as error:
            self.mistake.say(str(error))
