/* Writing and loading configs on a scratch machine. */
#pragma once

#include "clients/config/config.h"
#include "support/scratch.h"

/* Write a file in which ' stands for ", so that JSON needs no backslashes. */
static inline const char *put(scratch *box, const char *path, const char *text)
{
    mw_auto(mw_buf) quoted = {0};
    for (; *text; text++)
        mw_buf_putc(&quoted, (char)(*text == '\'' ? '"' : *text));
    return scratch_write(box, path, mw_buf_str(&quoted).ptr);
}

static inline mcpw_config *load_with(scratch *box, mcpw_config_options options)
{
    mcpw_config *config = NULL;
    options.size = sizeof options;
    assert_ok(mcpw_config_load(&config, box->ctx, &options, NULL));
    return config;
}

static inline mcpw_config *discover(scratch *box)
{
    return load_with(box, (mcpw_config_options){0});
}

static inline mcpw_config *discover_trusting(scratch *box)
{
    return load_with(box, (mcpw_config_options){.trust_project = true});
}

/* Write a file and load it by name. */
static inline mcpw_config *named(scratch *box, const char *path, const char *text)
{
    return load_with(box, (mcpw_config_options){.files = MW_WORDS(put(box, path, text))});
}

static inline const mcpw_entry *entry_at(const mcpw_config *config, size_t index)
{
    const mcpw_entry *entry = mcpw_config_entry_at(config, index);
    assert_non_null(entry);
    return entry;
}

static inline const mcpw_endpoint *endpoint_at(const mcpw_config *config, size_t index)
{
    const mcpw_entry *entry = entry_at(config, index);
    if (!entry->endpoint)
        fail_msg("%s is not ready: %s", entry->name, entry->reason);
    return entry->endpoint;
}

/* Such as "cursor/user/a:ready cursor/project/b:untrusted". */
static inline const char *rows(scratch *box, const mcpw_config *config)
{
    static const char *const scopes[] = {"user", "project", "local", "system", "direct"};
    static const char *const states[] = {"ready", "disabled", "shadowed", "untrusted", "invalid"};
    mw_auto(mw_buf) text = {0};
    for (size_t i = 0; i < mcpw_config_entry_count(config); i++) {
        const mcpw_entry *entry = entry_at(config, i);
        assert_int_equal(entry->endpoint != NULL, entry->state == MCPW_ENTRY_READY);
        assert_int_equal(entry->reason == NULL, entry->state == MCPW_ENTRY_READY);
        mw_buf_printf(&text, "%s%s/%s/%s:%s", i ? " " : "", entry->client, scopes[entry->scope],
                      entry->name, states[entry->state]);
    }
    return mw_buf_keep(&box->arena, &text).ptr;
}

/* The rules of all findings, with ? after each that is no error. */
static inline const char *rules(scratch *box, const mcpw_config *config)
{
    mw_auto(mw_buf) text = {0};
    for (size_t i = 0; i < mcpw_config_finding_count(config); i++) {
        const mcpw_finding *finding = mcpw_config_finding_at(config, i);
        mw_buf_printf(&text, "%s%s%s", i ? " " : "", finding->rule,
                      finding->severity == MCPW_SEVERITY_ERROR ? "" : "?");
    }
    return mw_buf_keep(&box->arena, &text).ptr;
}

static inline const char *joined(scratch *box, const char *const *words)
{
    mw_auto(mw_buf) text = {0};
    for (size_t i = 0; words[i]; i++)
        mw_buf_printf(&text, "%s%s", i ? "|" : "", words[i]);
    return mw_buf_keep(&box->arena, &text).ptr;
}

/* A variable of the child, or "(unset)". */
static inline const char *child_variable(const mcpw_endpoint *endpoint, const char *name)
{
    const char *value = mw_env_lookup(endpoint->environment, mw_cstr(name));
    return value ? value : "(unset)";
}

static inline void work_in(scratch *box, const char *folder)
{
    put(box, mw_format(&box->arena, "%s/.keep", folder), "");
    box->options.directory = scratch_path(box, folder);
    scratch_renew(box);
}

#define SERVER(name, members) "{'mcpServers': {'" name "': {" members "}}}"
#define CAT(name) SERVER(name, "'command': 'cat'")
#define assert_rows(config, expected) assert_string_equal(rows(box, config), expected)
#define assert_rules(config, expected) assert_string_equal(rules(box, config), expected)
