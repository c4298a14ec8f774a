/* Makes one call in C, and writes its value in the form that the judge reads. It follows call.h. */

#define JUDGE_ARRAY(name, type, write) \
    static inline void name(const type *items, long length) { \
        if (!items || length < 0) { \
            judge_pointer(items); \
            return; \
        } \
        judge_put("["); \
        for (long index = 0; index < length; index++) { \
            write(items[index]); \
            judge_put(","); \
        } \
        judge_put("]"); \
    }
#define JUDGE_ONE(name, type, write) \
    static inline void name(type value, long length) { \
        (void)length; \
        write(value); \
    }
typedef char *judge_text;
JUDGE_ARRAY(judge_ints, int, judge_signed)
JUDGE_ARRAY(judge_longs, long, judge_signed)
JUDGE_ARRAY(judge_long_longs, long long, judge_signed)
JUDGE_ARRAY(judge_doubles, double, judge_double)
JUDGE_ARRAY(judge_floats, float, judge_float)
JUDGE_ARRAY(judge_strings, judge_text, judge_string)
JUDGE_ONE(judge_one_signed, long long, judge_signed)
JUDGE_ONE(judge_one_unsigned, unsigned long long, judge_unsigned)
JUDGE_ONE(judge_one_double, double, judge_double)
JUDGE_ONE(judge_one_float, float, judge_float)
JUDGE_ONE(judge_one_truth, int, judge_truth)
JUDGE_ONE(judge_one_char, char, judge_char)
JUDGE_ONE(judge_one_string, const char *, judge_string)
JUDGE_ONE(judge_one_pointer, const void *, judge_pointer)

/* A student's file may define a macro called `int`, so the types get other names first. */
typedef int judge_int;
typedef long judge_long;
typedef long long judge_long_long;
typedef unsigned judge_uint;

/* Keeps a result within reach of the search for leaks. */
static void *judge_held[8] __attribute__((used));

#define JUDGE_RETURN(length, call) \
    do { \
        __auto_type judge_value = call; \
        __builtin_memcpy(judge_held, &judge_value, sizeof judge_value < sizeof judge_held ? sizeof judge_value : sizeof judge_held); \
        judge_open("returned "); \
        _Generic(judge_value, \
            _Bool: judge_one_truth, char: judge_one_char, float: judge_one_float, \
            double: judge_one_double, long double: judge_one_double, \
            signed char: judge_one_signed, short: judge_one_signed, judge_int: judge_one_signed, \
            judge_long: judge_one_signed, judge_long_long: judge_one_signed, \
            unsigned char: judge_one_unsigned, unsigned short: judge_one_unsigned, judge_uint: judge_one_unsigned, \
            unsigned long: judge_one_unsigned, unsigned long long: judge_one_unsigned, \
            char *: judge_one_string, const char *: judge_one_string, char **: judge_strings, \
            judge_int *: judge_ints, const judge_int *: judge_ints, judge_long *: judge_longs, \
            judge_long_long *: judge_long_longs, double *: judge_doubles, float *: judge_floats, \
            default: judge_one_pointer)(judge_value, length); \
    } while (0)

static inline void judge_exit(void) { exit(judge_finish()); }

int main(int count, char **arguments) {
    judge_make(atol(arguments[count - 1]));
    return judge_finish();
}
