void push(long value);
long pop(void);
