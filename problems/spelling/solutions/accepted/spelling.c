/* Looks each word up in lower case. */
#include <ctype.h>
#include <stdio.h>

#include <wordlist.h>

int main(void) {
    char word[64];
    while (scanf("%63s", word) == 1) {
        for (char *letter = word; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
        if (!is_listed(word)) puts(word);
    }
    return 0;
}
