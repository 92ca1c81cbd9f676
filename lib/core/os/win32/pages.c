/* Giving memory back. */
#include "core/os/pages.h"

#include <malloc.h>
#include <windows.h>

/* For pages that are not locked, this call is documented to take them out of the working set. */
void mw_pages_release(const void *constant, size_t size)
{
    (void)VirtualUnlock((void *)constant, size);
}

void mw_pages_trim_heap(void)
{
    (void)_heapmin();
}
