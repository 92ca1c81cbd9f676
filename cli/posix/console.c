/* What kind of terminal a stream is. */
#include "../system.h"

#include <sys/ioctl.h>
#include <unistd.h>

bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool is_ansi_terminal(FILE *stream)
{
    return is_terminal(stream);
}

uint32_t terminal_width(FILE *stream)
{
    struct winsize size = {0};
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
