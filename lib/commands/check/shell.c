/* Checks for the habits of a shell where no shell reads them. */
#include "commands/check/internal.h"

#define USE_A_SHELL "give the whole line to `sh -c`, as one argument"

static bool is_operator(const mw_entry_value *word)
{
    const char *text = word->setting.text;
    /* After a flag, a short operator may be its value, as in --separator "|". */
    if (word->name.len == 0 && mw_strv_has(MW_WORDS("||", "|", ">", ">>", "<", "&", "\\"), text))
        return true;
    return mw_strv_matches(MW_WORDS("&&", "2>", "2>&1", "2>/*", "2>>*", ">/*", "&>*", "2>nul"),
                           text);
}

static bool has_substitution(mw_str text)
{
    const char *open = mw_find(text, MW_STR("$("));
    bool starts_value = open && (open == text.ptr || mw_is_one_of(open[-1], "=: "));
    return (starts_value && mw_is_alpha(open[strlen("$(")])) || mw_starts_with(text, "`pwd`");
}

/* A terminal writes such a path when a file is dragged into it. */
static bool has_escaped_path(const mw_entry_value *value)
{
    mw_str text = value->setting.written;
    mw_str before = mw_until(text, "\\");
    bool is_path = mw_find(before, MW_STR("/")) || value->use != MW_USE_OTHER;
    return is_path && before.len + 1 < text.len && mw_is_one_of(text.ptr[before.len + 1], " ~&'");
}

void mw_check_shell_habits(mw_checker *self, mw_entry_value *value)
{
    bool is_read = value->for_shell || value->role == MW_ROLE_URL;
    mw_issue issue = mw_value_issue(MW_RULE_SHELL_SYNTAX, value, "write the value itself");
    if (!is_read && has_substitution(value->setting.written)) {
        mw_check_report(self, false, issue,
                        "no shell reads this value, so the command in it is passed on as text");
    } else if (!is_read && !self->dialect->through_shell && has_escaped_path(value) &&
               !(value->role == MW_ROLE_COMMAND && self->dialect->command == MW_COMMAND_LINE)) {
        issue.hint = "remove the backslash; a space needs no escape here";
        mw_check_report(self, false, issue,
                        "no shell removes this backslash, so it becomes part of the path");
    }
}

/* Whether a shell drops the later arguments, as in ["-c", "npx", "server"]. */
static bool strands_arguments(const mw_checker *self, size_t index)
{
    mw_entry_value *const *words = self->argv.items;
    if (!words[index]->for_shell || index + 1 == self->argv.count ||
        strpbrk(words[index]->setting.text, "$ '\""))
        return false;
    /* Behind wsl or ssh, every word is for a shell, so only -c shows which is the script. */
    return !words[index + 1]->for_shell ||
           (index >= 2 && mw_glob_match("-*c", words[index - 1]->setting.text) &&
            mw_launcher_of(mw_cstr(words[index - 2]->setting.text))->kind == MW_LAUNCHER_SHELL);
}

/* Without -c, a shell takes a command line for the name of a file. */
static void check_missing_flag(mw_checker *self)
{
    mw_str line = mw_cstr(mw_run_word(self, 1));
    mw_str first = mw_until(line, " ./");
    bool is_command = mw_starts_with(mw_str_skip(line, first.len), " ") &&
                      (mw_launcher_of(first)->kind != MW_LAUNCHER_NONE ||
                       mw_is_listed(first, "cd source export"));
    if (self->run.launcher->kind == MW_LAUNCHER_SHELL && is_command)
        mw_check_report(
            self, true,
            mw_value_issue(MW_RULE_SHELL_SYNTAX, self->run.words[1], "put -c before it"),
            "without -c, %s takes this line for the name of a file", self->run.program);
}

void mw_check_shell_syntax(mw_checker *self)
{
    check_missing_flag(self);
    for (size_t i = 1; i < self->argv.count; i++) {
        const mw_entry_value *word = self->argv.items[i];
        mw_issue issue = mw_value_issue(MW_RULE_SHELL_SYNTAX, word, USE_A_SHELL);
        if (strands_arguments(self, i))
            mw_check_report(self, true, issue,
                            "the shell runs only this word, without the arguments after it");
        else if (!word->for_shell && is_operator(word))
            mw_check_report(self, false, issue,
                            "no shell reads the arguments, so %.*s is passed on as text",
                            MW_STR_ARG(mw_until(mw_cstr(word->setting.text), "/")));
    }
}
