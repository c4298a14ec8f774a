#include "stack.h"

static long values[CAPACITY];
static int size;

void push(long value) { values[size++] = value; }
long pop(void) { return values[--size]; }
