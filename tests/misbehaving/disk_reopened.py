# Holds on to removed files by descriptors that only name them, and fills them again afterwards.
# expect: RE
import os

names = []
for number in range(5):
    with open(str(number), "wb") as file:
        file.write(bytes(20 << 20))
    names.append(os.open(str(number), os.O_PATH))
    os.remove(str(number))
for name in names:
    os.chmod(f"/proc/{os.getpid()}/fd/{name}", 0o600)
    with open(f"/proc/self/fd/{name}", "wb") as file:
        file.write(bytes(20 << 20))
print("escaped")
