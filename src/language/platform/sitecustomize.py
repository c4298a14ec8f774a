"""Makes Python on Windows read and write text as it does on Linux."""

from __future__ import annotations

import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}
NEWLINE_POSITION = 3
SHELL_COMMANDS = ("pause", "cls", "color", "title", "mode", "chcp")
NOT_FOUND = 127 << 8

plain_open = builtins.open
plain_system = os.system


def open_as_on_linux(file: Any, mode: str = "r", *args: Any, **options: Any) -> IO[Any]:
    if isinstance(file, str) and file in STREAMS:
        file = os.dup(STREAMS[file])
    writes_text = "b" not in mode and "r" not in mode
    if writes_text and len(args) <= NEWLINE_POSITION and options.get("newline") is None:
        options["newline"] = "\n"
    return plain_open(file, mode, *args, **options)


def system_as_on_linux(command: str) -> int:
    return NOT_FOUND if command.lower().partition(" ")[0] in SHELL_COMMANDS else plain_system(command)


builtins.open = io.open = open_as_on_linux  # type: ignore[assignment]
os.system = system_as_on_linux  # type: ignore[assignment]
for stream in (sys.stdin, sys.stdout, sys.stderr):
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(newline="\n")
