/* Whether a word in lower case is in words.txt. */
int is_listed(const char *word);
