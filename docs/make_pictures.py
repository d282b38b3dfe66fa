"""Makes the manual's pictures by working the real window: python -m docs.make_pictures"""

from pathlib import Path

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from tests.support.user import User, outside_pytest, pause

PICTURES = Path(__file__).parent / "pictures"


def photograph(user: User, name: str) -> None:
    user.wait_for(lambda: user.window.browser.overlay.outlines.boxes)
    pause(600)
    user.window.grab().save(str(PICTURES / f"{name}.png"))


def photograph_menu(user: User, column: str, name: str) -> None:
    """A menu is a window of its own, so it is drawn into the picture."""
    user.tables.open_column_menu(column)
    menu = user.wait_for(QApplication.activePopupWidget)
    pause(600)
    picture, corner = user.window.grab(), user.window.mapFromGlobal(menu.pos())
    corner.setY(min(corner.y(), picture.height() - menu.height()))
    with QPainter(picture) as painter:
        painter.drawPixmap(corner, menu.grab())
    picture.save(str(PICTURES / f"{name}.png"))
    menu.close()


def main() -> None:
    with outside_pytest() as user:
        pause(300)
        user.window.grab().save(str(PICTURES / "start.png"))
        user.click("Try the demo shop")
        user.wait_for(lambda: user.script("!!document.querySelector('.shelf')"))
        user.settle()
        user.pick("article h3 a", 1)
        user.pick("article .price", 1)
        user.press("Read every page")
        user.hover("article .category", 2)
        photograph(user, "list")
        user.click("Open each link")
        user.pick("article h3 a", 2)
        user.wait_for(lambda: user.script("!!document.querySelector('.banner ~ main p.stock')"))
        user.pick("p.stock")
        user.pick(".specification td")
        photograph_menu(user, "price", "header")
        user.run()
        photograph(user, "item")


if __name__ == "__main__":
    main()
