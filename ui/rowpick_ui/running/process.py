"""A run in a process of its own: the same `recipe run` as in a terminal."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, Signal

from rowpick.crawl.run.progress import Progress
from rowpick.system.error_log import RUNS, add_to_log

_MILLISECONDS_TO_STOP = 3000


class RunProcess(QObject):
    """Starts and stops `recipe run`, and passes on the progress that it prints."""

    progressed = Signal(Progress)
    ended = Signal(str)
    """This gives the last thing that the run said."""

    def __init__(self, recipe_command: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self._command, self._recipe = recipe_command, Path()
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read_progress)
        self._process.finished.connect(self._end)
        self._process.errorOccurred.connect(self._notice_failed_start)
        # A killed run loses nothing either.
        self._patience = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_STOP)
        self._patience.timeout.connect(self._process.kill)

    @property
    def is_running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    @property
    def has_run_to_the_end(self) -> bool:
        """Whether it ended by itself, with or without an alarm, and was not refused or killed."""
        has_exited = self._process.exitStatus() == QProcess.ExitStatus.NormalExit
        return has_exited and self._process.exitCode() in (0, 1)

    def start(self, recipe: Path, *options: str) -> None:
        # As it is now, with any secret that has been given since the window opened.
        environment = QProcessEnvironment()
        for name, value in (os.environ | {"PYTHONIOENCODING": "utf-8"}).items():
            environment.insert(name, value)
        self._process.setProcessEnvironment(environment)
        self._recipe = recipe
        program, *arguments = self._command
        self._process.start(program, [*arguments, "run", "--attached", *options, "--", str(recipe)])

    def stop(self) -> None:
        # The run ends when its input does, so it also never outlives a window that was killed.
        self._process.closeWriteChannel()
        self._patience.start()

    def stop_and_wait(self) -> None:
        if self.is_running:
            self.stop()
            if not self._process.waitForFinished(_MILLISECONDS_TO_STOP):
                self._process.kill()
                self._process.waitForFinished()

    def _read_progress(self) -> None:
        line = None
        while self._process.canReadLine():
            line = self._process.readLine()
        if line is not None:
            self.progressed.emit(Progress.from_data(json.loads(bytes(line.data()))))

    def _end(self) -> None:
        self._patience.stop()
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        if self._process.exitStatus() == QProcess.ExitStatus.CrashExit:
            said += "\nThe run was ended from outside."
        self._tell_end(said)

    def _tell_end(self, said: str) -> None:
        add_to_log(RUNS, f"{self._recipe}\n{said.strip()}")
        self.ended.emit(said.strip().rpartition("\n")[2])

    def _notice_failed_start(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._tell_end(f"The run could not start: {self._process.errorString()}.")
