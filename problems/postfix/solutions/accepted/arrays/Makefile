CFLAGS = -O2 -Wall -DCAPACITY=100

postfix: postfix.o stack.o

postfix.o stack.o: stack.h
