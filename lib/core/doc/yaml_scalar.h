/* What a YAML scalar without quotes means, by the core schema (YAML 1.2.2, section 10.3). */
#pragma once

#include "core/base/buf.h"

/* Append it as a JSON value. */
void mw_yaml_put_plain(mw_buf *out, mw_str text);
