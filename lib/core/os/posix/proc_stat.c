/* Reads a stat file of Linux's /proc. */
#include "core/os/posix/proc_stat.h"

#include "core/os/file.h"

#include <stdio.h>

enum {
    /* Counted from the field after the command's name. */
    FIELD_STATE = 0,
    FIELD_PARENT = 1,
    FIELD_GROUP = 2,
    FIELD_FIRST_TIME = 11,
    FIELD_LAST_TIME = 14,
    FIELD_RESIDENT = 21,
    STAT_LIMIT = 4096,
};

mw_proc_stat mw_proc_stat_read(const char *folder, const char *id)
{
    mw_auto(mw_arena) arena = {0};
    mw_proc_stat found = {0};
    mw_str text;
    const char *path = mw_format(&arena, "%s/%s/stat", folder, id);
    if (mw_file_read(&text, &arena, path, STAT_LIMIT, NULL) != MCPW_OK)
        return found;
    const char *name_end = strrchr(text.ptr, ')');
    const char *name_start = strchr(text.ptr, '(');
    if (name_start && name_end > name_start)
        (void)snprintf(found.name, sizeof found.name, "%.*s",
                       MW_STR_ARG(mw_str_between(name_start + 1, name_end)));
    mw_str rest = mw_str_skip(mw_cstr(name_end), 2);
    mw_str field;
    for (int i = 0; i <= FIELD_RESIDENT && mw_split(&rest, ' ', &field); i++) {
        uint64_t number = 0;
        if (i == FIELD_STATE)
            found.wants_cpu = mw_str_is(field, "R");
        else if (!mw_parse_u64(field, &number))
            continue;
        else if (i == FIELD_PARENT)
            found.parent = number;
        else if (i == FIELD_GROUP)
            found.group = number;
        else if (i >= FIELD_FIRST_TIME && i <= FIELD_LAST_TIME)
            found.ticks += number;
        else if (i == FIELD_RESIDENT)
            found.resident_pages = number;
    }
    return found;
}
