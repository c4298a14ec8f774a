/* A gcc.exe for Wine. It passes its arguments to Debian's cross compiler, whose name COMPILER gives. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void pass_on(const char *name, FILE *to) {
    FILE *from = fopen(name, "rb");
    _setmode(_fileno(to), _O_BINARY);
    for (int byte; from && (byte = fgetc(from)) != EOF;) fputc(byte, to);
    if (from) fclose(from);
    remove(name);
}

int wmain(int count, wchar_t **words) {
    int (*WINAPI spawn)(char **, int);
    *(FARPROC *)&spawn = GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    char **args = calloc(count + 4, sizeof *args);
    args[0] = "/bin/sh";
    args[1] = "-c";
    args[2] = "PATH=/usr/bin:/bin TMPDIR=/tmp exec " COMPILER " \"$@\" >.said 2>.complained";
    for (int index = 0; index < count; index++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, words[index], -1, NULL, 0, NULL, NULL);
        args[index + 3] = malloc(size);
        WideCharToMultiByte(CP_UTF8, 0, words[index], -1, args[index + 3], size, NULL, NULL);
    }
    int status = spawn(args, TRUE);
    pass_on(".said", stdout);
    pass_on(".complained", stderr);
    return status;
}
