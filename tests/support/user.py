"""Works the real window with mouse and keyboard events, as a person would."""

import json
import os
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from tempfile import TemporaryDirectory

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from rowpick_app.demo import DEMO_URL
from rowpick_app.demo.server import serve
from rowpick_ui.application import make_application
from rowpick_ui.building.highlights import HighlightKind
from rowpick_ui.commands import Command
from rowpick_ui.window.main_window import Services, Window
from tests.support.engine import keep_engine_on_loopback
from tests.support.states import is_settled

_PATIENCE = float(os.environ.get("ROWPICK_TEST_PATIENCE", "30"))
_FIND = """(() => {
  const [css, index, words] = %s;
  // "a >> b" is b inside the frame or the shadow root of a.
  const [own, outer] = css.split(" >> ").reverse();
  const host = outer && document.querySelector(outer);
  const root = outer ? host?.shadowRoot ?? host?.contentDocument : document;
  const element = root?.querySelectorAll(own)[index];
  const corner = host?.contentDocument ? host.getBoundingClientRect() : { x: 0, y: 0 };
  if (!element || document.readyState !== "complete") return "";
  // The engine drops clicks until it has painted the page.
  if (!performance.getEntriesByType("paint").length) return "";
  const seen = element.getBoundingClientRect();
  if (seen.top < 0 || seen.bottom > visualViewport.height) {
    element.scrollIntoView({ block: "center", behavior: "instant" });
  }
  const range = element.ownerDocument.createRange();
  const texts = [...element.childNodes].filter((n) => n.data?.trim() && n.data.includes(words));
  texts.length ? range.selectNodeContents(texts[0]) : range.selectNode(element);
  const box = range.getClientRects()[0];
  return JSON.stringify([corner.x + box.x + box.width / 2, corner.y + box.y + box.height / 2]);
})()"""


@contextmanager
def at_the_window():
    with ExitStack() as servers:
        serve_demo = cache(lambda: servers.enter_context(serve(0)))
        window = Window(Services((sys.executable, "-m", "rowpick_app"), DEMO_URL, serve_demo))
        window.resize(1280, 800)
        window.show()
        window.activateWindow()
        assert QTest.qWaitForWindowExposed(window)
        try:
            yield User(window)
        finally:
            window.hide()
            window.dispose()
            window.deleteLater()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@contextmanager
def outside_pytest():
    """For scripts: the window, for a user whose home folder is thrown away afterwards."""
    keep_engine_on_loopback()
    with TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ["HOME"] = home
        _application = QApplication.instance() or make_application()
        with at_the_window() as user:
            yield user


