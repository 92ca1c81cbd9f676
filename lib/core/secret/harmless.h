/* The one definition of a value that may be shown although it comes from `env` or a header. */
#pragma once

#include "core/base/str.h"

/* A switch, a small number, a well-known word, a plain path or a plain address. */
bool mw_is_harmless(mw_str value);
/* The start of a URL up to its path, if that is harmless; otherwise an empty string. */
mw_str mw_harmless_origin(mw_str url);
/* Whether some part of `value` reads like a key or a password rather than like a word. */
bool mw_looks_random(mw_str value);
