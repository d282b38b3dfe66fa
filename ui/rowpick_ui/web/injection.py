"""Rowpick's scripts in a page, and calling them.

Python asks and the scripts answer. With no channel the other way, a page has nothing to call.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from itertools import islice

from PySide6.QtCore import QTimer
from PySide6.QtWebEngineCore import QWebEngineFrame, QWebEnginePage, QWebEngineScript
from shiboken6 import isValid

OWN_WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld
PAGE_WORLD = QWebEngineScript.ScriptWorldId.MainWorld
_MOST_FRAMES = 30
_MILLISECONDS_FOR_FRAMES = 1000


def inject(page: QWebEnginePage, *names: str) -> None:
    """`names` are the scripts to add to those that every page gets."""
    worlds: dict[int, tuple[str, ...]] = {
        OWN_WORLD: ("snapshot", "actions", "choices", "in_view", "grids", "omitting", "row_clicks"),
        PAGE_WORLD: ("activity", "watching"),
    }
    worlds[OWN_WORLD] += names
    for world, scripts in worlds.items():
        sources = (files(__package__) / "scripts" / f"{name}.js" for name in scripts)
        source = "\n".join(each.read_text("utf-8") for each in sources)
        page.scripts().insert(early_script(source, world))


def early_script(source: str, world: int, *, in_frames: bool = True) -> QWebEngineScript:
    """Make a script that runs before any of the page's own."""
    script = QWebEngineScript()
    script.setSourceCode(source)
    script.setWorldId(world)
    script.setRunsOnSubFrames(in_frames)
    script.setInjectionPoint(QWebEngineScript.InjectionPoint.DocumentCreation)
    return script


def call_script(
    page: QWebEnginePage,
    function: str,
    arguments: Sequence[object],
    on_answers: Callable[[list[str]], object],
    *,
    in_frames: bool = True,
) -> None:
    """The main frame's answer comes first. A frame that keeps the others waiting gives ""."""
    source = f"globalThis.rowpick ? rowpick.{function}(...{json.dumps(arguments)}) : false"
    inner = list(islice(_frames_in(page.mainFrame()), _MOST_FRAMES)) if in_frames else []
    answers: dict[int, str] = {}
    is_delivered = False

    def deliver() -> None:
        nonlocal is_delivered
        if not is_delivered:
            is_delivered = True
            on_answers([answers.get(number, "") for number in range(len(inner) + 1)])

    def keep(number: int, answer: object) -> None:
        if answer is False and number and isValid(page) and inner[number - 1].isValid():
            _inject_late(page, inner[number - 1])
        answers[number] = answer if isinstance(answer, str) else ""
        if len(answers) > len(inner):
            deliver()
        elif number == 0 and isValid(page):
            QTimer.singleShot(_MILLISECONDS_FOR_FRAMES, page, deliver)

    page.runJavaScript(source, OWN_WORLD, lambda answer: keep(0, answer))
    for number, frame in enumerate(inner, 1):
        frame.runJavaScript(source, OWN_WORLD.value, lambda answer, n=number: keep(n, answer))


def _inject_late(page: QWebEnginePage, frame: QWebEngineFrame) -> None:
    """A frame with no address, which its parent writes into, may have been given no scripts."""
    for script in page.scripts().toList():
        if script.worldId() == OWN_WORLD.value and script.runsOnSubFrames():
            source = f"if (!globalThis.rowpick) {{\n{script.sourceCode()}\n}}"
            frame.runJavaScript(source, OWN_WORLD.value, lambda _: None)


def _frames_in(frame: QWebEngineFrame) -> Iterator[QWebEngineFrame]:
    for child in frame.children():
        yield child
        yield from _frames_in(child)
