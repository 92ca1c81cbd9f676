/* What changed in a text since the same tool last gave it. */
#pragma once

#include "text/result/shapes/shape.h"

/* The lines that open a view of `room` tokens. Empty if `subject->previous` is unrelated. */
mw_str mw_changes_view(mw_subject *subject, int64_t room);
