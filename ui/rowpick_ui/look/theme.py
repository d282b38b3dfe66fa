"""The style sheet, in the light or the dark of the system."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from rowpick_ui.look.colours import ACCENT

_LIGHT = {
    "window": "#f4f5f7",
    "base": "#ffffff",
    "text": "#1b2230",
    "muted": "#5d6779",
    "faint": "#a3abb8",
    "line": "#d9dde4",
    "hover": "#e7eaef",
    "tint": "#e9f0ff",
    "warning_tint": "#fff3d9",
    "warning": "#8a4b00",
    "error": "#b42318",
}
_DARK = {
    "window": "#1f232b",
    "base": "#292e38",
    "text": "#e8ebf0",
    "muted": "#a4adbc",
    "faint": "#667081",
    "line": "#3d4452",
    "hover": "#363d4a",
    "tint": "#22324f",
    "warning_tint": "#43361b",
    "warning": "#f5c46b",
    "error": "#ff9187",
}
_ROLES = {
    QPalette.ColorRole.Window: "window",
    QPalette.ColorRole.Base: "base",
    QPalette.ColorRole.AlternateBase: "window",
    QPalette.ColorRole.Button: "base",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.PlaceholderText: "muted",
}


def shade(name: str) -> QColor:
    return QColor(_shades()[name])


def follow_system_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    _apply(application)
    application.styleHints().colorSchemeChanged.connect(lambda: _apply(application))


def _shades() -> dict[str, str]:
    return _DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else _LIGHT


def _apply(application: QApplication) -> None:
    palette = QPalette(shade("base"), shade("window"))
    for role, name in _ROLES.items():
        palette.setColor(role, shade(name))
        if name == "text":
            palette.setColor(QPalette.ColorGroup.Disabled, role, shade("faint"))
    palette.setColor(QPalette.ColorRole.Highlight, ACCENT)
    palette.setColor(QPalette.ColorRole.HighlightedText, Qt.GlobalColor.white)
    application.setPalette(palette)
    sheet = Template((files(__package__) / "style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(_shades(), accent=ACCENT.name()))
