"""Rowpick's scripts in a page, and calling them.

Python asks and the scripts answer. With no channel the other way, a page has nothing to call.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from itertools import islice

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWebEngineCore import QWebEngineFrame, QWebEnginePage, QWebEngineScript
from shiboken6 import isValid

OWN_WORLD = QWebEngineScript.ScriptWorldId.ApplicationWorld
PAGE_WORLD = QWebEngineScript.ScriptWorldId.MainWorld
_NAME = "rowpick"
_MOST_FRAMES = 30
_MILLISECONDS_FOR_FRAMES = 1000


def inject(page: QWebEnginePage, *names: str) -> None:
    """`names` are the scripts to add to those that every page gets.

    They go to the page's profile, because Qt loses a page's own scripts when a link or a script
    leads to another site.
    """
    collection = page.profile().scripts()
    if collection.find(_NAME):
        return
    worlds: dict[int, tuple[str, ...]] = {
        OWN_WORLD: (
            "snapshot",
            "actions",
            "choices",
            "in_view",
            "split_tables",
            "grids",
            "omitting",
            "row_clicks",
        ),
        PAGE_WORLD: ("activity", "watching"),
    }
    worlds[OWN_WORLD] += ("storage", *names)
    for world, scripts in worlds.items():
        sources = (files(__package__) / "scripts" / f"{name}.js" for name in scripts)
        source = "\n".join(each.read_text("utf-8") for each in sources)
        script = early_script(source, world)
        script.setName(_NAME)
        collection.insert(script)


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
    """The main frame's answer comes first. A frame that keeps the others waiting gives "".

    A page that is destroyed first gives no answers, since whoever asked is going with it.
    """
    source = f"globalThis.rowpick ? rowpick.{function}(...{json.dumps(arguments)}) : false"
    inner = list(islice(_frames_in(page.mainFrame()), _MOST_FRAMES)) if in_frames else []
    answers: dict[int, str] = {}
    is_delivered = False

    def deliver() -> None:
        nonlocal is_delivered
        if not is_delivered and isValid(page):
            is_delivered = True
            for watch in watches:
                QObject.disconnect(watch)
            on_answers([answers.get(number, "") for number in range(len(inner) + 1)])

    def keep(number: int, answer: object) -> None:
        if answer is False and number and isValid(page) and inner[number - 1].isValid():
            _inject_late(page, inner[number - 1])
        answers[number] = answer if isinstance(answer, str) else ""
        if len(answers) > len(inner):
            deliver()
        elif number == 0 and isValid(page):
            QTimer.singleShot(_MILLISECONDS_FOR_FRAMES, page, deliver)

    def check_not_lost(_: object) -> None:
        # A page that gives way to another site's never answers. Answers come in order, so this
        # call is known to be lost once a later one has been answered.
        page.runJavaScript("0", OWN_WORLD, lambda _: None if 0 in answers else deliver())

    watches = [signal.connect(check_not_lost) for signal in (page.urlChanged, page.loadFinished)]
    page.runJavaScript(source, OWN_WORLD, lambda answer: keep(0, answer))
    for number, frame in enumerate(inner, 1):
        frame.runJavaScript(source, OWN_WORLD.value, lambda answer, n=number: keep(n, answer))


def _inject_late(page: QWebEnginePage, frame: QWebEngineFrame) -> None:
    """A frame with no address, which its parent writes into, may have been given no scripts."""
    for script in page.profile().scripts().find(_NAME):
        if script.worldId() == OWN_WORLD.value:
            source = f"if (!globalThis.rowpick) {{\n{script.sourceCode()}\n}}"
            frame.runJavaScript(source, OWN_WORLD.value, lambda _: None)


def _frames_in(frame: QWebEngineFrame) -> Iterator[QWebEngineFrame]:
    for child in frame.children():
        yield child
        yield from _frames_in(child)
