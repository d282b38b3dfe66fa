"""Makes the manual's pictures by working the real window: python -m docs.make_pictures"""

from pathlib import Path

from tests.support.user import User, outside_pytest, pause

PICTURES = Path(__file__).parent / "pictures"


def photograph(user: User, name: str) -> None:
    user.wait_for(lambda: user.window.browser.overlay.outlines.boxes)
    pause(600)
    user.window.grab().save(str(PICTURES / f"{name}.png"))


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
        user.run()
        photograph(user, "item")


if __name__ == "__main__":
    main()
