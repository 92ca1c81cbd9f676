/* Reads and writes trust.json, which lies in our private state folder. */
#include "clients/config/consents.h"

#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/record.h"
#include "core/os/file.h"
#include "core/os/path.h"

#include <mcpw/config.h>

enum {
    STORE_VERSION = 1
};

static const mw_field fields[] = {
    {MW_FIELD("folder", TEXT, mw_consent, folder), .required = true},
    {MW_FIELD("file", TEXT, mw_consent, file), .required = true},
    {MW_FIELD("client", TEXT, mw_consent, client), .required = true},
    {MW_FIELD("server", TEXT, mw_consent, server), .required = true},
    {MW_FIELD("entry", TEXT, mw_consent, entry), .required = true},
    {MW_FIELD("includes", TEXT, mw_consent, includes), .required = true},
    {0},
};

static mw_str subject_of(mw_arena *arena, const mw_consent *consent)
{
    const char *subject =
        mw_format(arena, "%zu:%s%zu:%s%s/%s", strlen(consent->folder), consent->folder,
                  strlen(consent->file), consent->file, consent->client, consent->server);
    return mw_cstr(subject);
}

mw_consent *mw_consents_find(const mw_consents *store, mw_arena *arena, const mw_consent *consent)
{
    return mw_map_get(&store->by_subject, subject_of(arena, consent));
}

void mw_consents_put(mw_consents *store, mw_arena *arena, const mw_consent *consent)
{
    mw_consent *record = mw_consents_find(store, arena, consent);
    if (!record) {
        record = mw_new(arena, mw_consent);
        if (!record)
            return;
        mw_push(arena, &store->records, record);
        mw_map_put(arena, &store->by_subject, subject_of(arena, consent), record);
    }
    *record = *consent;
}

mcpw_status mw_consents_read(mw_consents *store, mw_arena *arena, const mcpw_context *ctx,
                             mcpw_error **error)
{
    *store = (mw_consents){0};
    MW_TRY(mw_own_path(&store->path, arena, ctx, MW_XDG_STATE, "trust.json", error));
    if (mw_file_kind_of(store->path) == MW_FILE_MISSING)
        return mw_arena_status(arena, error);
    const mw_node *root = NULL;
    MW_TRY(mw_json_load(&root, arena, store->path, ctx->max_file_bytes, error));
    double version = 0;
    if (mw_number(mw_get(root, "version"), &version) && version > STORE_VERSION)
        return mw_fail(error, MCPW_ERR_UNSUPPORTED, "%s was written by a newer version of mcpw",
                       store->path);
    if (version != STORE_VERSION)
        return mw_fail(error, MCPW_ERR_SYNTAX, "%s has no version", store->path);
    mw_consent consent;
    mw_each_child(record, mw_get(root, "consents"))
        if (!mw_record_read(&consent, arena, fields, record))
            mw_consents_put(store, arena, &consent);
    return mw_arena_status(arena, error);
}

mcpw_status mw_consents_write(const mw_consents *store, mcpw_error **error)
{
    json_t *records = json_array();
    mw_each(record, &store->records)
        mw_value_append(&records, mw_record_value(fields, *record));
    json_t *root = json_object();
    mw_value_set_count(&root, "version", STORE_VERSION);
    mw_value_set(&root, "consents", records);
    mw_auto(mw_buf) text = {0};
    mw_value_write(&text, root);
    MW_TRY(mw_buf_status(&text, error));
    return mw_file_write(store->path, mw_buf_str(&text), MW_FILE_PRIVATE, error);
}

mcpw_status mcpw_trust_revoke(mcpw_context *ctx, size_t *count, mcpw_error **error)
{
    if (count)
        *count = 0;
    mw_auto(mw_arena) arena = {0};
    mw_consents store;
    MW_TRY(mw_consents_read(&store, &arena, ctx, error));
    const char *here = mw_utf8_clean(&arena, mw_cstr(mw_path_real(&arena, ctx->directory))).ptr;
    const char *root = mw_repository_root(&arena, here);

    /* Forget the files that apply here, and the other files of the same repository. */
    mw_consents kept = {.path = store.path};
    mw_each(record, &store.records) {
        const char *folder = (*record)->folder;
        if (!mw_path_within(here, folder) && !mw_equal(mw_repository_root(&arena, folder), root))
            mw_push(&arena, &kept.records, *record);
    }
    MW_TRY(mw_arena_status(&arena, error));
    size_t forgotten = store.records.count - kept.records.count;
    if (forgotten > 0)
        MW_TRY(mw_consents_write(&kept, error));
    if (count)
        *count = forgotten;
    return MCPW_OK;
}
