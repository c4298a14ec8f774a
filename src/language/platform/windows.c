/* Linked into each C and C++ program on Windows, so that it starts as it does on Linux. */
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An argument such as * stays as it is. */
int _dowildcard = 0;

/* A line ends in one byte, in streams and in files, and Ctrl-Z is a byte like any other. */
__attribute__((constructor(101))) static void judge_use_binary_mode(void) {
    _fmode = _O_BINARY;
    for (int descriptor = 0; descriptor < 3; descriptor++) _setmode(descriptor, _O_BINARY);
}

int __real_system(const char *command);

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
