#include <stdio.h>
#include <stdlib.h>

/* Each fireball is its cell, mass, speed and direction. */
int now[10000][4], next[10000][4];

int by_cell(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    const char *down = "00122210", *across = "12221000";
    int N, K, n = 0, r, c;
    size_t M;
    scanf("%d %zu %d", &N, &M, &K);
    do {
        if (scanf("%d %d %d %d %d", &r, &c, now[n] + 1, now[n] + 2, now[n] + 3) == 5) now[n++][0] = r % N * N + c % N;
    } while (--M);
    for (int turn = 0; turn < K; turn++) {
        for (int i = 0; i < n; i++) {
            int speed = now[i][2] % N, way = now[i][3];
            r = now[i][0] / N + N + (down[way] - '1') * speed;
            c = now[i][0] % N + N + (across[way] - '1') * speed;
            next[i][0] = r % N * N + c % N;
            for (int field = 1; field < 4; field++) next[i][field] = now[i][field];
        }
        qsort(next, n, sizeof next[0], by_cell);
        int moved = n;
        n = 0;
        for (int first = 0, end; first < moved; first = end) {
            int mass = 0, speed = 0, parities = 0;
            for (end = first; end < moved && next[end][0] == next[first][0]; end++) {
                mass += next[end][1];
                speed += next[end][2];
                parities |= 1 << (next[end][3] & 1);
            }
            int alone = end == first + 1;
            for (int part = 0; part < (alone ? 1 : mass >= 5 ? 4 : 0); part++, n++) {
                now[n][0] = next[first][0];
                now[n][1] = alone ? mass : mass / 5;
                now[n][2] = speed / (end - first);
                now[n][3] = alone ? next[first][3] : 2 * part + (parities == 3);
            }
        }
    }
    int total = 0;
    for (int i = 0; i < n; i++) total += now[i][1];
    printf("%d\n", total);
    return 0;
}
