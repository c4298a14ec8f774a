"""Runs pytest, with a plugin that chooses the planned tests and reports each."""

from __future__ import annotations

import collections
import os

import pytest
from suite_events import ROOT, Events, use_students_modules


class Plugin:
    def __init__(self, events: Events) -> None:
        self.events = events
        self.numbers: dict[str, int] = {}
        self.failures: dict[str, tuple[str, str]] = {}
        self.expected_to_fail: set[str] = set()
        self.errors: dict[str, str] = {}

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if not report.passed:
            self.errors[report.nodeid.split("::")[0]] = with_summary(report.longreprtext)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        planned = {(test.file, test.selector): test for test in self.events.plan}
        counts = {(file, name.split("#")[0]): int(name.split("/")[1]) for file, name in planned if "#" in name}
        seen: collections.Counter[tuple[str, str]] = collections.Counter()
        for item in items:
            file, _, name = item.nodeid.partition("::")
            name = name.split("[")[0]
            if count := counts.get((file, name)):
                seen[file, name] += 1
                name += f"#{(seen[file, name] - 1) % count}/{count}"
            test = planned.get((file, name))
            if test is None:
                self.events.stray(item.nodeid)
            elif test.is_wanted:
                self.numbers[item.nodeid] = test.number
            if item.get_closest_marker("xfail"):
                self.expected_to_fail.add(item.nodeid)
        items[:] = [item for item in items if item.nodeid in self.numbers]

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.events.start(self.numbers[nodeid])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.skipped and report.nodeid not in self.expected_to_fail:
            self.failures.setdefault(report.nodeid, ("fail", "the test was skipped"))
        elif report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            summary = crash.message if crash else "the test failed"
            is_assertion = summary.startswith(("assert", "AssertionError", "Failed"))
            message = f"{summary.splitlines()[0]}\n{report.longreprtext}"
            self.failures.setdefault(report.nodeid, ("fail" if is_assertion else "error", message))

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        self.events.end(self.numbers[nodeid], *self.failures.get(nodeid, ("pass", "")))

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """What pytest does after this takes a sixth of a short run, and changes no result."""
        for file, error in self.errors.items():
            self.events.fail_the_rest(file, error)
        self.events.finish()


def with_summary(text: str) -> str:
    errors = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    return f"{errors[-1] if errors else 'the tests could not be loaded'}\n{text}"


def run(events: Events) -> None:
    # A conftest.py or settings outside the teacher's folder would be the student's.
    folder = os.path.join(ROOT, events.files[0].split("/")[0]) if "/" in events.files[0] else ROOT
    settings = os.path.join(folder, "pytest.ini")
    options = ["-c", settings if folder != ROOT and os.path.exists(settings) else os.devnull]
    options += [f"--rootdir={ROOT}", f"--confcutdir={folder}", "--import-mode=importlib", "--capture=no", "--tb=short"]
    options += ["-qq", "--no-summary", "--continue-on-collection-errors", "-p", "no:cacheprovider"]

    class Students:
        """The student's modules come into reach only when pytest has loaded its own."""

        @pytest.hookimpl(tryfirst=True)
        def pytest_load_initial_conftests(self) -> None:
            use_students_modules()

    files = [os.path.join(ROOT, file) for file in events.files]
    pytest.main([*options, *files], plugins=[Students(), Plugin(events)])
