/* Checks the commands that start a server in a container. */
#include "commands/check/internal.h"
#include "core/os/file.h"
#include "core/os/path.h"

/* The options of `docker run` or `docker exec`, which end at the image or container. */
typedef struct container {
    const mw_entry_value *verb;
    const mw_entry_value *interactive;
    const mw_entry_value *tty;
    const mw_entry_value *detached;
    size_t image; /* its index in `run`, which is the count of words if there is none */
    bool has_env_file;
    bool passes_more; /* It passes variables that we cannot see. */
    mw_entry_values variables;
    mw_entry_values env_files;
    mw_entry_values mounts;
} container;

/* Every other long option takes a value. */
static const char switches[] = "--rm --init --privileged --read-only --interactive --tty --detach "
                               "--publish-all --quiet --sig-proxy --rmi --no-healthcheck --replace "
                               "--oom-kill-disable --use-api-socket --env-host";

/* Returns whether the next word is the option's value. */
static bool read_option(container *box, const mw_entry_value *value)
{
    const char *word = value->setting.text;
    mw_str name = mw_until(mw_cstr(word), "= ");
    bool is_long = word[1] == '-';
    bool off = mw_ends_with(mw_cstr(word), "=false");
    mw_str letters = {word + 1, is_long ? 0 : strspn(word + 1, "itdqP")};
    if (!off && (mw_str_is(name, "--interactive") || mw_find(letters, MW_STR("i"))))
        box->interactive = value;
    if (!off && (mw_str_is(name, "--tty") || mw_find(letters, MW_STR("t"))))
        box->tty = value;
    if (!off && (mw_str_is(name, "--detach") || mw_find(letters, MW_STR("d"))))
        box->detached = value;
    box->has_env_file |= mw_str_is(name, "--env-file");
    box->passes_more |= mw_starts_with(name, "--env-") ||
                        (mw_str_is(name, "--env") && word[name.len]) ||
                        (mw_starts_with(name, "-e") && word[2]);
    if (is_long)
        return !word[name.len] && !mw_is_listed(name, switches);
    return strlen(word) == letters.len + 2;
}

static container read_container(mw_checker *self)
{
    container box = {0};
    size_t at = 1;
    while (*mw_run_word(self, at) == '-')
        at += strchr(mw_run_word(self, at), '=') ? 1 : 2;
    at += mw_equal(mw_run_word(self, at), "container");
    if (!mw_strv_has(MW_WORDS("run", "exec"), mw_run_word(self, at)))
        return box;
    box.verb = self->run.words[at];
    for (at++; *mw_run_word(self, at) == '-'; at++) {
        const char *option = mw_run_word(self, at);
        mw_entry_values *values = mw_strv_has(MW_WORDS("-e", "--env"), option) ? &box.variables
                                  : mw_equal(option, "--env-file")             ? &box.env_files
                                  : mw_equal(option, "--mount")                ? &box.mounts
                                                                               : NULL;
        at += read_option(&box, self->run.words[at]);
        if (values && at < self->run.count)
            mw_push(self->arena, values, self->run.words[at]);
    }
    box.image = MW_MIN(at, self->run.count);
    return box;
}

static void check_streams(mw_checker *self, const container *box)
{
    const char *verb = box->verb->setting.text;
    const mw_node *node = box->verb->setting.node;
    if (box->detached) {
        mw_check_report(self, true,
                        mw_value_issue(MW_RULE_DOCKER_STDIN, box->detached,
                                       "run it in the foreground, with -i"),
                        "a detached container has no stdin or stdout to speak MCP on");
    } else if (!box->interactive) {
        mw_issue issue =
            mw_value_issue(MW_RULE_DOCKER_STDIN, box->verb,
                           mw_format(self->arena, "add -i after %s, before the image", verb));
        if (mw_str_is(node->text, verb))
            issue.repair = (mw_edit){{node->raw.ptr + node->raw.len, 0}, ", \"-i\""};
        mw_check_report(self, true, issue, "%s %s without -i closes the server's stdin",
                        self->run.program, verb);
    }
    if (!box->tty)
        return;
    mw_issue issue = mw_value_issue(MW_RULE_DOCKER_TTY, box->tty, "use -i without -t");
    if (mw_strv_has(MW_WORDS("-it", "-ti"), box->tty->setting.text))
        issue.repair = mw_value_replace(self, box->tty, box->tty->setting.written, "-i");
    mw_check_report(self, mw_equal(self->run.program, "docker"), issue,
                    "-t asks for a terminal (TTY), but a client connects through pipes");
}

