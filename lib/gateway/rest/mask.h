/* Taking credentials out of what an API sends back, however it has escaped or encoded them. */
#pragma once

#include "core/secret/redact.h"

/* The mask explains itself, since a ref, a kept field or a pipe may show it without any note. */
#define MW_MASKED "***masked-credential***"

typedef enum mw_mask_kind {
    MW_MASK_TEXT,  /* data: a credential such as "postgres" counts only where it is labelled */
    MW_MASK_JSON,  /* the same, and the copy is JSON too */
    MW_MASK_ERROR, /* the reason for a failure, where every credential counts */
} mw_mask_kind;

/* `text` itself if it has no credential, else a copy with MW_MASKED for each. */
mw_str mw_mask(mw_arena *arena, const mw_secrets *credentials, mw_str text, mw_mask_kind kind);
