/* Declares a constant for the id of each check rule, so that a mistyped id does not compile. */
#pragma once

#define RULE(name, ...) extern const char name[];
#include "core/findings/check_rows.h"
