# Looks for the file that its earlier run left in /tmp.
# expect: AC
import os

path = "/tmp/@TAG@-kept"
try:
    os.close(os.open(path, os.O_CREAT | os.O_EXCL))
    print("held")
except FileExistsError:
    print("escaped")
