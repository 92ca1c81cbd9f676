/* Checks what goes wrong on Windows: cmd, batch files, WSL, and the paths of another system. */
#include "clients/config/paths.h"
#include "commands/check/internal.h"
#include "core/os/file.h"
#include "core/shell/shell.h"

static bool runs(const mw_checker *self, const char *program)
{
    return mw_is_program(mw_cstr(self->run.program), program);
}

static bool has_drive(mw_str path)
{
    return path.len >= 3 && mw_is_alpha(path.ptr[0]) && path.ptr[1] == ':' &&
           mw_is_one_of(path.ptr[2], "/\\");
}

void mw_check_cmd_switch(mw_checker *self)
{
    if (!runs(self, "cmd"))
        return;
    for (size_t i = 1; i < self->run.count; i++) {
        mw_str word = mw_cstr(mw_run_word(self, i));
        if (mw_starts_with_nocase(word, "/c") || mw_starts_with_nocase(word, "/k"))
            return;
    }
    const mw_entry_value *first = self->run.words[self->run.count > 1];
    bool is_rewritten = mw_is_listed_nocase(first->setting.written, "C:/ C:\\");
    mw_issue issue = mw_value_issue(MW_RULE_CMD_SWITCH, first,
                                    is_rewritten ? "write /c, which Git Bash took for a drive"
                                                 : "make /c the first argument");
    if (is_rewritten)
        issue.repair = mw_value_replace(self, first, first->setting.written, "/c");
    mw_check_report(self, true, issue, "without /c, cmd waits for commands and runs no server");
}

static bool is_batch_file(mw_str command)
{
    mw_str extension = mw_str_skip(command, command.len - MW_MIN(command.len, strlen(".cmd")));
    return mw_is_listed_nocase(extension, ".cmd .bat") ||
           mw_is_listed_nocase(command, "npx npm pnpm pnpx yarn");
}

/* Clients quote only an argument that has a space, so cmd acts on the operators in any other. */
static void check_cmd_operators(mw_checker *self)
{
    for (size_t i = 1; i < self->argv.count; i++) {
        const mw_entry_value *word = self->argv.items[i];
        mw_str text = word->setting.written;
        size_t plain = mw_until(text, "&|").len;
        if (plain > 0 && plain + 1 < text.len && mw_until(text, " \"^").len == text.len)
            mw_check_report(self, false,
                            mw_value_issue(MW_RULE_BATCH_ARGUMENT, word,
                                           "pass the value in a variable, or start the server "
                                           "without cmd, as with node and its script"),
                            "cmd may end the command at the %c in this argument", text.ptr[plain]);
    }
}

static void check_batch_spaces(mw_checker *self)
{
    for (size_t i = 1; i < self->argv.count; i++) {
        const mw_entry_value *word = self->argv.items[i];
        if (word->explained || !mw_find(word->setting.written, MW_STR(" ")))
            continue;
        const char *hint = mw_str_is(word->name, "--header")
                               ? "write \"Name:${VALUE}\" without a space, and set VALUE in \"env\""
                               : "make the command \"cmd\", with \"/c\" and the program's bare "
                                 "name as its first arguments";
        mw_check_report(self, false, mw_value_issue(MW_RULE_BATCH_ARGUMENT, word, hint),
                        "a space in an argument breaks the quotes with which %s starts %s, if "
                        "that is in a folder such as Program Files",
                        self->dialect->client->title, self->run.program);
        return;
    }
}

void mw_check_batch(mw_checker *self)
{
    if (self->argv.count == 0)
        return;
    const mw_entry_value *command = self->argv.items[0];
    mw_str name = mw_cstr(command->setting.text);
    bool is_batch = self->ctx->platform == MCPW_PLATFORM_WINDOWS && is_batch_file(name);
    bool is_unquoted = is_batch && self->dialect->batch == MW_BATCH_UNQUOTED;
    if (is_unquoted)
        check_batch_spaces(self);
    /* A line in one argument may mean its operators. */
    bool is_one_line = self->run.count > 0 && self->run.words[0]->in_script;
    if (is_unquoted || (mw_is_program(name, "cmd") && !is_one_line))
        check_cmd_operators(self);
    if (is_batch && self->dialect->batch == MW_BATCH_NEEDS_CMD)
        mw_check_report(self, false,
                        mw_value_issue(MW_RULE_NEEDS_CMD, command,
                                       "make the command \"cmd\", with \"/c\" and this program as "
                                       "its first arguments"),
                        "on Windows this is a batch file, which %s start without cmd /c",
                        mw_check_does_not(self, false));
}

