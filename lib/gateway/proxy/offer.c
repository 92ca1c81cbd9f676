/* The cache of what servers offer: a private file for each way to launch one. */
#include "gateway/proxy/offer.h"

#include "clients/ai_client.h"
#include "clients/config/config.h"
#include "core/doc/json.h"
#include "core/doc/members.h"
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

void mw_offer_cleanup(mw_offer *offer)
{
    mw_buf_cleanup(&offer->info);
    mw_buf_cleanup(&offer->capabilities);
    mw_buf_cleanup(&offer->instructions);
    for (size_t i = 0; i < MW_LIST_KINDS; i++)
        mw_buf_cleanup(&offer->lists[i]);
    *offer = (mw_offer){0};
}

bool mw_offer_is_stale(const mw_offer *offer, mcpw_list_kind kind)
{
    int64_t now = mw_unix_ms();
    int64_t age = now - offer->listed_ms;
    return age < -day_ms || age > day_ms ||
           (offer->expires_ms[kind] && now >= offer->expires_ms[kind]);
}

bool mw_offer_is_volatile(const mw_offer *offer)
{
    return offer->changed_ms > mw_unix_ms() - month_ms;
}

/* A capability that we do not know may let the server speak first, which it cannot do asleep. */
static bool may_push(mw_arena *arena, const mw_offer *offer)
{
    static const char *const passive[] = {"tools",       "prompts", "resources", "logging",
                                          "completions", "tasks",   NULL};
    static const char *const groups[] = {"experimental", "extensions", NULL};
    static const char *const passive_extensions[] = {MW_META "tasks", MW_META "ui", NULL};
    bool may = false;
    mw_each_child(capability, mw_json_tree(arena, mw_buf_str(&offer->capabilities), 2)) {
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
        "JOURNAL_STREAM=*", "SYSTEMD_EXEC_PID=*",
    };
    /* clang-format on */
    for (size_t i = 0; i < MW_COUNT(patterns); i++)
        if (mw_glob_match(patterns[i], pair))
            return true;
    return mw_is_session_variable(pair);
}

/*
 * NULL without a home, and for all but a command. Other sources take no process of their own, and
 * only connecting shows whether a remote server is up and still takes our token.
 */
static const char *path_of(mw_arena *arena, const mw_offer_key *key)
{
    mcpw_endpoint launch = *key->endpoint;
    if (!launch.argv)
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

/* Changes with the program and the files that it is given, also when one is gone. */
static const char *stamp_of(mw_arena *arena, const mw_offer_key *key)
{
    mw_command command = mw_local_command(arena, key->ctx, key->endpoint);
    const char *path = NULL;
    (void)mw_command_find(&path, arena, &command, NULL);
    uint64_t stamp = path ? mw_file_stamp(path) : 0;
    for (const char *const *word = command.argv; word && *++word;)
        stamp = stamp * 31 + mw_file_stamp(mw_path_resolve(arena, command.directory, *word));
    return mw_format(arena, "%" PRIx64, stamp);
}

void mw_offer_load(mw_offer *offer, const mw_offer_key *key)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_offer) found = {0};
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
    offer->changed_ms = found.changed_ms;
    found.was_outdated = mw_is_true(mw_get(root, "outdated"));
    const mw_node *expiries = mw_json_tree(&arena, mw_raw(mw_get(root, "expiresAt")), 1);
    for (size_t i = 0; i < MW_LIST_KINDS; i++)
        (void)mw_integer(mw_get(expiries, list_keys[i]), &found.expires_ms[i]);
    if (mw_offer_is_stale(&found, MCPW_LIST_TOOLS) ||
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
            mw_buf_add(&found.lists[i], mw_get(root, list_keys[i])->raw);
        failed |= found.lists[i].failed;
    }
    if (failed || arena.failed)
        return;
    *offer = found;
    found = (mw_offer){0};
}

/* In the decoded strings, since JSON may have escaped it. */
static bool holds_secret(mw_arena *arena, const mw_node *node, const mw_secrets *secrets)
{
    mw_str text = mw_string_bytes(node);
    bool holds = !mw_str_equal(mw_redact_known(arena, secrets, text), text);
    mw_each_child(child, node)
        holds = holds || holds_secret(arena, child, secrets);
    return holds;
}

void mw_offer_remove(const mw_offer_key *key)
{
    mw_auto(mw_arena) arena = {0};
    const char *path = path_of(&arena, key);
    if (path)
        (void)mw_file_remove(path, NULL);
}

bool mw_offer_save(const mw_offer *offer, const mw_offer_key *key, const mw_secrets *secrets)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) text = {0};
    const char *path = path_of(&arena, key);
    if (!path)
        return false;
    mw_buf_printf(&text,
                  "{\"version\":%d,\"stamp\":\"%s\",\"changedAt\":%" PRId64
                  ",\"modern\":%s,\"roots\":\"%s\",",
                  VERSION, stamp_of(&arena, key), offer->changed_ms,
                  offer->is_modern ? "true" : "false", offer->roots.hex);
    mw_buf_printf(&text, "\"outdated\":%s,\"expiresAt\":{", offer->was_outdated ? "true" : "false");
    for (size_t i = 0; i < MW_LIST_KINDS; i++)
        mw_buf_printf(&text, "\"%s\":%" PRId64 ",", list_keys[i], offer->expires_ms[i]);
    mw_write_end(&text, '}');
    mw_buf_putc(&text, ',');
    mw_write_member(&text, "info", mw_buf_str(&offer->info));
    mw_write_member(&text, "capabilities", mw_buf_str(&offer->capabilities));
    mw_write_text_member(&text, "instructions", mw_buf_str(&offer->instructions));
    for (size_t i = 0; i < MW_LIST_KINDS; i++)
        if (offer->lists[i].len > 0)
            mw_write_member(&text, list_keys[i], mw_buf_str(&offer->lists[i]));
    mw_write_end(&text, '}');
    const mw_node *root =
        secrets->values.count > 0 ? mw_json_tree(&arena, mw_buf_str(&text), 0) : NULL;
    bool is_kept = !may_push(&arena, offer) && !mw_offer_is_stale(offer, MCPW_LIST_TOOLS) &&
                   !holds_secret(&arena, root, secrets) && !text.failed && !arena.failed;
    if (!is_kept)
        (void)mw_file_remove(path, NULL);
    else
        (void)mw_file_write(path, mw_buf_str(&text), MW_FILE_PRIVATE, NULL);
    mw_cache_prune(key->ctx, MW_CACHE_LISTS, text.len);
    return is_kept && !mw_offer_is_volatile(offer);
}
