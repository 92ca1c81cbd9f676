/* The Windows console, and the standard streams. */
#include "internal.h"

#include <fcntl.h>
#include <io.h>

enum {
    ESCAPE_MODES = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING,
    OUTPUT_BUFFER_BYTES = 32 * 1024,
};

/* What we changed. Each member is zero until then. */
static struct {
    UINT code_page;
    struct {
        HANDLE handle;
        DWORD mode;
    } outputs[2];
} before;

static HANDLE handle_of(FILE *stream)
{
    /* A program that is started without a stream has a negative descriptor for it. */
    return _fileno(stream) < 0 ? INVALID_HANDLE_VALUE : (HANDLE)_get_osfhandle(_fileno(stream));
}

void prepare_console(void)
{
    FILE *const streams[] = {stdout, stderr, stdin};
    for (size_t i = 0; i < ARRAYSIZE(streams); i++)
        if (_fileno(streams[i]) >= 0)
            _setmode(_fileno(streams[i]), _O_BINARY);
    /* Without a buffer, a console may get the bytes of one character in separate writes. */
    setvbuf(stdout, NULL, _IOFBF, OUTPUT_BUFFER_BYTES);

    for (size_t i = 0; i < ARRAYSIZE(before.outputs); i++) {
        HANDLE handle = handle_of(streams[i]);
        DWORD mode = 0;
        if (!GetConsoleMode(handle, &mode))
            continue;
        if (GetConsoleOutputCP() != CP_UTF8) {
            before.code_page = GetConsoleOutputCP();
            SetConsoleOutputCP(CP_UTF8);
        }
        /* Our lines end in a bare line feed, which must also return the cursor. */
        DWORD wanted = (mode | ESCAPE_MODES) & ~(DWORD)DISABLE_NEWLINE_AUTO_RETURN;
        if (wanted != mode) {
            before.outputs[i].mode = mode;
            before.outputs[i].handle = handle;
            SetConsoleMode(handle, wanted);
        }
    }
}

void restore_console(void)
{
    for (size_t i = 0; i < ARRAYSIZE(before.outputs); i++)
        if (before.outputs[i].handle)
            SetConsoleMode(before.outputs[i].handle, before.outputs[i].mode);
    if (before.code_page != 0)
        SetConsoleOutputCP(before.code_page);
}

/* _isatty() would also be true for NUL. */
bool is_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool is_ansi_terminal(FILE *stream)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode) && (mode & ESCAPE_MODES) == ESCAPE_MODES;
}

uint32_t terminal_width(FILE *stream)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen))
        return 0;
    return (uint32_t)(screen.srWindow.Right - screen.srWindow.Left + 1);
}
