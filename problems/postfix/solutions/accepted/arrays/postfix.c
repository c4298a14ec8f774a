/* Works out the expression in its arguments. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "stack.h"

int main(int count, char **words) {
    for (int index = 1; index < count; index++) {
        const char *word = words[index];
        if (strlen(word) > 1 || !strchr("+-x", *word)) {
            push(atol(word));
            continue;
        }
        long right = pop(), left = pop();
        push(*word == '+' ? left + right : *word == '-' ? left - right : left * right);
    }
    printf("%ld\n", pop());
    return 0;
}
