/* Tool definitions as fields of terms. */
#pragma once

#include "text/search/search.h"
#include "text/search/terms.h"

typedef enum mw_field {
    MW_FIELD_SERVER,
    MW_FIELD_NAME,
    MW_FIELD_TITLE,
    MW_FIELD_SUMMARY, /* the first sentence of the description */
    MW_FIELD_DETAILS, /* the rest of it */
    MW_FIELD_PARAMETERS,
    MW_FIELD_COUNT,
} mw_field;

typedef struct mw_tool_terms {
    mw_phrase fields[MW_FIELD_COUNT];
    mw_phrase plurals; /* of the name */
    bool is_deprecated;
} mw_tool_terms;

typedef struct mw_corpus {
    mw_list(mw_tool_terms) tools;
    double mean_length[MW_FIELD_COUNT]; /* over the tools that have the field */
} mw_corpus;

/* Call it on an empty lexicon: it sets `in_tools` of all the terms there. */
mw_corpus mw_corpus_read(mw_lexicon *lexicon, const mw_searchable *tools, size_t count);
