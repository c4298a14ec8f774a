#include "wordlist.h"

#include <stdio.h>
#include <string.h>

int is_listed(const char *word) {
    FILE *list = fopen("words.txt", "r");
    char listed[64];
    int is_found = 0;
    while (!is_found && fscanf(list, "%63s", listed) == 1) is_found = strcmp(listed, word) == 0;
    fclose(list);
    return is_found;
}
