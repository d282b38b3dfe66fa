import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QScrollArea, QSpinBox, QTabBar

from rowpick_ui.widgets.layouts import STRETCH, down, holding


@pytest.mark.parametrize("is_focused", [False, True])
def test_the_wheel_scrolls_the_panel_and_changes_no_control(qtbot, is_focused):
    choice, number, tabs = QComboBox(), QSpinBox(value=5), QTabBar()
    for caption in "abc":
        choice.addItem(caption)
        tabs.addTab(caption)
    body = holding(down(choice, number, tabs, STRETCH))
    body.setMinimumHeight(2000)
    area = QScrollArea()
    area.setWidget(body)
    qtbot.addWidget(area)
    with qtbot.waitActive(area):
        area.show()
        area.activateWindow()
    for control in (choice, number, tabs):
        area.verticalScrollBar().setValue(0)
        (control if is_focused else area).setFocus()
        point = control.mapTo(area, QPoint(8, 8))
        QTest.wheelEvent(area.windowHandle(), point, QPoint(0, -120))
        qtbot.waitUntil(lambda: area.verticalScrollBar().value() > 0)
        assert control.hasFocus() == is_focused
    assert (choice.currentIndex(), number.value(), tabs.currentIndex()) == (0, 5, 0)
