"""A small line chart of one number in a series of runs."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from rowpick.extract.cells.cleanup_and_types import as_text
from rowpick_ui.look.theme import shade

_ALIGN = Qt.AlignmentFlag
_DOT = 3.5


class LineChart(QWidget):
    """Runs stand evenly apart. The line breaks, and the strip is shaded, where one has no value."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(220)
        self.points: Sequence[tuple[str, float | None]] = ()

    def show_points(self, points: Sequence[tuple[str, float | None]]) -> None:
        """Each point is a date and time, and a value. At least one has a value."""
        self.points = points
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        values = [value for _, value in self.points if value is not None]
        low, high = min(values), max(values)
        metrics = self.fontMetrics()
        line, width_of = metrics.height(), metrics.horizontalAdvance
        left = max(width_of(as_text(low)), width_of(as_text(high))) + 20
        plot = QRectF(self.rect()).adjusted(left, line + 14, -16, -3 * line - 18)
        step = plot.width() / len(self.points)

        def x_of(place: int) -> float:
            return plot.left() + (place + 0.5) * step

        def y_of(value: float) -> float:
            return plot.bottom() - plot.height() * (
                (value - low) / (high - low) if high > low else 0.5
            )

        dots = [
            None if v is None else QPointF(x_of(n), y_of(v)) for n, (_, v) in enumerate(self.points)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), shade("base"))
            for place in (place for place, dot in enumerate(dots) if dot is None):
                strip = QRectF(x_of(place) - step / 2, plot.top(), step, plot.height())
                painter.fillRect(strip, shade("hover"))
            for value in {low, high}:
                y = y_of(value)
                painter.setPen(shade("line"))
                painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
                painter.setPen(shade("muted"))
                label = QRectF(0, y - line / 2, left - 8, line)
                painter.drawText(label, _ALIGN.AlignRight, as_text(value))
            self._write_dates(painter, plot, step)
            self._draw_line(painter, dots, step)

    def _write_dates(self, painter: QPainter, plot: QRectF, step: float) -> None:
        """The latest run always has its date, and as many before it as fit."""
        width = self.fontMetrics().horizontalAdvance("0000-00-00") + 16
        for place in range(len(self.points) - 1, -1, -(int(width // step) + 1)):
            left = min(plot.left() + (place + 0.5) * step - width / 2, self.width() - width)
            if left >= 0:
                box = QRectF(
                    left, plot.bottom() + self.fontMetrics().height() + 10, width, self.height()
                )
                painter.drawText(box, _ALIGN.AlignHCenter, self.points[place][0].replace(" ", "\n"))

    def _draw_line(self, painter: QPainter, dots: list[QPointF | None], step: float) -> None:
        painter.setPen(QPen(shade("series"), 2))
        painter.setBrush(shade("series"))
        for one, other in pairwise(dots):
            if one is not None and other is not None:
                painter.drawLine(one, other)
        radius = min(_DOT, max(step / 4, 0.5))
        for centre in (dot for dot in dots if dot is not None):
            painter.drawEllipse(centre, radius, radius)
        painter.setPen(shade("text"))
        texts = [as_text(value) for _, value in self.points]
        if max(map(self.fontMetrics().horizontalAdvance, texts)) + 6 < step:
            line = self.fontMetrics().height()
            for place, (dot, text) in enumerate(zip(dots, texts, strict=True)):
                if dot is None:
                    continue
                # In a dip, the line would run through a value that stood above its dot.
                near = [
                    each.y() for each in dots[max(place - 1, 0) : place + 2] if each is not None
                ]
                top = dot.y() + 6 if dot.y() == max(near) > min(near) else dot.y() - line - 6
                box = QRectF(dot.x() - step / 2, top, step, line)
                painter.drawText(box, _ALIGN.AlignCenter, text)
