"""The start screen."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from rowpick.addresses import typed_address
from rowpick.errors import WrongInput
from rowpick.news import News
from rowpick.wording import shortened
from rowpick_ui.commands import Command
from rowpick_ui.look.icons import icon, program_icon
from rowpick_ui.widgets.controls import STRETCH, PlainLabel, across, button, down, holding

_WIDTH = 600


class StartScreen(QWidget):
    address_entered = Signal(str)
    demo_wanted = Signal()
    recipe_chosen = Signal(Path)
    commanded = Signal(Command)

    def __init__(self) -> None:
        super().__init__()
        self.address = QLineEdit(placeholderText="Paste the address of a page")
        self.address.setProperty("role", "large")
        self.address.setAccessibleName("Address")
        self.address.returnPressed.connect(self._enter)
        self.mistake = PlainLabel(role="error", wraps=True)
        self.demo = button("Try the demo shop", self.demo_wanted.emit)
        self.recents = QListWidget()
        self.recents.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.recents.setProperty("role", "recents")
        self.recents.setAccessibleName("Recent recipes")
        self.recents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.recents.setMaximumHeight(260)
        self.recents.itemClicked.connect(self._choose)
        self.recents.itemActivated.connect(self._choose)
        self._recents_heading = PlainLabel(role="heading")
        self.news = QListWidget()
        self.news.setProperty("role", "recents")
        self.news.setAccessibleName("What scheduled runs found")
        self.news.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.news.itemClicked.connect(self._choose)
        self.news.itemActivated.connect(self._choose)
        self._news_section = holding(
            down(PlainLabel("\nSince you were last here", "heading"), self.news)
        )

        logo = PlainLabel()
        logo.setPixmap(program_icon().pixmap(40))
        go = button("Open page", self._enter, "primary")
        go.setMinimumHeight(self.address.sizeHint().height())
        other = button("Open a recipe…", lambda: self.commanded.emit(Command.OPEN))
        column = holding(
            down(
                across(logo, PlainLabel("Rowpick", "title"), STRETCH, spacing=12),
                PlainLabel(
                    "Open a page, click what you want, and get it as a spreadsheet.", "muted"
                ),
                across(self.address, go),
                self.mistake,
                across(self.demo, other, STRETCH),
                self._news_section,
                self._recents_heading,
                self.recents,
                spacing=12,
            )
        )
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
            item = QListWidgetItem(
                sign, f"{each.recipe.stem} {what}\n{shortened(each.text, 85)}", self.news
            )
            item.setData(Qt.ItemDataRole.UserRole, str(each.recipe))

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
