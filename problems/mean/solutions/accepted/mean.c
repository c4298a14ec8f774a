/* Asks in Korean, and never flushes. */
#include <stdio.h>

int main(void) {
    int count, score, sum = 0;
    printf("점수의 개수를 입력하세요: ");
    if (scanf("%d", &count) != 1) return 1;
    for (int number = 1; number <= count; number++) {
        printf("%d번째 점수: ", number);
        if (scanf("%d", &score) != 1) return 1;
        sum += score;
    }
    printf("합은 %d, 평균은 %.2f입니다.\n", sum, (double)sum / count);
    return 0;
}