static void check_passed(mw_checker *self, const mw_entry_value *variable)
{
    const mw_entry *entry = self->entry;
    mw_str name = mw_cstr(variable->setting.text);
    /* An env file that we have not read may set the variable. */
    if (!mw_is_variable_name(name) || mw_env_lookup(entry->launch.environment, name) ||
        entry->includes.count > 0 || mw_settings_env_of(entry, name))
        return;
    bool withheld = mw_env_lookup(self->ctx->environment, name) != NULL;
    bool known = !withheld || mw_dialect_verified(self->dialect, MW_FACT_ENVIRONMENT);
    /* Only temporary credentials have a session token, but sample configs always pass it. */
    bool is_optional = mw_ends_with(name, "_SESSION_TOKEN");
    mw_check_report(
        self, known && mw_name_is_secret(name) && !is_optional,
        mw_value_issue(MW_RULE_DOCKER_UNSET_VARIABLE, variable,
                       "give it a value in the entry's environment"),
        "-e passes on the variable %s, which %s", name.ptr,
        withheld ? mw_format(self->arena, "%s hand to servers", mw_check_does_not(self, known))
                 : "is not set");
}

static void check_variables(mw_checker *self, const container *box)
{
    mw_map passed = {0};
    /* A wrapper other than ours may set any variable. */
    bool sees_all = !box->has_env_file &&
                    self->run.words == self->argv.items + mw_entry_wrapping(self->entry).original;
    mw_each(variable, &box->variables) {
        if (sees_all)
            check_passed(self, *variable);
        mw_map_put(self->arena, &passed, mw_until(mw_cstr((*variable)->setting.text), "="),
                   *variable);
    }
    /* A shell may use the variables for something else. */
    if (box->passes_more || box->verb->for_shell)
        return;
    mw_each(setting, &self->entry->env) {
        mw_str name = setting->node->key;
        bool for_docker = mw_starts_with(name, "DOCKER_") || mw_starts_with(name, "CONTAINER") ||
                          mw_starts_with(name, "XDG_") ||
                          mw_strv_has(MW_WORDS("PATH", "HOME"), name.ptr);
        if (!for_docker && !mw_map_get(&passed, name))
            mw_check_report(
                self, false,
                (mw_issue){.rule = MW_RULE_DOCKER_UNPASSED_VARIABLE,
                           .place = mw_setting_key_place(*setting),
                           .hint = mw_format(self->arena, "add \"-e\", \"%s\" before the image",
                                             name.ptr)},
                "%s is set for %s, but does not reach the container", name.ptr, self->run.program);
    }
}

/* This is only a warning, since the daemon may be on another machine, as it always is on Windows.
 */
static void check_mount(mw_checker *self, const mw_entry_value *mount)
{
    mw_str rest = mw_cstr(mount->setting.text);
    if (mount->explained || !mw_find(rest, MW_STR("type=bind")) ||
        mw_has_reference(rest, MW_FORM_ANY))
        return;
    for (mw_str field; mw_split(&rest, ',', &field);) {
        bool is_source = mw_starts_with(field, "src=/") || mw_starts_with(field, "source=/");
        const char *path =
            mw_str_dup(self->arena, mw_str_skip(field, mw_until(field, "/").len)).ptr;
        if (is_source && !MW_WINDOWS_PATHS && mw_file_kind_of(path) == MW_FILE_MISSING)
            mw_check_report(
                self, false,
                mw_value_issue(MW_RULE_MISSING_PATH, mount, "create it, or correct the path"),
                "the source of this mount does not exist");
    }
}

static void check_files(mw_checker *self, const container *box)
{
    if (!mw_check_sees_files(self))
        return;
    mw_each(mount, &box->mounts)
        check_mount(self, *mount);
    mw_each(file, &box->env_files) {
        (*file)->use = MW_USE_INPUT;
        if (!(*file)->explained)
            mw_check_path(self, *file);
    }
}

void mw_check_docker(mw_checker *self)
{
    if (self->run.launcher->kind != MW_LAUNCHER_CONTAINER)
        return;
    container box = read_container(self);
    if (!box.verb)
        return;
    check_streams(self, &box);
    check_variables(self, &box);
    check_files(self, &box);
    mw_check_option_sides(self, box.image, "image");
    if (box.image == self->run.count)
        mw_check_report(
            self, false,
            mw_value_issue(MW_RULE_NOTHING_TO_RUN, box.verb, "add the image after the options"),
            "%s is given no image", self->run.program);
}
