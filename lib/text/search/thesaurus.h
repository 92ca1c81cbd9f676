/* General knowledge of words. Nothing here belongs to one server. */
#pragma once

/* In a row, commas separate phrases, and capitals split words as in names. Tables end in NULL. */

/* Abbreviations, other spellings, and Chinese and Japanese translations. */
extern const char *const mw_same_words[];
/* Words that may stand for each other. Those before a ">" only lead to those after it. */
extern const char *const mw_related_words[];

/* Words that say little about a tool. */
extern const char mw_filler_words[];
/* The verbs of tools that only read. */
extern const char mw_reading_verbs[];
