/* Windows' shells leave wildcards to the program. No file there has * or ? in its name. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

typedef struct name_list {
    const char **names; /* It ends in NULL. */
    size_t count;
} name_list;

static bool add(name_list *list, const char *name)
{
    const char **grown = name ? realloc(list->names, (list->count + 2) * sizeof *grown) : NULL;
    if (!grown)
        return false;
    grown[list->count++] = name;
    grown[list->count] = NULL;
    list->names = grown;
    return true;
}

static char *in_folder(const char *folder, size_t folder_len, const wchar_t *wide_name)
{
    char *name = to_utf8(wide_name);
    char *path = name ? malloc(folder_len + strlen(name) + 1) : NULL;
    if (path)
        sprintf(path, "%.*s%s", (int)folder_len, folder, name);
    free(name);
    return path;
}

/* A pattern that matches nothing stays, so that the error can name it. */
static bool add_matches(name_list *list, const char *pattern)
{
    size_t folder_len = strlen(pattern);
    while (folder_len > 0 && !strchr("/\\:", pattern[folder_len - 1]))
        folder_len--;
    if (!strpbrk(pattern + folder_len, "*?"))
        return add(list, pattern);

    wchar_t *wide = to_wide(pattern);
    if (!wide)
        return false;
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide, &found);
    free(wide);
    size_t count_before = list->count;
    bool has_memory = true;
    if (search != INVALID_HANDLE_VALUE) {
        do {
            if (!(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
                has_memory = add(list, in_folder(pattern, folder_len, found.cFileName));
        } while (has_memory && FindNextFileW(search, &found));
        FindClose(search);
    }
    return has_memory && (list->count > count_before || add(list, pattern));
}

const char **expand_wildcards(const char **names)
{
    if (!*names)
        return names;
    name_list list = {0};
    for (const char **name = names; *name; name++) {
        if (!add_matches(&list, *name)) {
            free(list.names);
            return NULL;
        }
    }
    free(names);
    return list.names;
}
