"""What scheduled runs have to tell, kept until the window next opens."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from rowpick.system.files import discard, private_path, read_note, read_notes, write_private


@dataclass(frozen=True)
class News:
    recipe: Path
    text: str
    is_alarm: bool


def leave_news(recipe: Path, text: str, *, is_alarm: bool) -> None:
    """Each recipe has a file of its own, since runs may end at the same moment."""
    earlier = read_note(_path(recipe), _news)
    if is_alarm or not (earlier and earlier.is_alarm):
        write_private(_path(recipe), [recipe, f"{datetime.now():%Y-%m-%d %H:%M}: {text}", is_alarm])


def waiting_news() -> list[News]:
    """Returns the news of all recipes, with the alarms first."""
    return sorted(read_notes("news", _news), key=lambda each: (not each.is_alarm, each.text))


def dismiss_news(recipe: Path) -> None:
    discard(_path(recipe))


def _news(stored: list[Any]) -> News:
    return News(Path(stored[0]), *stored[1:])


def _path(recipe: Path) -> Path:
    return private_path("news", f"{hashlib.sha256(bytes(recipe.resolve())).hexdigest()[:24]}.json")
