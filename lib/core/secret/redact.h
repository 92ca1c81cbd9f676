/* Masking secrets and private values in text that we write, however they are escaped. */
#pragma once

#include "core/base/map.h"
#include "core/secret/secret.h"

/* Values known to be secret, to be masked wherever they turn up. Starts as {0}. */
typedef struct mw_secrets {
    mw_list(mw_str) values;
    /* Private values that data may hold by chance. They are masked in messages only. */
    mw_list(mw_str) words;
    mw_map known;   /* the spellings and pieces of both, each with its kind */
    mw_map lengths; /* for the first bytes of one of `known`, the lengths of those that start so */
} mw_secrets;

/* Remember a copy of `value`, whatever it looks like. */
void mw_secrets_add(mw_arena *arena, mw_secrets *secrets, mw_str value);
/* Remember a value that is not known to be harmless. Unless it looks random, it joins `words`. */
void mw_secrets_add_private(mw_arena *arena, mw_secrets *secrets, mw_str value);
/* Remember all of `value` if `name` (may be empty) is secret, else its parts that look secret. */
void mw_secrets_learn(mw_arena *arena, mw_secrets *secrets, mw_str name, mw_str value);
/* The same for the value of a variable or a header, which is private unless it is harmless. */
void mw_secrets_learn_value(mw_arena *arena, mw_secrets *secrets, mw_str name, mw_str value);
/* Learn from a command line, where a flag may name the argument after it. */
void mw_secrets_learn_argv(mw_arena *arena, mw_secrets *secrets, const char *const *argv);
/* Learn the values in an array of "NAME=value" (`separator` '=') or "Name: value" (':'). */
void mw_secrets_learn_pairs(mw_arena *arena, mw_secrets *secrets, const char *const *pairs,
                            char separator);

/*
 * Valid UTF-8 with *** in place of each known secret, each secret shape, and each value that the
 * text itself gives a secret name (`token=x`, `"apiKey": "x"`). `secrets` may be NULL.
 */
const char *mw_redact(mw_arena *arena, const mw_secrets *secrets, mw_str text);
/* The same for a config's text, where no word after a secret name passes for prose. */
const char *mw_redact_config(mw_arena *arena, const mw_secrets *secrets, mw_str text);
/* Mask only the known `values`. This is for data, which may well speak of tokens and keys. */
mw_str mw_redact_known(mw_arena *arena, const mw_secrets *secrets, mw_str text);
/* A config's text with one * for each byte, so that offsets into the text still hold. */
mw_str mw_redact_in_place(mw_arena *arena, const mw_secrets *secrets, mw_str text);
/* `text` with ~ in place of the folder `home`, which may be NULL. */
mw_str mw_redact_home(mw_arena *arena, const char *home, mw_str text);
