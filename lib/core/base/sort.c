/* A stable sort, so that each system puts items that compare equal in the same order. */
#include "core/base/arena.h"

#include <stdlib.h>
#include <string.h>

#ifdef __GLIBC__
/* glibc's qsort() is a merge sort already. */
void mw_sort_array(void *items, size_t count, size_t size, mw_compare_fn compare)
{
    qsort(items, count, size, compare);
}
#else
/* `spare` has room for half of the items. */
static void merge_sort(char *items, size_t count, size_t size, mw_compare_fn compare, char *spare)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    char *right = items + half * size;
    merge_sort(items, half, size, compare, spare);
    merge_sort(right, count - half, size, compare, spare);

    char *left = memcpy(spare, items, half * size);
    const char *left_end = left + half * size;
    const char *right_end = items + count * size;
    for (char *out = items; left < left_end; out += size) {
        char **next = right < right_end && compare(left, right) > 0 ? &right : &left;
        memcpy(out, *next, size);
        *next += size;
    }
}

void mw_sort_array(void *items, size_t count, size_t size, mw_compare_fn compare)
{
    char *spare = malloc(count / 2 * size);
    if (spare)
        merge_sort(items, count, size, compare, spare);
    else
        qsort(items, count, size, compare);
    free(spare);
}
#endif
