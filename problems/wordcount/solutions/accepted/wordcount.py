"""Counts the words of each file."""

import sys


def main(names: list[str]) -> int:
    if not names:
        print("usage: wordcount FILE...", file=sys.stderr)
        return 2
    total = 0
    for name in names:
        try:
            with open(name, encoding="utf-8") as file:
                count = len(file.read().split())
        except OSError:
            print(f"cannot open {name}", file=sys.stderr)
            return 1
        print(count, name)
        total += count
    with open("total.txt", "w", encoding="utf-8") as file:
        print(total, file=file)
    return 0


sys.exit(main(sys.argv[1:]))
