"""Serves from the front of the queue."""

waiting: list[str] = []
while (command := input("> ")) != "close":
    if command != "next":
        waiting.append(command.split()[1])
        print(len(waiting), "waiting")
    elif waiting:
        print("now serving", waiting.pop(0))
    else:
        print("nobody is waiting")
print("closed")
