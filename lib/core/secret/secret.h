/*
 * Recognising secrets, by the name that they are given or by their shape. This guessing is for free
 * text, such as a server's log. In a config, only what harmless.h allows is shown at all.
 */
#pragma once

#include "core/base/arena.h"

/* Whether a variable, header, flag or key of this name holds a secret, like GITHUB_TOKEN. */
bool mw_name_is_secret(mw_str name);
/* Whether text holds a provider's token, a private key or a URL with a password. */
bool mw_shape_is_secret(mw_str text);
/* Whether mw_find_secrets() finds anything in a config's value, even a mere guess. */
bool mw_holds_secret(mw_str value);
/* What to hide of a value that has a secret name: not "Bearer", a variable or a placeholder. */
mw_str mw_secret_part(mw_str value);

typedef enum mw_text_kind {
    MW_PROSE,       /* a message or a log, where an ordinary word may follow a secret name */
    MW_CONFIG_TEXT, /* a file or one of its values, where whatever follows is the secret */
} mw_text_kind;

typedef mw_list(mw_str) mw_secret_parts;

/* Returns each part of `text` that may be a secret. Parts may overlap. */
mw_secret_parts mw_find_secrets(mw_arena *arena, mw_str text, mw_text_kind kind);
