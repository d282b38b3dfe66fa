"""The manual, shown from the pages that come with the program."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QTextCursor
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from rowpick_ui.look.colours import ACCENT
from rowpick_ui.look.theme import shade
from rowpick_ui.widgets.controls import named
from rowpick_ui.widgets.layouts import across, down

_FIRST = ("tutorial.md", "window.md")
_FOR_MAINTAINERS = ("architecture.md", "building.md", "systems.md", "accuracy.md")
_PICTURE_WIDTH = 680


def manual_folder() -> Path:
    """A clone has the pages in `docs`. An installation has them beside this package."""
    packages = Path(__file__).parents[2]
    in_clone = packages.parent / "docs"
    is_clone = packages.name == "ui" and in_clone.is_dir()
    return in_clone if is_clone else packages / "rowpick_manual"


class _PageView(QTextBrowser):
    def loadResource(self, _kind: int, name: QUrl | str) -> QImage:
        """Qt's own scaling of a picture would leave its text unreadable."""
        picture, ratio = QImage(str(manual_folder() / QUrl(name).path())), self.devicePixelRatio()
        width = round(_PICTURE_WIDTH * ratio)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    """Lists the pages that have the words searched for, and stays open beside the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Rowpick’s Manual")
        self.resize(1000, 640)
        self._texts = {p.name: p.read_text("utf-8") for p in sorted(manual_folder().glob("*.md"))}
        names = dict.fromkeys((*_FIRST, *self._texts))
        self._names = [n for n in names if n in self._texts and n not in _FOR_MAINTAINERS]
        self.search = named("Search the manual", QLineEdit(placeholderText="Search"))
        self.pages = named("Pages of the manual", QListWidget())
        self.pages.setSpacing(4)
        self.pages.addItems([self._texts[n].partition("\n")[0].lstrip("# ") for n in self._names])
        self.text = named("Text of the page", _PageView(openLinks=False))
        self.text.document().setDocumentMargin(16)
        for each in (self.search, self.pages):
            each.setFixedWidth(self.fontMetrics().averageCharWidth() * 34)
        self.setLayout(across(down(self.search, self.pages), self.text, spacing=10, margin=10))

        self.pages.currentRowChanged.connect(self._choose)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.text.anchorClicked.connect(self._follow)
        self.pages.setCurrentRow(0)

    def _choose(self, row: int) -> None:
        if row >= 0:
            self._show(self._names[row])
            self._find_next()

    def _show(self, name: str) -> None:
        self.text.document().setDefaultStyleSheet(
            f"a {{ color: {ACCENT.lighter(100 + shade('text').value() // 5).name()} }}"
            f"table {{ border-collapse: collapse; margin: 8px 0 }} th {{ text-align: left }}"
            f"th, td {{ border: 1px solid {shade('line').name()}; padding: 5px }}"
            f"pre {{ background: {shade('window').name()}; white-space: pre-wrap }}"
        )
        self.text.setHtml(_as_html(self._texts[name]))

    def _narrow(self, words: str) -> None:
        wanted = words.strip().casefold()
        rows = [row for row, n in enumerate(self._names) if wanted in self._texts[n].casefold()]
        for row in range(len(self._names)):
            self.pages.setRowHidden(row, row not in rows)
        if not rows:
            self.pages.setCurrentRow(-1)
            self.text.setPlainText("No page has these words.")
        elif self.pages.currentRow() not in rows:
            self.pages.setCurrentRow(rows[0])
        else:
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if (words := self.search.text().strip()) and not self.text.find(words):
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            self.text.find(words)

    def _follow(self, link: QUrl) -> None:
        name = link.path()
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
        elif name in self._names:
            self.search.clear()
            self.pages.setCurrentRow(self._names.index(name))
        elif name in self._texts:
            self.pages.setCurrentRow(-1)
            self._show(name)
        if link.hasFragment():
            self.text.scrollToAnchor(link.fragment())


def _as_html(markdown: str) -> str:
    from markdown_it import MarkdownIt  # Slow to import.

    def with_anchor(heading: re.Match[str]) -> str:
        words = re.sub(r"<.*?>|&\w+;|[^\w\s-]", "", heading[2]).lower().split()
        return f'<{heading[1]}><a name="{"-".join(words)}"></a>{heading[2]}</{heading[1]}>'

    html = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    return re.sub(r"<(h\d)>(.*?)</\1>", with_anchor, html)
