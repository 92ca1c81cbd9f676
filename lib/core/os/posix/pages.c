/* Giving memory back. */
#include "core/os/pages.h"

#include <sys/mman.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

void mw_pages_release(const void *constant, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t before = -(uintptr_t)constant & (page - 1);
    if (size > before)
        (void)madvise((char *)constant + before, (size - before) / page * page, MADV_DONTNEED);
}

void mw_pages_trim_heap(void)
{
#ifdef __GLIBC__
    (void)malloc_trim(0);
#endif
}
