/* JSON Pointers, as in RFC 6901. */
#pragma once

#include "core/base/buf.h"

/* Take the next "/step" off `rest`, and make `key` what it names. False if there is none. */
bool mw_pointer_next(mw_str *rest, mw_buf *key);
