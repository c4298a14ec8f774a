"""Serves whoever came last."""

waiting: list[str] = []
while (command := input("> ")) != "close":
    if command != "next":
        waiting.append(command.split()[1])
        print(len(waiting), "waiting")
    elif waiting:
        print("now serving", waiting.pop())
    else:
        print("nobody is waiting")
print("closed")
