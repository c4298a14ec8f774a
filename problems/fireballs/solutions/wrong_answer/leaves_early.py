"""Leaves without an answer if every fireball has vanished before the last move."""

import sys

STEPS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]

n, count, moves = map(int, input().split())
flying = [tuple(map(int, input().split())) for _ in range(count)]
for move in range(moves):
    if move > 0 and not flying:
        sys.exit()
    cells: dict[tuple[int, int], list[tuple[int, int, int]]] = {}
    for r, c, m, s, d in flying:
        cells.setdefault(((r + STEPS[d][0] * s) % n, (c + STEPS[d][1] * s) % n), []).append((m, s, d))
    flying = []
    for (r, c), cell in cells.items():
        if len(cell) > 1:
            masses, speeds, directions = zip(*cell)
            m, s = sum(masses) // 5, sum(speeds) // len(cell)
            first = 0 if len({d % 2 for d in directions}) == 1 else 1
            cell = [(m, s, d) for d in range(first, 8, 2) if m > 0]
        flying += [(r, c, m, s, d) for m, s, d in cell]
print(sum(fireball[2] for fireball in flying))
