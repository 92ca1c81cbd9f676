/* The weights of the ranking, apart from those of the fields, which are a table in search.c. */
#pragma once

/* How much a match of each kind counts. A match of the word itself counts 1. */
#define LIKENESS_OF_SAME 0.95
#define LIKENESS_OF_COMPOUND 0.9
#define LIKENESS_OF_TYPO 0.8
#define LIKENESS_OF_RELATED 0.78
#define LIKENESS_OF_PART 0.55
#define LIKENESS_OF_IMPLIED 0.5

/* How much a term of the query counts. An ordinary word counts 1. */
#define WEIGHT_OF_BIGRAM 0.6
#define WEIGHT_OF_FILLER 0.3

/* How much a word of a tool's name counts as asked for, if it is not in the query as it stands. */
#define COVERAGE_OF_OTHER_NUMBER 0.6 /* One is singular, and the other plural. */
#define COVERAGE_OF_READING_VERB 0.3 /* A query without a verb most likely wants to read. */

#define SATURATION 1.6       /* This is BM25's k1. */
#define BONUS_FOR_SERVER 1.6 /* Naming a server says much, however many tools it has. */
#define BONUS_FOR_NAME 0.4
#define BONUS_FOR_WHOLE_TITLE 0.5 /* This falls off fast with each word that was not asked for. */
#define FACTOR_IF_DEPRECATED 0.8
#define SCORE_OF_EXACT_NAME 1e4 /* This is above any other score. */
