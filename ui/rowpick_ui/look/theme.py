"""The style sheet, in the light or the dark of the system."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from rowpick_ui.look.colours import ACCENT
from rowpick_ui.look.wheel_guard import WheelGuard

# Each in the light and in the dark.
_SHADES = {
    "window": ("#f4f5f7", "#1f232b"),
    "base": ("#ffffff", "#292e38"),
    "text": ("#1b2230", "#e8ebf0"),
    "muted": ("#5d6779", "#a4adbc"),
    "faint": ("#a3abb8", "#667081"),
    "line": ("#d9dde4", "#3d4452"),
    "hover": ("#e7eaef", "#363d4a"),
    "tint": ("#e9f0ff", "#22324f"),
    "warning_tint": ("#fff3d9", "#43361b"),
    "old_tint": ("#ffd7d5", "#6b2a2a"),
    "new_tint": ("#c3f0cf", "#1d5a34"),
    "series": ("#2563eb", "#82aaff"),
    "warning": ("#8a4b00", "#f5c46b"),
    "error": ("#b42318", "#ff9187"),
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
    light, dark = _SHADES[name]
    is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return QColor(dark if is_dark else light)


def follow_system_theme(application: QApplication) -> None:
    application.setStyle(WheelGuard("Fusion"))
    _apply(application)
    application.styleHints().colorSchemeChanged.connect(lambda: _apply(application))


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
    shades = {name: shade(name).name() for name in _SHADES}
    application.setStyleSheet(sheet.substitute(shades, accent=ACCENT.name()))
