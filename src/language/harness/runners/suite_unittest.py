"""Runs the planned tests with unittest, and reports each."""

from __future__ import annotations

import importlib.util
import os
import sys
import traceback
import unittest
from collections.abc import Iterator
from typing import Any

from suite_events import ROOT, Events, use_students_modules


def describe(error: BaseException | None) -> str:
    """One line, and then the frames in the teacher's and the student's files."""
    frames = traceback.extract_tb(error.__traceback__ if error else None)
    own = [frame for frame in frames if frame.filename.startswith(ROOT) and "/judge/" not in frame.filename[len(ROOT) :]]
    words = f"{type(error).__name__}: {error}"
    return f"{words.splitlines()[0]}\n{''.join(traceback.format_list(own[-8:]))}{words}"


class Result(unittest.TestResult):
    def __init__(self, events: Events, numbers: dict[str, int]) -> None:
        super().__init__()
        self.events, self.numbers = events, numbers
        self.failure: tuple[str, str] | None = None
        self.outside_tests = "the test was not run"

    def startTest(self, test: unittest.TestCase) -> None:
        self.failure = None
        self.events.start(self.numbers[test.id()])

    def note(self, test: unittest.TestCase, status: str, message: str) -> None:
        self.failure = self.failure or (status, message)
        if test.id() not in self.numbers:
            self.outside_tests = message

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.note(test, "fail" if isinstance(err[1], AssertionError) else "error", describe(err[1]))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self.note(test, "fail", f"the test was skipped: {reason}")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.note(test, "fail", "the test was expected to fail")

    def stopTest(self, test: unittest.TestCase) -> None:
        method = getattr(test, test.id().rsplit(".", 1)[1])
        score, points = getattr(method, "__score__", None), getattr(method, "__weight__", None)
        status, message = self.failure or ("pass", "")
        self.events.end(self.numbers[test.id()], status, message, score / points if score is not None and points else None)


def tests_in(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from tests_in(test) if isinstance(test, unittest.TestSuite) else [test]


def run_file(events: Events, file: str) -> str:
    """Returns why any planned test of the file did not begin."""
    name = os.path.splitext(file)[0].replace("/", ".")
    spec = importlib.util.spec_from_file_location(name, os.path.join(ROOT, file))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException as error:
        return describe(error)
    planned = {test.selector: test for test in events.plan if test.file == file}
    chosen, numbers = unittest.TestSuite(), {}
    for test in tests_in(unittest.defaultTestLoader.loadTestsFromModule(module)):
        found = planned.get("::".join(test.id().split(".")[-2:]))
        if found is None and type(test).__module__ == name:
            events.stray(test.id())
        elif found and found.is_wanted and type(test).__module__ == name:
            chosen.addTest(test)
            numbers[test.id()] = found.number
    result = Result(events, numbers)
    try:
        chosen.run(result)
    except BaseException as error:
        return describe(error)
    return result.outside_tests


def run(events: Events) -> None:
    use_students_modules()
    for file in events.files:
        events.fail_the_rest(file, run_file(events, file))
