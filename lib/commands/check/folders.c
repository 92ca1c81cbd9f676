/* Checks the folders that well-known servers need in order to start. */
#include "commands/check/internal.h"
#include "core/os/file.h"

/* Returns the index in `run` of the first argument of the given server, or 0 for another one. */
static size_t arguments_of(const mw_checker *self, const char *package, const char *program)
{
    if (mw_equal(self->bundle.main.name, package))
        return self->bundle.main.first_argument;
    return mw_equal(self->run.program, program) ? 1 : 0;
}

size_t mw_check_served_folders(const mw_checker *self)
{
    return arguments_of(self, "@modelcontextprotocol/server-filesystem", "mcp-server-filesystem");
}

static bool is_missing(const mw_checker *self, const mw_entry_value *value)
{
    bool is_plain = !value->explained && *value->setting.text != '-' &&
                    !(value->for_shell && strpbrk(value->setting.text, "$%*"));
    const char *path = is_plain ? mw_check_resolve(self, value) : NULL;
    return path && mw_file_kind_of(path) == MW_FILE_MISSING;
}

static void report_missing(mw_checker *self, const mw_entry_value *value, bool certain)
{
    mw_check_report(
        self, certain && !mw_check_varies_by_project(self, value),
        mw_value_issue(MW_RULE_MISSING_PATH, value, "create the folder, or correct the path"),
        "the folder %.*s does not exist", MW_STR_ARG(value->setting.written));
}

/* Old releases stop at any missing folder, and new ones only if none is left. */
static void check_filesystem(mw_checker *self)
{
    size_t first = mw_check_served_folders(self);
    bool none_left = true;
    for (size_t i = first; first > 0 && i < self->run.count; i++)
        none_left &= is_missing(self, self->run.words[i]);
    for (size_t i = first; first > 0 && i < self->run.count; i++)
        if (is_missing(self, self->run.words[i]))
            report_missing(self, self->run.words[i], none_left);
}

static void check_git(mw_checker *self)
{
    size_t first = arguments_of(self, "mcp-server-git", "mcp-server-git");
    for (size_t i = first; first > 0 && i + 1 < self->run.count; i++)
        if (mw_strv_has(MW_WORDS("--repository", "-r"), mw_run_word(self, i)) &&
            is_missing(self, self->run.words[i + 1]))
            report_missing(self, self->run.words[i + 1], true);
}

void mw_check_folders(mw_checker *self)
{
    if (self->portable || !mw_check_sees_files(self))
        return;
    check_filesystem(self);
    check_git(self);
}
