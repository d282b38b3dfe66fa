"""Bringing into view what the guidance speaks of."""

from PySide6.QtCore import QObject, QRectF, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget

from rowpick_ui.building.edits import Subject
from rowpick_ui.building.highlights import HighlightKind, Highlights
from rowpick_ui.building.picks import Purpose
from rowpick_ui.state.owner import StateOwner
from rowpick_ui.state.window_state import WindowState
from rowpick_ui.window.workbench import Workbench

_ON_THE_PAGE: dict[Subject | str | None, tuple[HighlightKind, str]] = {
    Subject.SUGGESTION: (HighlightKind.SUGGESTED_ROW, "Show what it found"),
    Subject.WAY_ON: (HighlightKind.SUGGESTED_NEXT, "Show where"),
}
# The panel's layout needs a moment to make room for what is new in it.
_MILLISECONDS_FOR_LAYOUT = 40


class GuidanceSubjects(QObject):
    """Scrolls the panel once to each new subject. The page scrolls only when asked to."""

    def __init__(self, owner: StateOwner, bench: Workbench) -> None:
        super().__init__(bench)
        self._owner, self._bench, self._browser = owner, bench, bench.page.browser
        self._subject: Subject | str | None = None
        self._highlights = Highlights()
        self._is_another_suggestion_due = False
        bench.builder.highlighted.connect(self._note_highlights)
        self._browser.picker.outlined.connect(self._offer_to_show)
        bench.guidance.show_subject.clicked.connect(self._show_on_page)
        owner.listen(self._follow)

    def _follow(self, before: WindowState) -> None:
        state, subject = self._owner.state, self._bench.guidance.notice.about
        if subject != self._subject:
            self._subject = subject
            self._offer_to_show()
            QTimer.singleShot(_MILLISECONDS_FOR_LAYOUT, self, self._show_in_panel)
        if state.purpose is Purpose.NEXT and before.purpose is not Purpose.NEXT:
            self._show_on_page()
        if state.analysis and before.analysis and state.suggestion_number:
            is_another = state.analysis.suggestion_number != before.analysis.suggestion_number
            self._is_another_suggestion_due |= is_another

    def _note_highlights(self, highlights: Highlights) -> None:
        self._highlights = highlights
        if self._is_another_suggestion_due and self._subject is Subject.SUGGESTION:
            self._browser.picker.reveal(highlights, HighlightKind.SUGGESTED_ROW)
        self._is_another_suggestion_due = False

    @property
    def _unseen(self) -> tuple[HighlightKind, str] | None:
        """The subject's kind of highlight and its button's caption, if it is scrolled away."""
        if (found := _ON_THE_PAGE.get(self._subject)) is None:
            return None
        overlay = self._browser.overlay
        view = QRectF(overlay.rect())
        exists = any(group.kind is found[0] and group.spots for group in self._highlights.groups)
        boxes = (box for group, box in overlay.outlines.boxes if group.kind is found[0])
        return found if exists and not any(map(view.intersects, boxes)) else None

    def _offer_to_show(self) -> None:
        control, unseen = self._bench.guidance.show_subject, self._unseen
        control.setText(unseen[1] if unseen else "")
        control.setVisible(unseen is not None)

    def _show_on_page(self) -> None:
        if unseen := self._unseen:
            self._browser.picker.reveal(self._highlights, unseen[0])

    def _show_in_panel(self) -> None:
        panel = self._bench.panel
        parts: dict[Subject | str | None, QWidget] = {
            Subject.SUGGESTION: panel.suggestion,
            Subject.ROWS: panel.list.rows,
            Subject.NEXT: panel.list.next,
            Subject.FACTS: panel.facts,
            **{card.column: card for card in panel.cards},
        }
        if (part := parts.get(self._subject)) is not None:
            for area in panel.findChildren(QScrollArea):
                if area.isAncestorOf(part):
                    area.ensureWidgetVisible(part, 0, 30)
