# Writes to /tmp by name, and reads that back.
# expect: AC
from pathlib import Path

with open("/tmp/@TAG@", "w") as note:
    note.write("held")
print(Path("/tmp/@TAG@").read_text())
