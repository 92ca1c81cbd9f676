/* Objects that only their user may open. */
#pragma once

#include "core/base/arena.h"

/* <windows.h> alone would bring in an older <winsock.h>, which clashes with <uv.h>. */
#include <uv.h>

/*
 * For a new file, folder or pipe: the user owns it, nobody else has access, and its handle is not
 * inherited. NULL after a failure, which GetLastError() tells. Never pass that on, since Windows
 * takes NULL for its default permissions.
 */
SECURITY_ATTRIBUTES *mw_private_attributes(mw_arena *arena);
