/* Text as terms: folded and stemmed words, and pairs of CJK characters, each with a number. */
#pragma once

#include "core/base/map.h"

typedef struct mw_term {
    uint32_t id;
    mw_str stem;
    bool is_cjk;
    bool is_filler; /* such as "the" */
    bool in_tools;
    bool in_server_name;
    bool in_thesaurus;
} mw_term;

/* One of the folded words that have a stem. */
typedef struct mw_word_form {
    mw_str text;
    uint32_t id;
} mw_word_form;

/* Terms in order, by number. */
typedef struct mw_phrase {
    const uint32_t *items;
    size_t count;
} mw_phrase;

typedef mw_list(uint32_t) mw_term_ids;

/* Starts as {.arena = ...}, and its failures stay in that arena. */
typedef struct mw_lexicon {
    mw_arena *arena;
    mw_list(mw_term *) terms;
    mw_list(mw_word_form) spellings;
    mw_map by_token, by_spelling, by_stem;
    mw_term_ids pending; /* what has been read since the last mw_lexicon_take() */
    struct sb_stemmer *stemmer;
} mw_lexicon;

void mw_lexicon_cleanup(mw_lexicon *lexicon);

/* Add the terms of `text` to those pending. */
void mw_lexicon_read(mw_lexicon *lexicon, mw_str text);
mw_phrase mw_lexicon_take(mw_lexicon *lexicon);
/* mw_lexicon_read() followed by mw_lexicon_take(). */
mw_phrase mw_lexicon_phrase(mw_lexicon *lexicon, mw_str text);
/* The terms of those words of `text` that look like English plurals. */
mw_phrase mw_lexicon_plurals(mw_lexicon *lexicon, mw_str text);

/* Comparing only so many terms of a name keeps the time linear for names of any length. */
#define MW_NAME_TERMS 16

bool mw_name_has(mw_phrase name, uint32_t id);

static inline mw_term *mw_term_at(const mw_lexicon *lexicon, uint32_t id)
{
    return lexicon->terms.items[id];
}

/* Whether `part`, which is not empty, stands in `whole` at `at`. */
static inline bool mw_phrase_has_at(mw_phrase whole, size_t at, mw_phrase part)
{
    return part.count > 0 && at + part.count <= whole.count && whole.items[at] == part.items[0] &&
           memcmp(whole.items + at, part.items, part.count * sizeof *part.items) == 0;
}
