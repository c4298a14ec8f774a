/* What the drivers for C and C++ share: the file that takes a call's result, and plain values. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static FILE *judge_result;
static int judge_has_begun;

static void judge_make(long number);

/* The file is made only after the call, in the folder in which the program started. */
static inline void judge_open(const char *word) {
    char path[4096];
    snprintf(path, sizeof path, "%s/.judge-result", getenv("HOME"));
    judge_result = fopen(path, "w");
    if (!judge_result) exit(1);
    fputs(word, judge_result);
}

static inline void judge_put(const char *text) { fputs(text, judge_result); }
static inline void judge_signed(long long value) { fprintf(judge_result, "%lld", value); }
static inline void judge_unsigned(unsigned long long value) { fprintf(judge_result, "%llu", value); }
static inline void judge_double(double value) { fprintf(judge_result, "%.17e", value); }
static inline void judge_float(float value) { fprintf(judge_result, value - value == 0 ? "%.9ef" : "%e", (double)value); }
static inline void judge_truth(int value) { judge_put(value ? "true" : "false"); }
static inline void judge_pointer(const void *value) { judge_put(value ? "object(\"a pointer\")" : "null"); }

static inline void judge_char(char value) {
    if (value < ' ' || value > '~') {
        fprintf(judge_result, value < 0 ? "%d" : "'\\u%04x'", value);
    } else {
        fprintf(judge_result, value == '\'' || value == '\\' ? "'\\%c'" : "'%c'", value);
    }
}

static inline void judge_bytes(const char *text, size_t length) {
    fputc('"', judge_result);
    for (size_t index = 0; index < length; index++) {
        if (text[index] == '"' || text[index] == '\\') fputc('\\', judge_result);
        fputc(text[index], judge_result);
    }
    fputc('"', judge_result);
}

static inline void judge_string(const char *text) {
    if (text) {
        size_t length = 0;
        while (text[length]) length++;
        judge_bytes(text, length);
    } else {
        judge_put("null");
    }
}

static inline int judge_finish(void) {
    if (!judge_result) judge_open("returned null");
    return fclose(judge_result) != 0;
}
