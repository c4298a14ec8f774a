#include <conio.h>
#include <stdio.h>

int paper[1001], gone[1001];

int main(void) {
    int n, at = 1;
    scanf_s("%d", &n);
    for (int i = 1; i <= n; i++) scanf_s("%d", &paper[i]);
    for (int left = n - 1; left > 0; left--) {
        int steps = paper[at];
        printf("%d ", at);
        gone[at] = 1;
        while (steps != 0) {
            if (steps > 0) at = at == n ? 1 : at + 1;
            else at = at == 1 ? n : at - 1;
            if (!gone[at]) steps += steps > 0 ? -1 : 1;
        }
    }
    printf("%d\n", at);
    _getch();
    return 0;
}
