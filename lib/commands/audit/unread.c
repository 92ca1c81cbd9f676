/* Noticing a launcher that we could not get at, so that its entry does not pass in silence. */
#include "commands/audit/audit.h"

/* Each is one word, or two that follow each other. */
static const char *const launch_words[][2] = {
    {"npx"},         {"bunx"},       {"pnpx"},        {"uvx"},      {"dlx"},
    {"pipx", "run"}, {"uv", "tool"}, {"npm", "exec"}, {"npm", "x"}, {"bun", "x"},
};

/* The words of all arguments, as a shell might find them. */
static mw_strings split_words(mw_arena *arena, const mw_entry *entry)
{
    mw_strings words = {0};
    mw_each(argument, &entry->argv) {
        for (const char *at = argument->text; *at;) {
            size_t len = strcspn(at, " \t\r\n&|;()`\"'");
            if (len > 0)
                mw_push(arena, &words, mw_str_dup(arena, (mw_str){at, len}).ptr);
            at += MW_MAX(len, 1);
        }
    }
    return words;
}

/* In any folder, and with any extension that Windows runs. */
static bool is_program(const char *word, const char *name)
{
    mw_str file = mw_cstr(word);
    for (const char *at = word; *at; at++)
        if (mw_is_one_of(*at, "/\\"))
            file = mw_str_skip(file, (size_t)(at + 1 - file.ptr));
    for (const char *const *end = MW_WORDS("", ".cmd", ".exe", ".bat", ".ps1"); *end; end++)
        if (mw_starts_with_nocase(file, name) &&
            mw_str_equal_nocase(mw_str_skip(file, strlen(name)), mw_cstr(*end)))
            return true;
    return false;
}

static bool launches(const char *word, const char *next)
{
    for (size_t i = 0; i < MW_COUNT(launch_words); i++)
        if (is_program(word, launch_words[i][0]) &&
            (!launch_words[i][1] || mw_equal(launch_words[i][1], next)))
            return true;
    return strstr(next, "node_modules") != NULL && is_program(word, "node");
}

const char *mw_unread_reason(mw_arena *arena, const mw_entry *entry, const mw_bundle *bundle)
{
    if (bundle->is_read || entry->base.remote)
        return bundle->gap;
    mw_strings words = split_words(arena, entry);
    bool is_uv = false;
    for (size_t i = 0; i + 1 < words.count; i++) {
        const char *word = words.items[i];
        is_uv |= is_program(word, "uv");
        if (launches(word, words.items[i + 1]) ||
            (is_uv && mw_starts_with(mw_cstr(word), "--with")))
            return "its launcher is inside a script or another program";
    }
    return NULL;
}
