/* The parts of the search: text as terms, tools as fields of terms, and what a query may mean. */
#pragma once

#include "core/base/map.h"
#include "text/search/search.h"

/* terms.c: folded and stemmed words, and pairs of CJK characters, each with a number. */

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

/* Starts as {.arena = ...}, and its failures stay in that arena. */
typedef struct mw_lexicon {
    mw_arena *arena;
    mw_list(mw_term *) terms;
    mw_list(mw_word_form) spellings;
    mw_map by_token, by_spelling, by_stem;
    mw_list(uint32_t) pending; /* what has been read since the last mw_lexicon_take() */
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

/* corpus.c */

typedef enum mw_search_field {
    MW_SEARCH_SERVER,
    MW_SEARCH_NAME,
    MW_SEARCH_TITLE,
    MW_SEARCH_SUMMARY, /* the first sentence of the description */
    MW_SEARCH_DETAILS, /* the rest of it */
    MW_SEARCH_PARAMETERS,
    MW_SEARCH_FIELDS,
} mw_search_field;

typedef struct mw_tool_terms {
    mw_phrase fields[MW_SEARCH_FIELDS];
    /* The words of the name and of the title that are plural. */
    mw_phrase name_plurals, title_plurals;
    bool is_deprecated;
} mw_tool_terms;

typedef struct mw_corpus {
    mw_list(mw_tool_terms) tools;
    double mean_length[MW_SEARCH_FIELDS]; /* over the tools that have the field */
} mw_corpus;

/* `lexicon` must be empty, because every term in it is then marked as `in_tools`. */
mw_corpus mw_corpus_read(mw_lexicon *lexicon, const mw_searchable *tools, size_t count);

/* thesaurus.c: general knowledge of words. Nothing here belongs to one server. */

/* In a row, commas separate phrases, and capitals split words as in names. Tables end in NULL. */

/* Abbreviations, other spellings, and Chinese and Japanese translations. */
extern const char *const mw_same_words[];
/* Words that may stand for each other. Those before a ">" only lead to those after it. */
extern const char *const mw_related_words[];

/* Words that say little about a tool. */
extern const char mw_filler_words[];
/* The verbs of tools that only read. */
extern const char mw_reading_verbs[];

/* query.c */

/* Later words of a query are ignored. */
#define MW_QUERY_WORDS 64

/* A phrase that stands for a word of the query. */
typedef struct mw_sense {
    mw_phrase phrase;
    size_t word;
    double likeness; /* 1 for the word itself */
    struct mw_sense *next;
} mw_sense;

typedef struct mw_query {
    size_t count; /* The number of words. */
    double weights[MW_QUERY_WORDS];
    bool is_filler[MW_QUERY_WORDS];
    bool is_plural[MW_QUERY_WORDS];
    /* For each term of the tools, the senses whose phrase starts with it. */
    mw_sense **senses;
    mw_phrase reading_verbs;
    uint32_t list;  /* the term "list" */
    bool says_list; /* The query says "list", in any language. */
} mw_query;

/* The lexicon must hold the terms of the tools by now. */
mw_query mw_query_read(mw_lexicon *lexicon, mw_str text);
