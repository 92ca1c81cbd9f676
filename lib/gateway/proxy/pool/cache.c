/* The cache of servers' lists, with a private file for each way to launch one. */
#include "gateway/proxy/pool/cache.h"

#include "clients/ai_client.h"
#include "clients/config/config.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "core/os/presence.h"
#include "core/os/prune.h"
#include "protocol/client/revision.h"
#include "protocol/rpc/local.h"

#include <inttypes.h>

enum {
    VERSION = 2,
};

static const int64_t day_ms = (int64_t)24 * 60 * 60 * 1000;
static const int64_t month_ms = (int64_t)30 * 24 * 60 * 60 * 1000;

static const char *const list_keys[MW_LIST_KINDS] = {"tools", "prompts", "resources", "templates"};

void mw_lists_cleanup(mw_lists *lists)
{
    mw_buf_cleanup(&lists->info);
    mw_buf_cleanup(&lists->capabilities);
    mw_buf_cleanup(&lists->instructions);
    for (size_t i = 0; i < MW_LIST_KINDS; i++)
        mw_buf_cleanup(&lists->json[i]);
    *lists = (mw_lists){0};
}

bool mw_lists_are_stale(const mw_lists *lists, mcpw_list_kind kind)
{
    int64_t now = mw_unix_ms();
    int64_t age = now - lists->listed_ms;
    return age < -day_ms || age > day_ms ||
           (lists->expires_ms[kind] && now >= lists->expires_ms[kind]);
}

bool mw_lists_are_volatile(const mw_lists *lists)
{
    return lists->changed_ms > mw_unix_ms() - month_ms;
}

/* A capability that we do not know may let the server speak first, which it cannot do asleep. */
static bool may_push(mw_arena *arena, const mw_lists *lists)
{
    static const char *const passive[] = {"tools",       "prompts", "resources", "logging",
                                          "completions", "tasks",   NULL};
    static const char *const groups[] = {"experimental", "extensions", NULL};
    static const char *const passive_extensions[] = {MW_META "tasks", MW_META "ui", NULL};
    bool may = false;
    mw_each_child(capability, mw_json_tree(arena, mw_buf_str(&lists->capabilities), 2)) {
        bool is_group = mw_strv_has_str(groups, capability->key);
        may |=
            !is_group && capability->kind != MW_NULL && !mw_strv_has_str(passive, capability->key);
        mw_each_child(extension, is_group ? capability : NULL)
            may |= !mw_strv_has_str(passive_extensions, extension->key);
    }
    return may;
}

/*
 * What differs from one terminal or conversation to the next. Any other variable counts. Codex and
 * version managers put fresh folders into the PATH, so the stamp has the program that it leads to.
 */
static bool is_incidental(const char *pair)
{
    /* clang-format off */
    static const char *const patterns[] = {
        "PATH=*", "_=*", "OLDPWD=*", "SHLVL=*", "COLUMNS=*", "LINES=*", "FNM_MULTISHELL_PATH=*",
        "SSH_C*", "SSH_TTY=*", "SSH_AUTH_SOCK=*", "SSH_AGENT_PID=*", "GPG_TTY=*", "STY=*", "TMUX*",
        "WINDOWID=*", "TERM_SESSION_ID=*", "ITERM_*", "KITTY_*", "WEZTERM_*", "ALACRITTY_*",
        "GNOME_TERMINAL_*", "KONSOLE_*", "WT_SESSION=*", "WSL_INTEROP=*", "STARSHIP_SESSION_KEY=*",
        "XDG_SESSION_ID=*", "SECURITYSESSIONID=*", "LaunchInstanceID=*", "INVOCATION_ID=*",
        "JOURNAL_STREAM=*", "SYSTEMD_EXEC_PID=*", "Path=*", "=*", "PROMPT=*", "EFC_*", NULL,
    };
    /* clang-format on */
    return mw_strv_matches(patterns, pair) || mw_is_session_variable(pair);
}

/*
 * Only commands are cached, and only with a home folder. Other sources
 * take no process, and only connecting shows whether a remote server is up and takes our token.
 */
static const char *path_of(mw_arena *arena, const mw_list_cache_key *key)
{
    mcpw_endpoint launch = *key->endpoint;
    if (!launch.argv || key->reads_unnamed_files)
        return NULL;
    mw_command command = mw_local_command(arena, key->ctx, &launch);
    launch.directory = command.directory;
    mw_strings variables = {0};
    for (const char *const *pair = command.environment; *pair; pair++)
        if (!is_incidental(*pair))
            mw_push(arena, &variables, *pair);

    const char *asked = mw_format(
        arena, "%s %d %s %s", mw_launch_identity(arena, &launch, variables).hex, (int)key->protocol,
        mw_cstr(key->capabilities).ptr, mw_cstr(key->client_info).ptr);
    const char *name = mw_format(arena, "lists/%s.json", mw_sha256(mw_cstr(asked)).hex);
    const char *path = NULL;
    (void)mw_own_path(&path, arena, key->ctx, MW_XDG_CACHE, name, NULL);
    return arena->failed ? NULL : path;
}

/* The stamp changes when the program, or a file among its arguments, changes or goes. */
static const char *stamp_of(mw_arena *arena, const mw_list_cache_key *key)
{
    mw_command command = mw_local_command(arena, key->ctx, key->endpoint);
    const char *path = NULL;
    (void)mw_command_find(&path, arena, &command, NULL);
    uint64_t stamp = path ? mw_file_stamp(path) : 0;
    for (const char *const *word = command.argv; word && *++word;) {
        const char *equals = **word == '-' ? strchr(*word, '=') : NULL;
        const char *file = equals && equals[1] ? equals + 1 : *word;
        stamp = stamp * 31 + mw_file_stamp(mw_path_resolve(arena, command.directory, file));
    }
    return mw_format(arena, "%" PRIx64, stamp);
}

