/*
 * An OpenAPI 3.0, 3.1 or Swagger 2.0 document, as operations of a manifest. Loading makes only an
 * outline of each operation. The rest is read when an operation is translated.
 */
#pragma once

#include "gateway/rest/api.h"

/* The document and the files that it refers to may have this many bytes in all. */
#define MW_OPENAPI_MAX_BYTES ((size_t)256 << 20)

/* It remembers what it has read, so one thread at a time may use it. */
typedef struct mw_openapi mw_openapi;

/* What is known of an operation before it is translated. It lives as long as the document. */
typedef struct mw_outline {
    const char *name;    /* the tool's */
    const char *method;  /* in upper case; "" if `fault` is about a whole path */
    const char *path;    /* as the document writes it */
    const char *summary; /* one short line, which is never empty */
    mw_strings tags;
    bool is_deprecated;
    bool only_reads;
    const char *fault; /* why it cannot be a tool, if that is known already; else NULL */
    mw_str json;       /* the operation in the document */
    struct mw_path_item *item;
} mw_outline;

typedef mw_list(mw_outline) mw_outlines;

/* An error names the file and the cause, also if the file is some other kind of document. */
mcpw_status mw_openapi_load(mw_openapi **out, const mcpw_context *ctx, const char *path,
                            mcpw_error **error);
void mw_openapi_free(mw_openapi *document);

MW_DEFINE_AUTO(mw_openapi, mw_openapi_free)

/* One short line, which may be empty. It lives as long as the document. */
const char *mw_openapi_title(mw_openapi *document);

/* In the order of the paths in the document. */
const mw_outlines *mw_openapi_outlines(const mw_openapi *document);

/* The whole tree at a JSON Pointer such as "/components/securitySchemes", or NULL. */
const mw_node *mw_openapi_part(mw_openapi *document, const char *pointer);
/* What a part of the document stands for: `node` itself, or the end of its `$ref`s, or NULL. */
const mw_node *mw_openapi_resolve(mw_openapi *document, const mw_node *node);

/*
 * The first server that is an http:// or https:// URL once its variables have their defaults, or
 * NULL if none is. With an `operation`, only its own servers and those of its path count. The URL
 * has no user, query, fragment, braces or slash at its end, so it names no variable of ours.
 */
const char *mw_openapi_server(mw_openapi *document, mw_arena *arena, const mw_outline *operation);
/* The path of the document's first server, even of a relative one, such as "/api/v1"; or "". */
const char *mw_openapi_base_path(mw_openapi *document, mw_arena *arena);
/* The same for the servers of an operation and of its path; NULL if they have none. */
const char *mw_openapi_own_path(mw_openapi *document, mw_arena *arena, const mw_outline *operation);

/*
 * Write the operation as the JSON of a manifest's operation, in `arena`. A parameter that one of
 * the credentials in `supplied` fills becomes no argument; NULL stands for none.
 * The result names no variable and no local file.
 *
 * MCPW_ERR_UNSUPPORTED has the reason why it cannot be expressed, without the operation's name.
 */
mcpw_status mw_openapi_translate(mw_str *out, mw_arena *arena, mw_openapi *document,
                                 const mw_outline *operation, const mw_credential_list *supplied,
                                 mcpw_error **error);
/* The same, read as a manifest reads it. MCPW_ERR_UNSUPPORTED then names the operation too. */
mcpw_status mw_openapi_operation(mw_operation *out, mw_arena *arena, mw_openapi *document,
                                 const mw_outline *outline, const mw_credential_list *supplied,
                                 mcpw_error **error);
