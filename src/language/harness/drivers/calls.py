"""Makes one call, and writes what it came to in the form that the judge reads as a value."""

import collections
import contextlib
import importlib.util
import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet

ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
RESULT = os.path.abspath(".judge-result")
DEEPEST = 100


def encode(value: object, depth: int = 0) -> str:
    def items(values: Iterable[object]) -> str:
        return "[" + ", ".join(encode(item, depth + 1) for item in values) + "]"

    if depth > DEEPEST:
        return 'object("...")'
    if value is None or isinstance(value, bool):
        return repr(value)
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, float):
        return float.__repr__(value) if math.isfinite(value) else f'float("{value}")'
    if isinstance(value, str):
        return json.dumps(value)
    if isinstance(value, (bytes, bytearray)):
        return "b" + json.dumps(value.decode("latin-1"))
    if isinstance(value, Mapping):
        return f"dict({items(list(pair) for pair in value.items())})"
    for kind, name in ((list, "list"), (tuple, "tuple"), (AbstractSet, "set"), (collections.deque, "deque")):
        if isinstance(value, kind) and isinstance(value, Iterable):
            return f"{name}({items(value)})"
    return f"object({json.dumps(repr(value))})"


def show(error: BaseException) -> None:
    """Prints a traceback without this file's frames."""
    trace = error.__traceback__
    while trace and (trace.tb_frame.f_code.co_filename == __file__ or "<frozen" in trace.tb_frame.f_code.co_filename):
        trace = trace.tb_next
    sys.excepthook(type(error), error.with_traceback(trace), trace)


def load(path: str) -> dict[str, object]:
    """Imports a file under any name. What it defines before it fails can still be called."""
    name = os.path.splitext(path)[0].replace("/", ".")
    known = sys.modules.get(name)
    if known and getattr(known, "__file__", None) == os.path.join(ROOT, path):
        return vars(known)
    spec = importlib.util.spec_from_file_location(name, os.path.join(ROOT, path))
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    package, _, own_name = name.rpartition(".")
    with contextlib.suppress(Exception):
        setattr(importlib.import_module(package), own_name, module)
    try:
        spec.loader.exec_module(module)
    except BaseException as error:
        show(error)
    return vars(module)


def load_silently(paths: list[str]) -> dict[str, object]:
    output = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    scopes = [load(path) for path in paths] or [{}]
    sys.stdout.flush()
    os.dup2(output, 1)
    for other in scopes[1:]:
        for name, value in other.items():
            scopes[0].setdefault(name, value)
    return scopes[0]


def never_arrived(error: BaseException) -> bool:
    """Whether the call failed before any code of the student's ran, as for a missing function."""
    trace = error.__traceback__
    is_in_call = trace is None or trace.tb_next is None or trace.tb_next.tb_next is None
    return is_in_call and isinstance(error, (NameError, AttributeError, TypeError, SyntaxError))


def main() -> None:
    with open(os.path.join(ROOT, "judge", "calls.json"), encoding="utf-8") as file:
        plan = json.load(file)
    setup, call = plan["calls"][int(sys.argv.pop())]
    sys.path[0] = ROOT
    scope = load_silently(plan["modules"])
    has_begun = False
    try:
        exec(compile(setup, "<setup>", "exec"), scope)
        has_begun = True
        result = "returned " + encode(eval(compile(call, "<call>", "eval"), scope))
    except Exception as error:
        if not has_begun or never_arrived(error):
            show(error)
            sys.exit(1)
        result = "raised " + " ".join(kind.__name__ for kind in type(error).__mro__)
        show(error)
    with open(RESULT, "w", encoding="utf-8") as file:
        file.write(result)


main()
