"""The judge's plan for a run of tests, and the events by which it hears how they go."""

from __future__ import annotations

import gc
import os
import sys
from typing import NamedTuple, NoReturn

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class Planned(NamedTuple):
    number: int
    is_wanted: bool
    file: str
    framework: str
    selector: str


class Events:
    """Takes standard output for itself, so that what tests print goes to standard error."""

    def __init__(self) -> None:
        secret, *lines = sys.stdin.read().splitlines()
        self._secret: str = secret
        self._channel = os.dup(1)
        os.dup2(2, 1)
        rows = (line.split("\t") for line in lines)
        self.plan = [Planned(int(row[0]), row[1] == "1", row[2], *row[3].split(" ", 1)) for row in rows]
        self.files = list(dict.fromkeys(test.file for test in self.plan))
        self._reported: set[int] = set()

    def _send(self, line: str) -> None:
        os.write(self._channel, f"\n{self._secret} {line}\n".encode())

    def start(self, number: int) -> None:
        self._send(f"start {number}")

    def end(self, number: int, status: str, message: str = "", credit: float | None = None) -> None:
        self._reported.add(number)
        sys.stdout.flush()
        text = message.replace(ROOT + "/", "")[:4000].encode(errors="replace").hex()
        self._send(f"end {number} {status} {'-' if credit is None else credit} {text}")

    def finish(self) -> NoReturn:
        self._send("done")
        os._exit(0)

    def stray(self, name: str) -> None:
        self._send(f"stray {name}")

    def fail_the_rest(self, file: str, message: str) -> None:
        """Reports the tests of a file that never began, as when it could not be imported."""
        for test in self.plan:
            if test.is_wanted and test.file == file and test.number not in self._reported:
                self.end(test.number, "error", message)


def use_students_modules() -> None:
    """Lets the tests import the student's files. The framework has been imported by now."""
    gc.freeze()
    gc.enable()
    sys.path.insert(0, ROOT)
    for name in os.listdir(ROOT):
        stem, extension = os.path.splitext(name)
        if extension == ".py" and stem not in ("pytest", "unittest", "os", "sys"):
            sys.modules.pop(stem, None)
