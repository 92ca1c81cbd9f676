/* An operation's outline as a tool without a schema, which is enough to allow, find and name it. */
#pragma once

#include "gateway/openapi/openapi.h"

void mw_outline_define(mw_buf *out, const mw_outline *outline);
