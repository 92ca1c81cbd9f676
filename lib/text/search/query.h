/* A query as its words, and all the phrases that count as a match for each. */
#pragma once

#include "text/search/terms.h"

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
    size_t count; /* of words */
    double weights[MW_QUERY_WORDS];
    bool is_filler[MW_QUERY_WORDS];
    bool is_plural[MW_QUERY_WORDS];
    /* For each term of the tools, the senses whose phrase starts with it. */
    mw_sense **senses;
    mw_phrase reading_verbs;
    uint32_t list;  /* the term "list" */
    bool says_list; /* in any language */
} mw_query;

/* The lexicon must hold the terms of the tools by now. */
mw_query mw_query_read(mw_lexicon *lexicon, mw_str text);
