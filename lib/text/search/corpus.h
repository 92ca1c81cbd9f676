/* Tool definitions as fields of terms. */
#pragma once

#include "text/search/search.h"
#include "text/search/terms.h"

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
    mw_phrase plurals; /* of the name */
    bool is_deprecated;
} mw_tool_terms;

typedef struct mw_corpus {
    mw_list(mw_tool_terms) tools;
    double mean_length[MW_SEARCH_FIELDS]; /* over the tools that have the field */
} mw_corpus;

/* `lexicon` must be empty, because every term in it is then marked as `in_tools`. */
mw_corpus mw_corpus_read(mw_lexicon *lexicon, const mw_searchable *tools, size_t count);
