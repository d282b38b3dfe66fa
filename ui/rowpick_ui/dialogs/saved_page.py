"""Saved pages, with scripts off and no request made."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWebEngineCore import (
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
    QWebEngineUrlRequestInfo,
    QWebEngineUrlRequestInterceptor,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QDialog, QFrame, QTabBar, QWidget

from rowpick_ui.results.saved_pages import FIRST_MARK, SavedPage
from rowpick_ui.web.page import dispose
from rowpick_ui.widgets.controls import ElidedLabel, PlainLabel, as_caption, button, named
from rowpick_ui.widgets.layouts import across, down

_Setting = QWebEngineSettings.WebAttribute
# A dialog's own results, for Close and Escape, come before this.
_FIRST_ANSWER = 2


class _OnlyTheFile(QWebEngineUrlRequestInterceptor):
    def interceptRequest(self, info: QWebEngineUrlRequestInfo) -> None:
        is_page = info.resourceType() == QWebEngineUrlRequestInfo.ResourceType.ResourceTypeMainFrame
        info.block(not (is_page and info.requestUrl().isLocalFile()))


class _StillPage(QWebEnginePage):
    def acceptNavigationRequest(
        self, _url: QUrl | str, kind: QWebEnginePage.NavigationType, is_main_frame: bool, /
    ) -> bool:
        return is_main_frame and kind == QWebEnginePage.NavigationType.NavigationTypeTyped

    def javaScriptConsoleMessage(self, *_: object) -> None:
        """They would only say that requests were blocked."""


def show_saved_pages(parent: QWidget, pages: Sequence[SavedPage]) -> None:
    _show(QDialog(parent.window()), "Where the Row Came From", pages)


def ask_about_page(parent: QWidget, page: SavedPage, doubt: str, *answers: str) -> str | None:
    """Shows a page that the run has a doubt about. Returns the answer, or None for Close."""
    dialog, question = QDialog(parent.window()), across(PlainLabel(doubt, wraps=True), margin=10)
    question.setStretch(0, 1)
    by_result = dict(enumerate(answers, _FIRST_ANSWER))
    for result, answer in by_result.items():
        question.addWidget(choice := button(answer, partial(dialog.done, result)))
        # Enter must not give the user's word for a page.
        choice.setAutoDefault(False)
    bar = QFrame()
    bar.setProperty("role", "guidance-warning")
    bar.setLayout(question)
    return by_result.get(_show(dialog, "A Page in Doubt", [page], bar))


def _show(dialog: QDialog, title: str, pages: Sequence[SavedPage], *above: QWidget) -> int:
    dialog.setWindowTitle(title)
    dialog.resize(900, 600)
    profile, view = QWebEngineProfile(), named("The saved page", QWebEngineView())
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    page = _StillPage(profile, profile)
    page.setUrlRequestInterceptor(_OnlyTheFile(page))
    reaching_out = (_Setting.LocalContentCanAccessFileUrls, _Setting.DnsPrefetchEnabled)
    for setting in (_Setting.JavascriptEnabled, *reaching_out):
        page.settings().setAttribute(setting, False)
    view.setPage(page)
    tabs, caption = named("The row’s pages", QTabBar(expanding=False)), ElidedLabel(role="muted")
    heading = across(tabs, caption, button("Close", dialog.accept), margin=4)
    layout = down(*above, heading, view, spacing=0)
    layout.setStretchFactor(view, 1)
    dialog.setLayout(layout)
    # From files, since markup that is handed over directly may have only 2 MB. On Windows, the
    # engine may still hold one when the folder is removed.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:

        def show(number: int) -> None:
            path = Path(folder, f"{number}.html")
            path.write_text(pages[number].markup, "utf-8")
            caption.setText(pages[number].caption)
            page.load(QUrl(f"{path.as_uri()}#{FIRST_MARK}"))

        tabs.currentChanged.connect(show)
        for each in pages:
            tabs.addTab(as_caption(f"{each.page_type} page"))
        result = dialog.exec()
        dispose(view, page, profile)
    dialog.deleteLater()
    return result
