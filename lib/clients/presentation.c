/* Works out the names that a client gives to tools, and whether it defers their definitions. */
#include "clients/presentation.h"

#include "clients/ai_client.h"
#include "clients/config/config.h"
#include "core/base/digest.h"
#include "core/base/unicode.h"

#include <sha1.h>

enum {
    /* A longer label leaves no room for the rest of a tool's name. */
    LONGEST_LABEL = 54,
    LONGEST_HASHED_START = 23,
    LABEL_HASH_DIGITS = 8,
    NAME_HASH_DIGITS = 8,
};

const mw_presentation *mw_presentation_of(const char *client)
{
    return &mw_ai_client_of(client)->model_view;
}

static const char *joined_name(mw_arena *arena, const mw_presentation *rule, const char *server,
                               const char *tool)
{
    if (!rule->separator)
        return tool;
    mw_auto(mw_buf) name = {0};
    mw_buf_puts(&name, rule->prefix);
    mw_str part =
        mw_utf8_prefix(mw_cstr(server), rule->server_length ? rule->server_length : SIZE_MAX);
    for (size_t i = 0; i < part.len; i++)
        mw_buf_putc(&name, (char)(rule->server_length ? mw_to_lower(part.ptr[i]) : part.ptr[i]));
    mw_buf_printf(&name, "%s%s", rule->separator, tool);
    return mw_buf_keep(arena, &name).ptr;
}

mw_str mw_cleaned_name(mw_arena *arena, const mw_presentation *presentation, mw_str name)
{
    if (!presentation->symbols)
        return name;
    mw_auto(mw_buf) clean = {0};
    while (name.len > 0) {
        char c = name.ptr[0];
        mw_utf8_next(&name);
        if (mw_is_alnum(c) || mw_is_one_of(c, presentation->symbols))
            mw_buf_putc(&clean, c);
        else if (presentation->replacement || c == ' ')
            mw_buf_putc(&clean,
                        (char)(presentation->replacement ? presentation->replacement : '_'));
    }
    return mw_buf_keep(arena, &clean);
}

const char *mw_presented_name(mw_arena *arena, const mw_presentation *presentation,
                              const char *server, const char *reported, const char *tool)
{
    const char *label = presentation->server_length && reported ? reported : server;
    mw_str raw = mw_cstr(joined_name(arena, presentation, label, tool));
    mw_str name = mw_cleaned_name(arena, presentation, raw);
    int limit = (int)presentation->name_limit;
    bool too_long = limit > 0 && name.len > (size_t)limit;
    if (presentation->overflow == MW_OVERFLOW_HASHED && (too_long || !mw_str_equal(name, raw))) {
        char hash[SHA1_DIGEST_STRING_LENGTH];
        SHA1Data((const uint8_t *)raw.ptr, raw.len, hash);
        return mw_format(arena, "%.*s_%.*s", limit - 1 - NAME_HASH_DIGITS, name.ptr,
                         NAME_HASH_DIGITS, hash);
    }
    if (too_long && presentation->overflow == MW_OVERFLOW_ELIDED) {
        int half = (limit - (int)strlen("...")) / 2;
        return mw_format(arena, "%.*s...%s", half, name.ptr, name.ptr + name.len - half);
    }
    if (too_long && presentation->overflow == MW_OVERFLOW_CUT)
        return mw_str_dup(arena, mw_utf8_prefix(name, (size_t)limit)).ptr;
    return name.ptr;
}

bool mw_is_added_argument(const char *name)
{
    mw_each_ai_client(client)
        if (client->model_view.added_argument && mw_equal(client->model_view.added_argument, name))
            return true;
    return false;
}

static const char *plain_label(mw_arena *arena, const char *server)
{
    char *label = (char *)mw_strdup(arena, server);
    for (char *c = label; *c; c++)
        if (!mw_is_alnum(*c) && *c != '-')
            *c = '_';
    return label;
}

static bool has_latin_letter(const char *text)
{
    while (*text && (!mw_is_alnum(*text) || mw_is_digit(*text)))
        text++;
    return *text != '\0';
}

const char *mw_hashed_server_label(mw_arena *arena, const char *server)
{
    const char *start = has_latin_letter(server) ? plain_label(arena, server) : "server";
    mw_digest hash = mw_sha256(mw_cstr(server));
    return mw_format(arena, "%.*s-%.*s", LONGEST_HASHED_START, start, LABEL_HASH_DIGITS, hash.hex);
}

const char *mw_server_label(mw_arena *arena, const char *server)
{
    const char *label = plain_label(arena, server);
    bool is_readable = has_latin_letter(label) || mw_equal(label, server);
    return is_readable && strlen(label) <= LONGEST_LABEL ? label
                                                         : mw_hashed_server_label(arena, server);
}

bool mw_entry_is_deferred(const mcpw_context *ctx, const mw_entry *entry, mw_client_load load)
{
    const mw_presentation *presentation = mw_presentation_of(entry->base.client);
    return presentation->deferral != MW_DEFER_NEVER && load.tools >= presentation->defers_from &&
           (!presentation->defers || presentation->defers(ctx, entry, load));
}
