"""The recipe's levels as an outline, at the top of the panel."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from rowpick.language.wording import counted, shortened
from rowpick.recipe.model import PageType, Recipe
from rowpick_ui.building.edits import EditContext
from rowpick_ui.building.locating import leading_to
from rowpick_ui.commands import Command
from rowpick_ui.look.theme import shade
from rowpick_ui.panels.intents import Intents
from rowpick_ui.widgets.controls import as_tooltip, named
from rowpick_ui.widgets.layouts import across, holding

_MOST_IN_VIEW = 5
_LONGEST_NAME = 22


class Level(NamedTuple):
    name: str
    depth: int
    summary: str
    column: str | None
    """The column of the level above, whose links lead here."""


class Outline(QTreeWidget):
    """Has a line for each page type, under the one that leads to it. A click goes to its page."""

    def __init__(self, intents: Intents) -> None:
        super().__init__(columnCount=3)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        named("Page types", self).setProperty("role", "outline")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self._intents = intents
        self.levels: list[Level] = []
        self._shown: str | None = None
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_context(self, context: EditContext) -> None:
        levels = list(levels_of(context.recipe))
        if (levels, context.page_name) == (self.levels, self._shown):
            return
        self.levels, self._shown = levels, context.page_name
        height = self.fontMetrics().height() + 12
        self.setFixedHeight(height * min(len(levels), _MOST_IN_VIEW) + 1)
        with QSignalBlocker(self):
            self.clear()
            for level in levels:
                self.addTopLevelItem(line := self._line(level, height))
                if level.name == context.page_name:
                    self._mark(line, may_remove=level.name != context.recipe.first_page)

    def _line(self, level: Level, height: int) -> QTreeWidgetItem:
        branch = f"{'   ' * (level.depth - 1)}↳ " if level.depth else ""
        line = QTreeWidgetItem([branch + shortened(level.name, _LONGEST_NAME), level.summary])
        line.setSizeHint(1, QSize(0, height))
        line.setForeground(1, shade("muted"))
        origin = f", opened from the column “{level.column}”" if level.column else ""
        for place in (0, 1):
            line.setToolTip(place, as_tooltip(f"Show a page of “{level.name}”{origin}"))
        return line

    def _mark(self, line: QTreeWidgetItem, *, may_remove: bool) -> None:
        font = self.font()
        font.setBold(True)
        line.setFont(0, font)
        buttons = [self._intents.button_for(Command.RENAME_LEVEL, "Rename")]
        buttons += [self._intents.button_for(Command.REMOVE_LEVEL, "Remove")] if may_remove else []
        holder = holding(across(*buttons, spacing=4, margin=2))
        holder.setContentsMargins(0, 0, 8, 0)
        self.setItemWidget(line, 2, holder)
        self.setColumnWidth(2, holder.sizeHint().width() + 12)
        self.setCurrentItem(line)

    def _choose(self, line: QTreeWidgetItem) -> None:
        self._intents.page_type_chosen.emit(self.levels[self.indexOfTopLevelItem(line)].name)


def levels_of(recipe: Recipe) -> Iterator[Level]:
    """Yields each page type once, after the one whose column leads to it."""

    def below(name: str, depth: int, column: str | None) -> Iterator[Level]:
        yield Level(name, depth, _summary(recipe.pages[name]), column)
        for own, followed in recipe.pages[name].follows.items():
            if leading_to(recipe, followed) == (name, own):
                yield from below(followed, depth + 1, own)

    for name in recipe.pages:
        if leading_to(recipe, name) is None:
            yield from below(name, 0, None)


def _summary(page: PageType) -> str:
    if not page.has_columns:
        return "only its links" if page.links else "nothing picked yet"
    columns = counted(len(page.fields), "column") if page.fields else "every column"
    return f"{columns}, paged" if page.is_paged else columns
