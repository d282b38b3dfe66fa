"""The start screen's list of recipes, each with its last run, its receipt and its next run."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from rowpick_ui.look.icons import icon
from rowpick_ui.look.theme import shade
from rowpick_ui.results.overview import Standing
from rowpick_ui.widgets.controls import as_tooltip
from rowpick_ui.widgets.table import Index

_MARGIN, _SIGN = 8, 22


class RecipeList(QListWidget):
    chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Recipes")
        self.setProperty("role", "recents")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.standings: Sequence[Standing] = ()
        self.setItemDelegate(_StandingDelegate(self))
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    def show_standings(self, standings: Sequence[Standing]) -> None:
        """The items are kept, so that the keyboard's place and the scrolling are too."""
        self.standings = standings
        while self.count() > len(standings):
            self.takeItem(self.count() - 1)
        for row, each in enumerate(standings):
            item = self.item(row) or QListWidgetItem(self)
            told = [text for text, _, _ in _lines(each)]
            item.setText("\n".join([each.recipe.stem, *told, each.next_run]))
            item.setToolTip(as_tooltip("\n".join([str(each.recipe), *told])).replace("\n", "<br>"))

    def _choose(self, item: QListWidgetItem) -> None:
        if self.isVisible():
            self.chosen.emit(self.standings[self.row(item)].recipe)


def _lines(standing: Standing) -> list[tuple[str, str, str]]:
    """The lines under a recipe's name, each with its shade and its icon, if it has one."""
    look = ("error", "alarm") if standing.is_alarm else ("text", "")
    lines = [(standing.last_run, *look)]
    if standing.receipt:
        lines.append((" ".join(standing.receipt), "muted", ""))
    if news := standing.news:
        look = ("error", "alarm") if news.is_alarm else ("series", "note")
        lines.append((f"{'Alarm' if news.is_alarm else 'Changes'} on {news.text}", *look))
    return lines


class _StandingDelegate(QStyledItemDelegate):
    def __init__(self, recipes: RecipeList) -> None:
        super().__init__(recipes)
        self._recipes = recipes

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 1 + len(_lines(self._recipes.standings[index.row()]))
        return QSize(100, lines * (option.fontMetrics.height() + 2) + 2 * _MARGIN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        standing, metrics = self._recipes.standings[index.row()], option.fontMetrics
        panel = QStyle.PrimitiveElement.PE_PanelItemViewItem
        self._recipes.style().drawPrimitive(panel, option, painter, self._recipes)
        line = option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, 0)
        line.setHeight(metrics.height() + 2)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)

        def write(text: str, box: QRect, colour: str, font: QFont = option.font) -> int:
            text = " ".join(text.split())
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
            painter.setFont(font)
            painter.setPen(shade(colour))
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)
            return QFontMetrics(font).horizontalAdvance(shown)

        painter.save()
        taken = metrics.horizontalAdvance(standing.next_run) + 2
        is_due = standing.next_run != "Not scheduled"
        ending = line.adjusted(line.width() - taken, 0, 0, 0)
        write(standing.next_run, ending, "text" if is_due else "muted")
        rest = line.adjusted(0, 0, -taken - 16, 0)
        rest.adjust(write(standing.recipe.stem, rest, "text", bold) + 12, 0, 0, 0)
        folder = str(standing.recipe.parent)
        write(metrics.elidedText(folder, Qt.TextElideMode.ElideMiddle, rest.width()), rest, "muted")
        for text, colour, sign in _lines(standing):
            line.translate(0, line.height())
            if sign:
                icon(sign, colour).paint(painter, QRect(line.left(), line.center().y() - 7, 16, 16))
            write(text, line.adjusted(_SIGN * bool(sign), 0, 0, 0), colour)
        painter.restore()
