/* Base64 with the standard alphabet (RFC 4648, section 4). */
#pragma once

#include "core/base/arena.h"

/* Append `bytes` in base64, with padding. */
void mw_base64_encode(mw_buf *out, mw_str bytes);
mw_str mw_base64_text(mw_arena *arena, mw_str bytes);
/* The value of an Authorization header for a login of the form "user:password" (RFC 7617). */
mw_str mw_basic_authorization(mw_arena *arena, mw_str login);
/* Padding and line breaks are optional. False if `text` is not base64, or the arena has failed. */
bool mw_base64_decode(mw_str *bytes, mw_arena *arena, mw_str text);
