/* Checks how a command line is cut into words, and what its launcher is given. */
#include "commands/check/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* Whether every space separates two words, and none is inside a path or a variable's default. */
static bool splits_plainly(mw_str text)
{
    if (mw_until(text, "\"'`\\&|;<>(\t\n").len < text.len)
        return false;
    bool after_path = false;
    const char *program = text.ptr;
    for (mw_str word; mw_split(&text, ' ', &word);) {
        bool is_path = word.len > 0 && mw_is_one_of(word.ptr[0], "/~.$");
        if ((after_path && !is_path && !mw_starts_with(word, "-")) ||
            !mw_find(word, MW_STR("{")) != !mw_find(word, MW_STR("}")))
            return false;
        after_path = is_path && word.ptr != program;
    }
    return true;
}

/* Makes an edit that keeps the program in `command` and moves the other words into `args`. */
static mw_edit move_to_args(mw_checker *self, const mw_entry_value *value, mw_str program)
{
    mw_str text = value->setting.written;
    const mw_node *command = value->setting.node;
    mw_setting args = self->entry->roles[MW_ROLE_ARGS];
    if (!splits_plainly(text) || mw_find(program, MW_STR("=")))
        return (mw_edit){0};
    if (!command->key.ptr)
        return (mw_edit){command->raw, mw_check_items(self, text)};
    if (self->dialect->command == MW_COMMAND_ARRAY)
        return mw_get(self->entry->node, "args")
                   ? (mw_edit){0}
                   : (mw_edit){command->raw,
                               mw_format(self->arena, "[%s]", mw_check_items(self, text))};
    /* The user may already have repeated these words in `args`. */
    mw_str first_arg = mw_string_bytes(mw_first(args.node));
    if (first_arg.len > 0 && mw_find(mw_str_skip(text, program.len), first_arg))
        return (mw_edit){0};
    const char *first = mw_check_quote(self, program);
    const char *rest = mw_check_items(self, mw_str_skip(text, program.len));
    const char *end = command->raw.ptr + command->raw.len;
    if (!mw_get(self->entry->node, "args") && !args.node && !self->file->toml)
        return (mw_edit){command->raw, mw_format(self->arena, "%s, \"args\": [%s]", first, rest)};
    if (!mw_is(args.node, MW_ARRAY) || args.file != value->setting.file || args.node->raw.ptr < end)
        return (mw_edit){0};
    mw_str between = mw_str_between(end, args.node->raw.ptr + 1);
    return (mw_edit){mw_str_between(command->raw.ptr, args.node->raw.ptr + 1),
                     mw_format(self->arena, "%s%.*s%s%s", first, MW_STR_ARG(between), rest,
                               args.node->count > 0 ? ", " : "")};
}

void mw_check_command_line(mw_checker *self, mw_entry_value *value)
{
    mw_str text = value->setting.written;
    mw_str program = mw_until(text, " ");
    bool is_served = value == self->served.command;
    bool stays_whole =
        is_served || (value->role == MW_ROLE_COMMAND && self->dialect->command != MW_COMMAND_LINE);
    if (!stays_whole || program.len == 0 || program.len >= mw_trim(text).len)
        return;
    const char *folder = self->entry->launch.directory;
    const char *first = mw_str_dup(self->arena, mw_until(mw_cstr(value->setting.text), " ")).ptr;
    /* A path may hold spaces, so look at the disk before calling this a mistake. */
    const char *whole = mw_path_resolve(self->arena, folder, value->setting.text);
    if (mw_path_is_on_share(whole) || mw_file_kind_of(whole) != MW_FILE_MISSING)
        return;
    bool is_clear = !strpbrk(first, "/\\") ||
                    mw_file_kind_of(mw_path_resolve(self->arena, folder, first)) == MW_FILE_REGULAR;
    if (!is_clear && !mw_find(text, MW_STR(" --")))
        return;
    bool known = is_served || mw_check_knows(self, MW_FACT_COMMAND);
    mw_issue issue =
        mw_value_issue(MW_RULE_COMMAND_WITH_ARGUMENTS, value,
                       value->setting.node->key.ptr
                           ? "keep only the program here, and list its arguments in \"args\""
                           : "make each argument an item of its own");
    if (is_clear)
        issue.repair = move_to_args(self, value, program);
    mw_check_report(self, known, issue,
                    "%s split the command at spaces, and no program has this whole name",
                    is_served ? "mcpw serve does not" : mw_check_does_not(self, known));
    value->explained = known || !is_clear || strchr(first, '=');
    value->setting.text = first;
    value->setting.written = program;
}