def pause(milliseconds):
    """Unlike `QTest.qWait`, this lets Python's other threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _control(dialog, name):
    widgets = dialog.findChildren(QWidget)
    named = [each for each in widgets if each.accessibleName() == name]
    captioned = (e for e in widgets if isinstance(e, QAbstractButton) and e.text().startswith(name))
    return named[-1] if named else next(captioned)


def _fill(control, value):
    if isinstance(control, QComboBox):
        control.setCurrentIndex(control.findText(value, Qt.MatchFlag.MatchStartsWith))
        control.activated.emit(control.currentIndex())
    elif isinstance(control, QAbstractButton):
        control.click()
    elif isinstance(control, QPlainTextEdit):
        control.setPlainText(value)
    elif isinstance(control, QLineEdit):
        control.setText(value)
    else:
        control.setValue(value)


class User:
    def __init__(self, window):
        self.window = window
        self.bench = window.bench
        self.panel = window.bench.panel
        self.tables = window.bench.tables

    def wait_for(self, condition):
        deadline = time.monotonic() + _PATIENCE
        while not (outcome := condition()):
            assert time.monotonic() < deadline, f"Gave up waiting. Guidance: {self.guidance}"
            pause(5)
        return outcome

    def wait_to_read(self, words):
        self.wait_for(lambda: words in self.guidance)

    def settle(self):
        """Until the page has been read and every click and edit has taken effect."""
        queue = self.bench.builder.queue
        self.script("0")

        def is_ready():
            analysis = self.state.analysis
            return is_settled(queue) and analysis and analysis.context.place.screen.is_read

        self.wait_for(is_ready)
        pause(1)

    # What the user sees

    @property
    def state(self):
        return self.window.owner.state

    @property
    def guidance(self):
        return self.bench.guidance.text.text()

    @property
    def offers(self):
        buttons = self.bench.guidance.findChildren(QAbstractButton)
        return [each for each in buttons if each.isVisible()]

    @property
    def recipe(self):
        return self.window.editor.recipe

    @property
    def first_page(self):
        return self.recipe.pages[self.recipe.first_page]

    @property
    def preview(self):
        return self.contents(self.tables.preview)

    def contents(self, table):
        model = table.model()
        return {
            model.headerData(column, Qt.Orientation.Horizontal): [
                model.index(row, column).data() for row in range(model.rowCount())
            ]
            for column in range(model.columnCount())
        }

    def card(self, column):
        return next(card for card in self.panel.cards if card.column == column)

    def lit_at(self, css, index=0, words=""):
        """The columns whose highlight is drawn over this element."""
        point = self.point_of(css, index, words)
        boxes = self.window.browser.overlay.outlines.boxes
        return [
            g.name for g, box in boxes if g.kind is HighlightKind.COLUMN and box.contains(point)
        ]

    def script(self, source):
        answers = []
        self.window.browser.page.runJavaScript(source, 0, answers.append)
        return self.wait_for(lambda: answers)[0]

    # What the user does

    def open(self, address):
        self.type_into(self.window.start.address, address)
        self.settle()

    def hover(self, css, index=0):
        self._send(QTest.mouseMove, self.window.browser, self.point_of(css, index, ""))

    def click_page(self, css, index=0, words=""):
        """`words` chooses among the element's own pieces of text."""
        self.click_at(self.window.browser, self.point_of(css, index, words))

    def pick(self, css, index=0, words=""):
        self.click_page(css, index, words)
        self.settle()

    def click(self, widget):
        """A widget, or the visible button with this caption."""
        if isinstance(widget, str):
            widget = self.wait_for(lambda: self._button(widget))
        self._unfold(widget)
        assert widget.isVisible()
        assert widget.isEnabled()
        for area in widget.window().findChildren(QScrollArea):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        pause(1)
        self.click_at(widget, QPoint(min(widget.width() // 2, 12), widget.height() // 2))

    def press(self, widget):
        self.click(widget)
        self.settle()

    def click_at(self, widget, point):
        self._send(QTest.mouseClick, widget, point, Qt.MouseButton.LeftButton)

    def click_tab(self, tabs, number):
        self.click_at(tabs, tabs.tabRect(number).center())

    def click_level(self, number):
        outline = self.panel.outline
        line = outline.visualRect(outline.model().index(number, 0))
        self.click_at(outline.viewport(), line.center())

    def type_into(self, box, text, *, enter=True):
        self.click(box)
        box.selectAll()
        (box.insert if isinstance(box, QLineEdit) else box.insertPlainText)(text)
        if enter:
            QTest.keyClick(box, Qt.Key.Key_Return)

    def keys(self, sequence):
        self.window.activateWindow()
        self.wait_for(self.window.isActiveWindow)
        QTest.keySequence(self.window.windowHandle(), QKeySequence(sequence))

    def choose_from_menu(self, *captions):
        menu = self.wait_for(QApplication.activePopupWidget)
        for caption in captions:
            action = next(each for each in menu.actions() if each.text().startswith(caption))
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu()

    @contextmanager
    def answering(self, *answers):
        """Answer the dialogs that open: with a button's caption, a file's path or a function.

        Yields the texts of the questions asked.
        """
        pending, asked, shown, handled = list(answers), [], [], []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in handled:
                return
            if dialog not in shown:
                # It gets the focus only after this timer's turn, and nobody answers before that.
                shown.append(dialog)
            elif not pending:
                asked.append(f"Unexpected: {dialog.windowTitle()}")
                dialog.reject()
            elif isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(pending.pop(0)))
                QTimer.singleShot(0, dialog.accept)
            elif isinstance(dialog, QMessageBox):
                asked.append(dialog.text())
                self._button(pending.pop(0), dialog).click()
            else:
                # From a timer of its own, so that this one can answer a dialog that it opens.
                QTimer.singleShot(0, partial(attempt, pending.pop(0), dialog))
                handled.append(dialog)

        def attempt(step, dialog):
            try:
                step(dialog)
            except Exception as error:
                asked.append(f"Unexpected: {error!r}")
                dialog.reject()

        timer = QTimer(interval=20, timeout=answer)
        timer.start()
        try:
            yield asked
            self.wait_for(lambda: not pending and not QApplication.activeModalWidget())
        finally:
            timer.stop()
        assert not any(text.startswith("Unexpected") for text in asked), asked

    def type_on_page(self, css, text, *, enter=False):
        self.click_page(css)
        self.wait_for(lambda: self.script(f"document.activeElement.matches({json.dumps(css)})"))
        QTest.keyClicks(self.window.browser.view.focusProxy(), text)
        self.wait_for(lambda: self.script("document.activeElement.value") == text)
        if enter:
            QTest.keyClick(self.window.browser.view.focusProxy(), Qt.Key.Key_Return)

    def wait_to_see(self, css):
        self.point_of(css)
        self.settle()

    def record(self):
        self.click("Record")
        # The page's script learns of it with the next look.
        pause(150)

    def use_menu(self, action, *answers):
        """`action` is the name of a `Command`."""
        action = self.window.commands[Command[action.upper()]]
        with self.answering(*answers) as asked:
            assert action.isEnabled()
            action.trigger()
        self.settle()
        return asked

    def filling(self, values, confirm="OK"):
        """An answer for a dialog: by each control's name or caption, its text, choice or tick."""

        def answer(dialog):
            for name, value in values.items():
                _fill(_control(dialog, name), value)
            self._button(confirm, dialog).click()
            assert not dialog.isVisible(), dialog.mistake.text()

        return answer

    def results(self, length):
        """Once the table has so many rows, and has read them."""

        def read():
            # Rows that were shown during the run are read again when they are next looked at.
            self.contents(self.tables.results)
            passed = []
            self.window.runs.worker.submit(list, passed.append)
            self.wait_for(lambda: passed)
            table = self.contents(self.tables.results)
            is_there = table and all(
                len(each) == length and "…" not in each for each in table.values()
            )
            return table if is_there else None

        return self.wait_for(read)

    def run(self):
        self.click(self.window.toolbar.run)
        self.wait_for(lambda: not (self.state.run.is_due or self.state.run.is_running))

    def export(self, path):
        with self.answering(path):
            self.click(self.tables.export)
        self.wait_to_read("Exported")

    def _unfold(self, widget):
        """Open the column or the section that hides it."""
        holder = widget
        while not widget.isVisible() and (holder := holder.parentWidget()) is not None:
            if hasattr(holder, "opener") and not holder.opener.isChecked():
                self.click(holder.opener)

    def _button(self, caption, within=None):
        within = within or QApplication.activeModalWidget() or self.window
        buttons = (each for each in within.findChildren(QAbstractButton) if each.isVisible())
        return next((b for b in buttons if b.text().replace("&", "").startswith(caption)), None)

    def point_of(self, css, index=0, words=""):
        found = self.wait_for(lambda: self.script(_FIND % json.dumps([css, index, words])))
        zoom = self.window.browser.page.zoomFactor()
        return QPoint(*(round(length * zoom) for length in json.loads(found)))

    def _send(self, gesture, widget, point, *button):
        """To the window, not the widget, so that whatever lies on top gets it."""
        window = widget.window()
        modifiers = [Qt.KeyboardModifier.NoModifier] if button else []
        gesture(window.windowHandle(), *button, *modifiers, widget.mapTo(window, point))
