/* Passwords that no name gives away: those beside a user's name, and those after -p. */
#pragma once

#include "core/base/str.h"

/* Each finder looks at the word at `at` in `text`, and gives its password or an empty string. */

/* `user/password@host`, as Oracle writes it, and `user:password@host`. */
mw_str mw_find_login_password(mw_str text, size_t at);
/* `-p password`, `"-p", "password"` and `-pPassword1`. */
mw_str mw_find_flag_password(mw_str text, size_t at);

/* Whether `value` after -p is a password. `operand` is the last word before that is no flag. */
bool mw_p_takes_password(mw_str operand, mw_str value);
