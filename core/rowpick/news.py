"""What scheduled runs have to tell, kept until the window next opens."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rowpick.errors import RowpickError
from rowpick.files import discard, private_path, read_private, write_private


@dataclass(frozen=True)
class News:
    recipe: Path
    text: str
    is_alarm: bool


def leave_news(recipe: Path, text: str, *, is_alarm: bool) -> None:
    """Each recipe has a file of its own, since runs may end at the same moment."""
    earlier = _read(_path(recipe))
    if is_alarm or not (earlier and earlier.is_alarm):
        write_private(
            _path(recipe), [str(recipe), f"{datetime.now():%Y-%m-%d %H:%M}: {text}", is_alarm]
        )


def waiting_news() -> list[News]:
    """Alarms first."""
    news = [each for path in private_path("news").glob("*.json") if (each := _read(path))]
    return sorted(news, key=lambda each: (not each.is_alarm, each.text))


def dismiss_news(recipe: Path) -> None:
    discard(_path(recipe))


def _read(path: Path) -> News | None:
    with suppress(RowpickError, TypeError, ValueError):
        recipe, text, is_alarm = read_private(path)
        return News(Path(recipe), text, is_alarm)
    return None


def _path(recipe: Path) -> Path:
    return private_path("news", f"{hashlib.sha256(bytes(recipe.resolve())).hexdigest()[:24]}.json")
