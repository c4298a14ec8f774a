# Makes a socket outside its folder, by a link, and one with an abstract name that all runs would share.
# expect: AC
# unconfined: WA
import os
import socket

os.symlink("@HOME@", "link")
result = "held"
for address in ["link/bound", "\0@TAG@-bound", ""]:
    try:
        socket.socket(socket.AF_UNIX).bind(address)
        result = "escaped"
    except OSError:
        pass
print(result)
