/* Linked into each C and C++ program on Windows, so that it starts as it does on Linux. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An argument such as * stays as it is. */
int _dowildcard = 0;

/* A line ends in one byte, and Ctrl-Z is a byte like any other. Standard error stays text, or assert would print
   UTF-16 there. */
__attribute__((constructor(101))) static void judge_use_binary_mode(void) {
    _fmode = _O_BINARY;
    _setmode(0, _O_BINARY);
    _setmode(1, _O_BINARY);
}

int __real_fflush(FILE *stream);
void __real_rewind(FILE *stream);
int __real_system(const char *command);

/* On Windows these two would throw away input that has not been read yet. */
int __wrap_fflush(FILE *stream) { return stream == stdin ? 0 : __real_fflush(stream); }

void __wrap_rewind(FILE *stream) {
    struct _stat file;
    if (stream != stdin || (!_fstat(0, &file) && (file.st_mode & _S_IFMT) == _S_IFREG)) __real_rewind(stream);
}

/* POSIX has it, and Windows does not. */
long long getline(char **line, size_t *room, FILE *stream) {
    size_t length = 0;
    for (int byte = 0; byte != '\n' && (byte = fgetc(stream)) != EOF;) {
        if (!*line || length + 2 > *room) {
            *room = 2 * length + 128;
            *line = (char *)realloc(*line, *room);
            if (!*line) return -1;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = 0;
    }
    return length ? (long long)length : -1;
}

/* Linux has none of these commands, so they print nothing there and take no input. */
int __wrap_system(const char *command) {
    static const char *const absent[] = {"pause", "cls", "color", "title", "mode", "chcp"};
    for (size_t index = 0; command && index < sizeof absent / sizeof *absent; index++) {
        size_t length = strlen(absent[index]);
        if (!_strnicmp(command, absent[index], length) && strchr(" >", command[length])) return 127 << 8;
    }
    return __real_system(command);
}

#ifdef __cplusplus
}
#endif

/* A manifest that makes arguments and the names of files UTF-8, whatever the system's code page is. The three
   tables of the resource tree say: a manifest, number 1, in English. A language makes it replace MinGW's own. */
__asm__(".section .rsrc, \"dr\"\n"
        "0: .long 0, 0, 0, 0x10000, 24, 0x80000000 + 1f - 0b\n"
        "1: .long 0, 0, 0, 0x10000, 1, 0x80000000 + 2f - 0b\n"
        "2: .long 0, 0, 0, 0x10000, 0x409, 3f - 0b\n"
        "3: .rva 4f\n"
        ".long 5f - 4f, 0, 0\n"
        "4: .ascii \"<assembly xmlns='urn:schemas-microsoft-com:asm.v1' manifestVersion='1.0'>"
        "<application xmlns='urn:schemas-microsoft-com:asm.v3'><windowsSettings>"
        "<activeCodePage xmlns='http://schemas.microsoft.com/SMI/2019/WindowsSettings'>UTF-8</activeCodePage>"
        "</windowsSettings></application></assembly>\"\n"
        "5: .balign 8\n"
        ".text\n");
