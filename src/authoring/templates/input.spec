# The input's layout, line for line, then ---, then its constraints. With them `judge validate`,
# `gen` and `stress` work on this problem. A spec that holds only comments is not used.
#
# N M
# A[N]
# repeat M {
#   l r
# }
# ---
# 1 <= N, M <= 1000
# -100 <= A <= 100
# 1 <= l <= r <= N
