/* A tool's result as text and files. */
#include "gateway/tools/answer.h"

#include "core/base/base64.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/prune.h"
#include "text/result/marks.h"

typedef struct whole_answer {
    mcpw_answer base;
    mw_arena arena;
} whole_answer;

MW_DEFINE_AUTO(mcpw_answer, mcpw_answer_free)

typedef struct converter {
    mw_arena *arena;
    const mcpw_context *ctx;
    const char *folder;
    mw_buf *text;
    mw_strings files;
} converter;

/* The extension comes from a table, so that a server cannot choose an executable name. */
static const char *extension_for(const char *media_type)
{
    static const char *const known[][2] = {
        {"image/png", "png"},         {"image/jpeg", "jpg"},      {"image/gif", "gif"},
        {"image/webp", "webp"},       {"audio/wav", "wav"},       {"audio/mpeg", "mp3"},
        {"audio/ogg", "ogg"},         {"video/mp4", "mp4"},       {"text/plain", "txt"},
        {"application/pdf", "pdf"},   {"application/zip", "zip"}, {"application/gzip", "gz"},
        {"application/json", "json"}, {"image/svg+xml", "svg"},
    };
    for (size_t i = 0; i < MW_COUNT(known); i++)
        if (mw_starts_with_nocase(mw_cstr(media_type), known[i][0]))
            return known[i][1];
    return "bin";
}

/* The tool has already run, so whatever cannot be saved is kept in the text. */
static void add_binary(converter *self, const mw_node *block, const mw_node *holder, mw_str encoded)
{
    mw_auto(mcpw_error) *error = NULL;
    mw_str bytes;
    if (!mw_base64_decode(&bytes, self->arena, encoded)) {
        mw_buf_add(self->text, block->raw);
        return;
    }
    const char *name = mw_format(self->arena, "%.16s.%s", mw_sha256(bytes).hex,
                                 extension_for(mw_string(mw_get(holder, "mimeType"))));
    const char *folder = self->folder;
    if (!folder)
        (void)mw_own_path(&folder, self->arena, self->ctx, MW_XDG_CACHE, "files", &error);
    const char *path =
        folder ? mw_path_resolve(self->arena,
                                 mw_path_resolve(self->arena, self->ctx->directory, folder), name)
               : NULL;
    if (error || self->arena->failed ||
        mw_file_write(path, bytes, MW_FILE_PRIVATE, &error) != MCPW_OK) {
        mw_buf_printf(self->text, "not saved (%s): %.*s", error ? error->message : "",
                      MW_STR_ARG(block->raw));
        return;
    }
    mw_push(self->arena, &self->files, path);
    mw_buf_printf(self->text, "file: %s", path);
    if (!self->folder)
        mw_cache_prune(self->ctx, MW_CACHE_FILES, bytes.len);
}

static void add_block(converter *self, const mw_node *block)
{
    const mw_node *holder = mw_get(block, "resource") ? mw_get(block, "resource") : block;
    const mw_node *binary = mw_get(holder, holder == block ? "data" : "blob");
    if (mw_is(mw_get(holder, "text"), MW_STRING))
        mw_buf_add(self->text, mw_get(holder, "text")->text);
    else if (mw_is(binary, MW_STRING))
        add_binary(self, block, holder, binary->text);
    else
        mw_buf_add(self->text, block->raw);
}

mcpw_status mw_answer_new(mcpw_answer **out, const mcpw_context *ctx, mw_str result,
                          const char *note, const char *folder, mcpw_error **error)
{
    whole_answer *whole = calloc(1, sizeof *whole);
    if (!whole)
        return mw_fail_memory(error);
    mw_auto(mcpw_answer) *made = &whole->base;
    mw_arena *arena = &whole->arena;
    mw_auto(mw_buf) text = {0};
    converter self = {.arena = arena, .ctx = ctx, .folder = folder, .text = &text};
    const mw_node *root = mw_json_tree(arena, result, 1);
    const mw_node *content = mw_json_tree(arena, mw_raw(mw_get(root, "content")), 3);
    const mw_node *structured = mw_get(root, "structuredContent");
    mw_each_child(block, content) {
        /* A page stays as the API sent it, so that a program can read it from a pipe. */
        mw_str said = mw_string_bytes(mw_get(block, "text"));
        if (block == content->first->next && mw_starts_with(said, MW_ONE_PAGE_OPENING)) {
            note = mw_format(arena, "%s%s%s", mw_cstr(note).ptr, note ? " " : "",
                             mw_utf8_clean(arena, said).ptr);
            continue;
        }
        mw_buf_puts(&text, text.len > 0 && !mw_ends_with(mw_buf_str(&text), "\n") ? "\n" : "");
        add_block(&self, block);
    }
    if (text.len == 0 && (structured || !mw_is(content, MW_ARRAY)))
        mw_buf_add(&text, structured ? structured->raw : result);
    mw_str kept = mw_utf8_clean(arena, mw_buf_keep(arena, &text));
    *made = (mcpw_answer){
        .is_error = mw_is_true(mw_get(root, "isError")),
        .text = kept.ptr,
        .text_len = kept.len,
        .json = mw_str_dup(arena, result).ptr,
        .files = mw_strv(&self.files),
        .note = mw_strdup(arena, note),
    };
    MW_TRY(mw_arena_status(arena, error));
    *out = mw_take(&made);
    return MCPW_OK;
}

void mcpw_answer_free(mcpw_answer *answer)
{
    if (answer)
        mw_arena_cleanup(&((whole_answer *)answer)->arena);
    free(answer);
}
