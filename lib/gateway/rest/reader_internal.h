/* What the parts of the manifest reader share. */
#pragma once

#include "core/doc/grammar.h"
#include "gateway/rest/manifest.h"

enum {
    MW_MOST_FINDINGS = 1000,
    MW_MOST_FIELDS = 256, /* in `headers` or `query` */
    MW_MOST_PARAMS = 4096,
};

typedef struct mw_manifest_reader {
    mw_arena *arena;
    mw_source source;
    mw_findings findings;
    size_t mistakes;     /* also those past the limit of findings */
    const mw_node *root; /* NULL for an operation that is read alone */
    bool is_literal;
} mw_manifest_reader;

typedef enum mw_manifest_part {
    MW_PART_ROOT,
    MW_PART_OPERATION,
    MW_PART_PARAM,
    MW_PART_ITEMS,
    MW_PART_PAGINATION,
    MW_PART_DOWNLOAD,
} mw_manifest_part;

/* In the order of their enums. */
extern const char *const mw_param_styles[];
extern const char *const mw_body_formats[];

/* The position in `words` of the string under `key`, or `fallback`. */
unsigned mw_choice_or(const mw_node *holder, const char *key, const char *const *words,
                      unsigned fallback);

/* An error at some bytes of the file. `hint` may be NULL. */
void mw_mistake(mw_manifest_reader *self, mw_str at, const char *hint, const char *format, ...)
    MW_PRINTF(4, 5);

/* Report unknown keys, missing keys and values of the wrong kind. False if it is no object. */
bool mw_check_part(mw_manifest_reader *self, const mw_node *node, mw_manifest_part part);
/* Report `key` if it is there although it is not `allowed`. */
void mw_check_only(mw_manifest_reader *self, const mw_node *holder, const char *key, bool allowed,
                   const char *where);
/* The object under `name`; NULL if there is none, or if it has too many members to look through. */
const mw_node *mw_fields(const mw_node *holder, const char *name);
/* Check the `headers` and `query` of the manifest or of an operation. */
void mw_check_constants(mw_manifest_reader *self, const mw_node *holder);
void mw_check_header_name(mw_manifest_reader *self, const char *name, mw_str at);
/* Report a "${" that starts no variable. */
void mw_check_template(mw_manifest_reader *self, const mw_node *text);

/* Add the members of `params` to the operation. */
void mw_params_read(mw_manifest_reader *self, mw_operation *operation, const mw_node *params);
/* `node` is an object. The result is of use only if nothing was reported. */
mw_operation mw_operation_read(mw_manifest_reader *self, const mw_node *node);

/* Read `source`. Mistakes become findings, so this fails only for lack of memory. */
mcpw_status mw_manifest_read(mw_manifest_reader *self, mw_manifest *manifest, mcpw_error **error);
