"""The start screen."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from rowpick.errors import WrongInput
from rowpick.language.wording import shortened
from rowpick.schedule.news import News
from rowpick.web.addresses import typed_address
from rowpick_ui.commands import Command
from rowpick_ui.look.icons import icon, program_icon
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import PlainLabel, button, heading, named
from rowpick_ui.widgets.layouts import STRETCH, across, down, holding

_WIDTH = 600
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
        self.recents = self._list_of_recipes("Recent recipes")
        self.recents.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recents.setMaximumHeight(260)
        self._recents_heading = heading("")
        self.news = self._list_of_recipes("What scheduled runs found")
        self._news_section = holding(down(heading("\nSince you were last here"), self.news))

        logo = PlainLabel()
        logo.setPixmap(program_icon().pixmap(40))
        go = button("Open page", self._enter, "primary")
        go.setMinimumHeight(self.address.sizeHint().height())
        other = button("Open a recipe…", lambda: intents.commanded.emit(Command.OPEN))
        title = across(logo, PlainLabel("Rowpick", "title"), STRETCH, spacing=12)
        motto = PlainLabel(_MOTTO, "muted")
        ways_in = (across(self.address, go), self.mistake, across(self.demo, other, STRETCH))
        lists = (self._news_section, self._recents_heading, self.recents)
        column = holding(down(title, motto, *ways_in, *lists, spacing=12))
        column.setFixedWidth(_WIDTH)
        self.setLayout(down(STRETCH, STRETCH, across(STRETCH, column, STRETCH), STRETCH))
        self.setFocusProxy(self.address)

    def show_recents(self, paths: list[Path]) -> None:
        self.address.clear()
        self.mistake.say(None)
        self.recents.clear()
        self._recents_heading.setText("\nRecent recipes" if paths else "")
        for path in paths:
            item = QListWidgetItem(f"{path.stem}   ·   {path.parent}", self.recents)
            item.setData(Qt.ItemDataRole.UserRole, str(path))

    def show_news(self, news: list[News]) -> None:
        self.news.clear()
        self._news_section.setVisible(bool(news))
        self.news.setFixedHeight(min(len(news), 3) * (2 * self.fontMetrics().height() + 16))
        for each in news:
            sign = icon("alarm", "error") if each.is_alarm else icon("note", "muted")
            what = "raised an alarm" if each.is_alarm else "found changes"
            text = f"{each.recipe.stem} {what}\n{shortened(each.text, 85)}"
            item = QListWidgetItem(sign, text, self.news)
            item.setData(Qt.ItemDataRole.UserRole, str(each.recipe))

    def _list_of_recipes(self, name: str) -> QListWidget:
        made = named(name, QListWidget())
        made.setProperty("role", "recents")
        made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        made.itemClicked.connect(self._choose)
        made.itemActivated.connect(self._choose)
        return made

    def _enter(self) -> None:
        try:
            if not self.address.text().strip():
                raise WrongInput("Type or paste an address first, or try the demo shop.")
            self.address_entered.emit(typed_address(self.address.text()))
        except WrongInput as error:
            self.mistake.say(str(error))

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self.recipe_chosen.emit(Path(item.data(Qt.ItemDataRole.UserRole)))
