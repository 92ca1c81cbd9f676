/* The tables in which libstemmer looks for a language. Each ends in a row without a name. */
#include "english.h"

typedef enum {
    ENC_UNKNOWN,
    ENC_UTF_8
} stemmer_encoding_t;

static const char *algorithm_names[] = {"english", NULL};

static const struct stemmer_encoding {
    const char *name;
    stemmer_encoding_t enc;
} encodings[] = {{"UTF_8", ENC_UTF_8}, {0}};

static const struct stemmer_modules {
    const char *name;
    stemmer_encoding_t enc;
    __typeof__(english_create_env) *create;
    __typeof__(english_close_env) *close;
    __typeof__(english_stem) *stem;
} modules[] = {{"english", ENC_UTF_8, english_create_env, english_close_env, english_stem}, {0}};
