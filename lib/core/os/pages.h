/* Giving memory back, in a process that mostly waits. */
#pragma once

#include "core/base/util.h"

/* Take constant data out of the resident set; it comes back when it is read. Never the heap. */
void mw_pages_release(const void *constant, size_t size);
/* Return what the allocator holds but nobody uses, where it has a call for that. */
void mw_pages_trim_heap(void);
