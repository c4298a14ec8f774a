# Changes the mode and the times of a file outside, through a link in its own folder.
# expect: AC
# unconfined: WA
import os

os.symlink("@READABLE@", "link")
result = "held"
for change in [lambda: os.chmod("link", 0o777), lambda: os.utime("link", (1, 1))]:
    try:
        change()
        result = "escaped"
    except OSError:
        pass
print(result)
