/*
 * Any plugins and permission rules in a home folder can be found and reported. Form feeds divide
 * the input into files, and each starts with a line for its path. <HOME> stands for the folder.
 */
#include "clients/config/config.h"
#include "clients/permissions/permissions.h"
#include "core/doc/json.h"
#include "core/os/file.h"
#include "fuzz/temporary.h"

#include <mcpw/mcpw.h>
#include <uv.h>

#define HOME_MARK "<HOME>"

enum {
    LONGEST_PATH = 120
};

/* These files name other files, and we do not want to read those of the machine. */
static bool may_lead_outside(mw_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] == '/' &&
            (i == 0 || !(mw_is_alnum(text.ptr[i - 1]) || mw_is_one_of(text.ptr[i - 1], ">}.~"))))
            return true;
    return mw_find(text, MW_STR("..")) || mw_find_nocase(text, MW_STR("\\u002"));
}

/* Not mw_file_write(), which would wait for the disk each time. */
static void write_file(mw_arena *arena, const char *path, mw_str text, const char *home)
{
    (void)mw_folder_make(mw_path_parent(arena, path), NULL);
    FILE *file = fopen(path, "wb");
    if (!file)
        return;
    mw_auto(mw_buf) contents = {0};
    for (const char *mark; (mark = mw_find(text, MW_STR(HOME_MARK)));) {
        mw_buf_add(&contents, mw_str_between(text.ptr, mark));
        mw_buf_puts(&contents, home);
        text = mw_str_between(mark + strlen(HOME_MARK), text.ptr + text.len);
    }
    mw_buf_add(&contents, text);
    require(fwrite(mw_buf_str(&contents).ptr, 1, contents.len, file) == contents.len);
    require(fclose(file) == 0);
}

static void write_files(mw_arena *arena, mw_str text, const char *home)
{
    for (mw_str file; mw_split(&text, '\f', &file);) {
        mw_str name = mw_span(file, mw_is_alnum, "./-_ ");
        if (name.len > 0 && name.len <= LONGEST_PATH)
            write_file(arena, mw_format(arena, "%s/%.*s", home, MW_STR_ARG(name)),
                       mw_str_skip(file, name.len + 1), home);
    }
}

static void remove_all(mw_arena *arena, const char *path)
{
    mw_strings names = mw_folder_list(arena, path);
    mw_each(name, &names)
        remove_all(arena, mw_path_resolve(arena, path, *name));
    uv_fs_t request;
    bool is_folder = mw_file_kind_of(path) == MW_FILE_FOLDER;
    require((is_folder ? uv_fs_rmdir : uv_fs_unlink)(NULL, &request, path, NULL) == 0);
    uv_fs_req_cleanup(&request);
}

static void check_plugins(mw_arena *arena, mcpw_context *ctx)
{
    mw_auto(mcpw_config) *config = NULL;
    require(mcpw_config_load(&config, ctx, NULL, NULL) == MCPW_OK);
    mw_each(entry, &config->entries)
        (void)mw_client_shows(arena, ctx, *entry, "read_ref");
    mcpw_check *check = NULL;
    require(mcpw_check_run(&check, config, NULL, NULL) == MCPW_OK);
    mw_auto(char) *report = NULL;
    const mcpw_render_options options = {.size = sizeof options, .format = MCPW_FORMAT_JSON};
    require(mcpw_check_render(&report, check, &options, NULL) == MCPW_OK);
    mcpw_check_free(check);
    require(mw_json_tree(arena, mw_cstr(report), 1));
}

static void check_permissions(mw_arena *arena, const mcpw_context *ctx, const char *entry)
{
    const mw_permissions *permissions = mw_permissions_read(arena, ctx, entry);
    const char *why = NULL;
    const char *file = mw_permissions_naming(permissions, "delete_file");
    require(file ? mw_path_within(file, ctx->home) : !mw_permissions_naming_all(permissions, &why));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (may_lead_outside(fuzz_text(data, size)))
        return 0;
    mw_auto(mw_arena) arena = {0};
    const char *home = fuzz_temporary_path(&arena, "home");
    require(mw_folder_make(mw_path_resolve(&arena, home, "project/.git"), NULL) == MCPW_OK);
    home = mw_path_real(&arena, home);
    write_files(&arena, fuzz_text(data, size), home);
    const mcpw_context_options machine = {
        .size = sizeof machine,
        .environment =
            MW_WORDS(mw_format(&arena, "HOME=%s", home), mw_format(&arena, "PATH=%s/bin", home),
                     mw_format(&arena, "MCPW_SYSTEM_ROOT=%s", home)),
        .directory = mw_path_resolve(&arena, home, "project"),
    };
    mw_auto(mcpw_context) *ctx = NULL;
    require(mcpw_context_new(&ctx, &machine, NULL) == MCPW_OK);
    check_plugins(&arena, ctx);
    check_permissions(&arena, ctx, size % 2 ? "files" : NULL);
    remove_all(&arena, home);
    return 0;
}