void mw_check_joined(mw_checker *self, mw_entry_value *value)
{
    mw_str text = mw_trim(value->setting.written);
    mw_str first = mw_until(text, " ");
    if (value->role != MW_ROLE_ARGS || value->for_shell || first.len == text.len)
        return;
    bool is_flag = first.len > 1 && first.ptr[0] == '-' && mw_until(first, "=:").len == first.len &&
                   (mw_is_alpha(first.ptr[1]) || (first.len > 2 && first.ptr[1] == '-'));
    /* The first argument is for the launcher. A later argument may be meant as one string. */
    bool is_launchers = self->run.count > 1 && value == self->run.words[1] &&
                        (mw_runs_launcher(self) || mw_equal(self->run.program, "docker"));
    bool holds_flag = mw_find(text, MW_STR(" --")) || (mw_str_is(first, "run") && is_launchers);
    if (!is_flag && !(holds_flag && (is_launchers || value->use == MW_USE_FILE)))
        return;
    mw_issue issue =
        mw_value_issue(MW_RULE_JOINED_ARGUMENTS, value, "split it into separate items");
    mw_str rest = mw_trim(mw_str_skip(text, first.len));
    /* A server's own argument may be meant as one string: --extra-args "--level debug". */
    if (is_flag && is_launchers && splits_plainly(text) && mw_until(rest, " ").len == rest.len &&
        text.len == value->setting.node->text.len)
        issue.repair = (mw_edit){value->setting.node->raw, mw_check_items(self, text)};
    mw_check_report(self, is_launchers && (!self->dialect->through_shell || self->served.command),
                    issue,
                    "nothing splits this at its spaces, so the program gets it as one argument");
    value->explained = true;
}

static void check_module(mw_checker *self, const mw_entry_value *module)
{
    const char *name = module->setting.text;
    bool is_file = mw_ends_with(mw_cstr(name), ".py") || strpbrk(name, "/\\");
    if (is_file || strchr(name, '-'))
        mw_check_report(self, is_file,
                        mw_value_issue(MW_RULE_MODULE_NAME, module,
                                       is_file ? "remove -m to run a file"
                                               : "a module usually has _ where its package has -"),
                        "-m takes the name of a module, not of a %s", is_file ? "file" : "package");
}

void mw_check_launcher(mw_checker *self)
{
    const mw_inner_command *run = &self->run;
    if (!mw_runs_launcher(self))
        return;
    bool is_bare = run->count == 1 || (run->count == 2 && mw_equal(run->program, "npx") &&
                                       mw_strv_has(MW_WORDS("-y", "--yes"), mw_run_word(self, 1)));
    if (is_bare && !run->words[0]->in_script && !self->entry->malformed)
        mw_check_report(self, false,
                        mw_value_issue(MW_RULE_NOTHING_TO_RUN, run->words[0],
                                       "add the server's script or package as an argument"),
                        "%s is given nothing to run", run->program);
    if (mw_starts_with(mw_cstr(run->program), "py"))
        for (size_t i = 1; i + 1 < run->count && *mw_run_word(self, i) == '-'; i++)
            if (mw_equal(mw_run_word(self, i), "-m"))
                check_module(self, run->words[i + 1]);
}