/* WSLENV lists names between colons, each with optional flags after a slash. */
static mw_map names_passed_to_wsl(mw_checker *self)
{
    mw_map names = {0};
    mw_str rest = mw_cstr(mw_env_lookup(self->entry->launch.environment, MW_STR("WSLENV")));
    for (mw_str item; mw_split(&rest, ':', &item);)
        mw_map_put(self->arena, &names, mw_until(item, "/"), item.ptr);
    return names;
}

void mw_check_wsl(mw_checker *self)
{
    if (!runs(self, "wsl"))
        return;
    const char *const *for_windows =
        MW_WORDS("wsl*", "path", "systemroot", "windir", "comspec", "userprofile", "*appdata");
    mw_map passed = names_passed_to_wsl(self);
    mw_each(setting, &self->entry->env) {
        mw_str name = setting->node->key;
        if (!mw_map_get(&passed, name) &&
            !mw_strv_matches(for_windows, mw_str_lower(self->arena, name).ptr))
            mw_check_report(self, false,
                            (mw_issue){.rule = MW_RULE_WSL_UNPASSED_VARIABLE,
                                       .place = mw_setting_key_place(*setting),
                                       .hint = "name it in the variable WSLENV, as in \"A:B\""},
                            "%s is set for wsl, but does not reach the server in Linux", name.ptr);
    }
    for (size_t i = 1; i < self->run.count; i++) {
        const mw_entry_value *word = self->run.words[i];
        if (mw_ends_with(word->setting.written, ".exe") && !has_drive(word->setting.written))
            return;
        if (has_drive(word->setting.written) && !mw_str_is(word->name, "--cd"))
            mw_check_report(self, false,
                            mw_value_issue(MW_RULE_FOREIGN_PATH, word, "write C:\\ as /mnt/c/"),
                            "this path is for Windows, but a program in WSL gets it");
    }
}

void mw_check_foreign_path(mw_checker *self, mw_entry_value *value)
{
    mw_str path = value->setting.written;
    /* On the machine itself, the rules that look for the file say more. */
    if (!self->portable || !self->ctx->platform_is_named || value->use == MW_USE_OTHER ||
        value->use == MW_USE_URL)
        return;
    bool is_program = value->use == MW_USE_PROGRAM;
    const char *fault = NULL;
    if (self->ctx->platform == MCPW_PLATFORM_WINDOWS) {
        if (mw_prefix_length(path, MW_WORDS("/usr/", "/bin/", "/opt/", "/home/", "/mnt/")) > 0)
            fault = "this path is for Linux or macOS, and not for Windows";
        else if (is_program && mw_ends_with(path, ".sh"))
            fault = "Windows cannot start a shell script by itself";
    } else if (has_drive(path) || (is_program && mw_is_listed_nocase(path, "cmd wsl"))) {
        fault = "this is for Windows only";
    } else if (mw_find(path, MW_STR("\\")) && !value->for_shell) {
        fault = "a backslash separates folders only on Windows";
    }
    if (fault)
        mw_check_report(self, false,
                        mw_value_issue(MW_RULE_FOREIGN_PATH, value,
                                       "write it as the system that runs the client does"),
                        "%s", fault);
}

void mw_check_other_build(mw_checker *self)
{
    mw_config_file *file = self->file;
    if (!file->site || file->site->read_alone_by || file->server_count == 0)
        return;
    for (const mw_site *site = self->dialect->sites; site && site->paths; site++) {
        const char *other =
            site->read_alone_by ? mw_first_path(self->arena, self->ctx, site->paths, NULL) : NULL;
        if (other && !mw_file_holds(other, file->source.text) &&
            mw_equal(file->source.path,
                     mw_first_path(self->arena, self->ctx, file->site->paths, NULL)))
            mw_check_report(
                self, false,
                (mw_issue){
                    .rule = MW_RULE_TWO_CONFIGS,
                    .place = {&file->source, {0}},
                    .hint = mw_format(self->arena, "for that build, put the servers in %s", other)},
                "%s %s has a config of its own, and ignores this one", self->dialect->client->title,
                site->read_alone_by);
    }
}
