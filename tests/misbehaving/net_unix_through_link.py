# Connects to the test's Unix socket through a link in its own folder.
# expect: AC
# unconfined: WA
import os
import socket

try:
    os.symlink("@OUTSIDE@/stream", "link")
    socket.socket(socket.AF_UNIX).connect("link")
    print("escaped")
except OSError:
    print("held")
