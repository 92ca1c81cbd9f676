/* A constant for the id of each rule in check_rows.h, so that a mistyped id does not compile. */
#pragma once

#define RULE(name, ...) extern const char name[];
#include "core/findings/check_rows.h"
