"""Stops Python while it starts, and lets one child after another go on from there.

It is installed as `sitecustomize`. A child returns from that import, so Python itself runs the
program, with no frame of this file below it. Standard error leads to the judge.
"""

import atexit
import gc
import os
import sys

READY, FINISHED, FAILED = b"R", b"0", b"1"
OUTPUT = sys.stdout


def step_aside() -> None:
    """Leaves the search path, and runs the hook that this file has taken the place of."""
    sys.path.remove(os.path.dirname(__file__))
    others = os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]
    if others:
        os.environ["PYTHONPATH"] = others
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own


def preload(modules: str) -> bool:
    """Returns false if a file of the program's would have been imported in place of one."""
    before = set(sys.modules)
    for module in modules.split():
        __import__(module)
    own = {name.partition(".")[0] for name in os.listdir(os.path.dirname(sys.argv[0]))}
    return not any(name.partition(".")[0] in own for name in set(sys.modules) - before)


def finish(may_have_status: bool) -> None:
    """Skips taking the interpreter apart, if the program ended well and has nothing to finalise."""
    has_finalisers = any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
    if has_finalisers or sys.stdout is not OUTPUT or OUTPUT.closed:
        # Frozen, the program's globals would keep those objects alive.
        gc.unfreeze()
    elif not may_have_status and not hasattr(sys, "last_value"):
        OUTPUT.flush()
        sys.stderr.flush()
        os._exit(0)


def serve() -> None:
    """Returns only in a child."""
    os.write(2, READY)
    while os.read(2, 1):
        complaints, their_end = os.pipe()
        child = os.fork()
        if child == 0:
            os.dup2(their_end, 2)
            os.close(their_end)
            os.close(complaints)
            return
        os.close(their_end)
        has_complained = os.read(complaints, 1)
        os.close(complaints)
        status = os.waitpid(child, 0)[1]
        os.write(2, FAILED if status or has_complained else FINISHED)
    os._exit(0)


step_aside()
if not preload(os.environ.pop("JUDGE_PRELOAD")):
    os._exit(0)
atexit.register(finish, os.environ.pop("JUDGE_HAS_STATUS") == "true")
# A child's collector then leaves these objects alone, and their pages stay shared.
gc.freeze()
serve()
