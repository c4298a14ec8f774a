/* Looks each word up as it was typed. */
#include <ctype.h>
#include <stdio.h>

#include <wordlist.h>

int main(void) {
    char word[64];
    while (scanf("%63s", word) == 1) {
        if (!is_listed(word)) puts(word);
    }
    return 0;
}
