/* Checking a document against tables that say what each of its values must look like. */
#pragma once

#include "core/doc/node.h"

/* A string must never be empty or hold a NUL. Fields that are zero ask for nothing. */
typedef struct mw_grammar {
    const char *expected; /* completes the sentence "... must be" */
    mw_kind kind;
    /* The bounds of a number, which must then be whole, or of the size of an array or object. */
    int64_t least;
    int64_t most;
    bool (*accepts)(const mw_node *value);
    const char *const *choices;        /* of a string */
    const struct mw_grammar *items;    /* of an array, or of an object with any keys */
    const struct mw_grammar_key *keys; /* of an object with fixed keys */
} mw_grammar;

typedef struct mw_grammar_key {
    const char *name;
    const mw_grammar *grammar; /* NULL takes any value */
    bool is_required;
} mw_grammar_key;

/* clang-format off */
#define MW_GRAMMAR_OBJECT(...) \
    {"an object", MW_OBJECT, .keys = (const mw_grammar_key[]){__VA_ARGS__, {0}}}
#define MW_GRAMMAR_CHOICE(words) {"a string that is not empty", MW_STRING, .choices = (words)}
#define MW_OPTIONAL(name, grammar) {(name), (grammar), false}
#define MW_REQUIRED(name, grammar) {(name), (grammar), true}
/* clang-format on */

extern const mw_grammar mw_grammar_text;

typedef struct mw_grammar_checker {
    mw_arena *arena;
    /* Receives a mistake at some bytes of the document, and returns whether to look for more. */
    bool (*report)(void *data, mw_str at, const char *message, const char *hint);
    void *data;
} mw_grammar_checker;

/* `what` names the value in messages. Returns false if `report` has ended the check. */
bool mw_grammar_check(const mw_grammar_checker *checker, const mw_node *value,
                      const mw_grammar *grammar, const char *what);

/* A hint that names the nearest of `candidates`, or else all of them. NULL if there are none. */
const char *mw_hint_among(mw_arena *arena, const char *word, const char *const *candidates);
