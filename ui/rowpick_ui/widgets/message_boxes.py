"""Asking the user a question, or telling them of a problem, in plain text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


def choose(parent: QWidget, question: str, *answers: str) -> str | None:
    """The answer that the user gives, or None for Cancel. The first is the default."""
    box = _message_box(parent, QMessageBox.Icon.Question, question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return answers[buttons.index(clicked)] if clicked in buttons else None


def tell(parent: QWidget, problem: str) -> None:
    box = _message_box(parent, QMessageBox.Icon.Warning, problem)
    box.exec()
    box.deleteLater()


def _message_box(parent: QWidget, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "Rowpick", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