void mw_list_cache_load(mw_lists *lists, const mw_list_cache_key *key)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_lists) found = {0};
    const char *path = path_of(&arena, key);
    mw_str text;
    int64_t version = 0;
    if (!path || mw_file_read(&text, &arena, path, key->ctx->max_file_bytes, NULL) != MCPW_OK)
        return;
    const mw_node *root = mw_json_tree(&arena, text, 1);
    if (!mw_integer(mw_get(root, "version"), &version) || version != VERSION ||
        !mw_is(mw_get(root, "tools"), MW_ARRAY) || !mw_is(mw_get(root, "info"), MW_OBJECT) ||
        !mw_is(mw_get(root, "capabilities"), MW_OBJECT))
        return;
    found.listed_ms = mw_file_written_ms(path);
    (void)mw_integer(mw_get(root, "changedAt"), &found.changed_ms);
    lists->changed_ms = found.changed_ms;
    found.was_outdated = mw_is_true(mw_get(root, "outdated"));
    const mw_node *expiries = mw_json_tree(&arena, mw_raw(mw_get(root, "expiresAt")), 1);
    for (size_t i = 0; i < MW_LIST_KINDS; i++)
        (void)mw_integer(mw_get(expiries, list_keys[i]), &found.expires_ms[i]);
    if (mw_lists_are_stale(&found, MCPW_LIST_TOOLS) ||
        !mw_equal(mw_string(mw_get(root, "stamp")), stamp_of(&arena, key)))
        return;

    mw_str roots = mw_string_bytes(mw_get(root, "roots"));
    memcpy(found.roots.hex, roots.ptr, MW_MIN(roots.len, sizeof found.roots.hex - 1));
    found.is_modern = mw_is_true(mw_get(root, "modern"));
    mw_buf_add(&found.info, mw_get(root, "info")->raw);
    mw_buf_add(&found.capabilities, mw_get(root, "capabilities")->raw);
    mw_buf_add(&found.instructions, mw_string_bytes(mw_get(root, "instructions")));
    bool failed = found.info.failed || found.capabilities.failed || found.instructions.failed;
    for (size_t i = 0; i < MW_LIST_KINDS; i++) {
        if (mw_get(root, list_keys[i]))
            mw_buf_add(&found.json[i], mw_get(root, list_keys[i])->raw);
        failed |= found.json[i].failed;
    }
    if (failed || arena.failed)
        return;
    *lists = found;
    found = (mw_lists){0};
}

/* This looks at decoded strings, since JSON may have escaped a secret. */
static bool holds_secret(mw_arena *arena, const mw_node *node, const mw_secrets *secrets)
{
    mw_str text = mw_string_bytes(node);
    bool holds = !mw_str_equal(mw_redact_known(arena, secrets, text), text);
    mw_each_child(child, node)
        holds = holds || holds_secret(arena, child, secrets);
    return holds;
}

void mw_list_cache_remove(const mw_list_cache_key *key)
{
    mw_auto(mw_arena) arena = {0};
    const char *path = path_of(&arena, key);
    if (path)
        (void)mw_file_remove(path, NULL);
}

bool mw_list_cache_save(const mw_lists *lists, const mw_list_cache_key *key,
                        const mw_secrets *secrets)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) text = {0};
    const char *path = path_of(&arena, key);
    if (!path)
        return false;
    mw_put_object(&text, NULL) {
        mw_put_integer(&text, "version", VERSION);
        mw_put_string(&text, "stamp", stamp_of(&arena, key));
        mw_put_integer(&text, "changedAt", lists->changed_ms);
        mw_put_bool(&text, "modern", lists->is_modern);
        mw_put_string(&text, "roots", lists->roots.hex);
        mw_put_bool(&text, "outdated", lists->was_outdated);
        mw_put_object(&text, "expiresAt")
            for (size_t i = 0; i < MW_LIST_KINDS; i++)
                mw_put_integer(&text, list_keys[i], lists->expires_ms[i]);
        mw_put_json(&text, "info", mw_buf_str(&lists->info));
        mw_put_json(&text, "capabilities", mw_buf_str(&lists->capabilities));
        mw_put_text(&text, "instructions", mw_buf_str(&lists->instructions));
        for (size_t i = 0; i < MW_LIST_KINDS; i++)
            if (lists->json[i].len > 0)
                mw_put_json(&text, list_keys[i], mw_buf_str(&lists->json[i]));
    }
    const mw_node *root =
        secrets->values.count > 0 ? mw_json_tree(&arena, mw_buf_str(&text), 0) : NULL;
    bool is_kept = !may_push(&arena, lists) && !mw_lists_are_stale(lists, MCPW_LIST_TOOLS) &&
                   !holds_secret(&arena, root, secrets) && !text.failed && !arena.failed;
    if (!is_kept)
        (void)mw_file_remove(path, NULL);
    else
        (void)mw_file_write(path, mw_buf_str(&text), MW_FILE_PRIVATE, NULL);
    mw_cache_prune(key->ctx, MW_CACHE_LISTS, text.len);
    return is_kept && !mw_lists_are_volatile(lists);
}
