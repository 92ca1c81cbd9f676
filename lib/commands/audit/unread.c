/* Notices a launcher that is hidden in a script, so that its entry is reported as not audited. */
#include "commands/audit/internal.h"
#include "core/shell/shell.h"

/* Splits all arguments at spaces, quotes and operators, so that the words of scripts show too. */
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

/* Whether two words start a command that runs a package. */
static bool launches(mw_str word, const char *next)
{
    const mw_package_command *command = mw_launcher_of(word)->commands;
    for (; command && command->words; command++) {
        mw_str rest = mw_cstr(command->words), program, verb;
        mw_split(&rest, ' ', &program);
        if (command->syntax->ecosystem != MW_ECOSYSTEM_NONE && !command->syntax->runs_own_code &&
            (!mw_split(&rest, ' ', &verb) || mw_str_is(verb, next)))
            return true;
    }
    /* pnpm and yarn take options before `dlx`. */
    return mw_is_program(word, "dlx") ||
           (mw_is_program(word, "node") && strstr(next, "node_modules"));
}

const char *mw_unread_reason(mw_arena *arena, const mw_entry *entry, const mw_bundle *bundle)
{
    if (bundle->is_read || entry->base.remote)
        return bundle->gap;
    mw_strings words = split_words(arena, entry);
    bool is_uv = false;
    for (size_t i = 0; i + 1 < words.count; i++) {
        mw_str word = mw_cstr(words.items[i]);
        is_uv |= mw_is_program(word, "uv");
        if (launches(word, words.items[i + 1]) || (is_uv && mw_starts_with(word, "--with")))
            return "its launcher is inside a script or another program";
    }
    return NULL;
}
