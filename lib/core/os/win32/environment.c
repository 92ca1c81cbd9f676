/* Builds an environment block. See "Changing Environment Variables" in Microsoft's manual. */
#include "core/os/win32/environment.h"

#include "core/os/win32/wide.h"

#include <windows.h>

/* Without SystemRoot, for one, sockets and random numbers fail. npm runs scripts with ComSpec. */
static const wchar_t *const essential_names[] = {
    L"ComSpec", L"SystemDrive", L"SystemRoot", L"TEMP", L"TMP", L"windir",
};

typedef struct variable {
    const wchar_t *pair;
    size_t position;
} variable;

/* The name of a drive's own folder starts with the sign, as in =C:=C:\work. */
static int name_length(const wchar_t *pair)
{
    return 1 + (int)wcscspn(pair + 1, L"=");
}

static int compare_names(const variable *a, const variable *b)
{
    return CompareStringOrdinal(a->pair, name_length(a->pair), b->pair, name_length(b->pair),
                                TRUE) -
           CSTR_EQUAL;
}

static int compare_variables(const void *left, const void *right)
{
    const variable *a = left;
    const variable *b = right;
    int order = compare_names(a, b);
    return order ? order : MW_ORDER(a->position, b->position);
}

/* "NAME=value" from our own environment, or NULL. */
static const wchar_t *own_pair(mw_arena *arena, const wchar_t *name)
{
    DWORD room = GetEnvironmentVariableW(name, NULL, 0);
    size_t start = wcslen(name) + 1;
    wchar_t *pair = room > 0 ? mw_new_array(arena, wchar_t, start + room) : NULL;
    if (!pair || GetEnvironmentVariableW(name, pair + start, room) >= room)
        return NULL;
    wmemcpy(pair, name, start - 1);
    pair[start - 1] = L'=';
    return pair;
}

wchar_t *mw_environment_block(mw_arena *arena, const char *const *pairs)
{
    mw_list(variable) all = {0};
    for (; pairs && *pairs; pairs++)
        if (**pairs && strchr(*pairs + 1, '='))
            mw_push(arena, &all, (variable){mw_wide(arena, *pairs), all.count});
    for (size_t i = 0; i < MW_COUNT(essential_names); i++) {
        const wchar_t *pair = own_pair(arena, essential_names[i]);
        if (pair)
            mw_push(arena, &all, (variable){pair, all.count});
    }

    /* Each pair ends in NUL, and so does the block. Even an empty block has two. */
    size_t room = 2;
    mw_each(each, &all)
        room += wcslen(each->pair) + 1;
    wchar_t *block = mw_new_array(arena, wchar_t, room);
    if (arena->failed)
        return NULL;
    mw_sort(&all, compare_variables);
    wchar_t *next = block;
    mw_each(each, &all)
        if (each == all.items || compare_names(each - 1, each) != 0)
            next += wcslen(wcscpy(next, each->pair)) + 1;
    return block;
}
