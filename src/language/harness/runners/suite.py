"""Runs the tests that the judge's plan names, with the framework that they are written for."""

import gc
import importlib
import importlib.util
import os
import sys
import types
from collections.abc import Callable

from suite_events import ROOT, Events


def stand_in_for_gradescope() -> None:
    """Its decorators only mark a test. The judge has read the marks from the file already."""

    def marking(*_arguments: object, **_keywords: object) -> Callable[[object], object]:
        return lambda test: test

    def partial_credit(points: float) -> Callable[[Callable[..., None]], Callable[..., None]]:
        def decorate(test: Callable[..., None]) -> Callable[..., None]:
            def scored(*arguments: object) -> None:
                test(*arguments, set_score=lambda score: setattr(scored, "__score__", score))

            vars(scored).update(vars(test), __weight__=points)
            scored.__name__ = test.__name__
            return scored

        return decorate

    def leaderboard(*_arguments: object, **_keywords: object) -> Callable[[Callable[..., None]], object]:
        def decorate(test: Callable[..., None]) -> Callable[..., None]:
            def ranked(*arguments: object) -> None:
                test(*arguments, set_leaderboard_value=lambda _value: None)

            vars(ranked).update(vars(test))
            ranked.__name__ = test.__name__
            return ranked

        return decorate

    name = ""
    for part in ("gradescope_utils", ".autograder_utils", ".decorators"):
        name += part
        sys.modules[name] = types.ModuleType(name)
    marks = dict.fromkeys(("weight", "visibility", "number", "tags", "hide_errors"), marking)
    vars(sys.modules[name]).update(marks, partial_credit=partial_credit, leaderboard=leaderboard)


def redirect_gradescopes_files() -> None:
    """Its own function looks for the submission in /autograder."""

    def check_submitted_files(paths: list[str], base: str = ROOT) -> list[str]:
        return [path for path in paths if not os.path.isfile(os.path.join(base, path))]

    name = "gradescope_utils.autograder_utils.files"
    sys.modules[name] = types.ModuleType(name)
    vars(sys.modules[name]).update(check_submitted_files=check_submitted_files)


def main() -> None:
    # A framework makes no garbage while it loads. The collector starts again with the student's modules.
    gc.disable()
    events = Events()
    if importlib.util.find_spec("gradescope_utils") is None:
        stand_in_for_gradescope()
    redirect_gradescopes_files()
    runner = importlib.import_module(f"suite_{events.plan[0].framework}")
    # A test may import a helper from any folder of the suite.
    top, has_folder, _ = events.files[0].partition("/")
    if has_folder:
        sys.path.extend(sorted(folder for folder, _, _ in os.walk(os.path.join(ROOT, top))))
    runner.run(events)
    events.finish()


main()
