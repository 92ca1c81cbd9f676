/* Finds what keeps an entry from being wrapped safely, or limits what the proxy may do for it. */
#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "clients/launch/package.h"
#include "commands/slim/remote.h"
#include "commands/slim/splice.h"
#include "core/base/unicode.h"
#include "core/doc/toml.h"
#include "core/os/file.h"
#include "core/os/path.h"

typedef struct entry_check {
    mcpw_slim *slim;
    const mw_slim_row *row;
    const mw_entry *entry;
    mw_arena scratch;
} entry_check;

static const char *about_file(entry_check *self, const char *path, const char *problem)
{
    return mw_format(&self->slim->arena, "%s %s", mw_slim_short_path(self->slim, path), problem);
}

static const char *kind_of_entry(entry_check *self)
{
    const mw_entry *entry = self->entry;
    if (entry->base.plugin)
        return mw_format(&self->slim->arena,
                         "it comes from the plugin %s, whose files belong to its installer",
                         entry->base.plugin);
    /* People write `npx mcpw serve` and `cmd /c mcpw serve` by hand. */
    mw_package package = mw_entry_bundle(&self->scratch, entry).main;
    if (mw_entry_wrapping(entry).wrapped || package.invocation.proxy.wrapped ||
        mw_equal(package.name, "mcpw"))
        return "it already runs `mcpw serve`";
    if ((self->slim->ctx->platform == MCPW_PLATFORM_WINDOWS) != MW_WINDOWS_PATHS)
        return "it is for another system, where this program does not run";
    for (const char *const *key = MW_WORDS("sandboxEnabled", "remote"); *key; key++)
        if (mw_is_true(mw_entry_get(entry, *key).node))
            return "it runs in a sandbox or on another machine, where the proxy's files are not";
    const char *machine_key = entry->dialect->client->permissions.machine_key;
    const char *machine = machine_key ? mw_string(mw_entry_get(entry, machine_key).node) : NULL;
    if (machine && !mw_equal(machine, "local"))
        return "it runs on another machine, where the proxy's files are not";
    if (entry->base.remote)
        return mw_remote_obstacle(self->slim, entry);
    const mw_setting *args = &entry->roles[MW_ROLE_ARGS];
    if (args->node && args->file != self->row->layer->file)
        return "its command and its arguments come from different files";
    return mw_splice_is_possible(self->row->layer) ? NULL
                                                   : "its arguments are not beside its command";
}

static const char *state_of_file(entry_check *self)
{
    const mw_config_file *file = self->row->layer->file;
    const char *path = file->source.path;
    if (file->scope == MCPW_SCOPE_SYSTEM)
        return about_file(self, path, "belongs to an administrator");
    if (mw_file_kind_of(path) != MW_FILE_REGULAR)
        return about_file(self, path, "is no regular file");
    if (!mw_file_is_writable(path))
        return about_file(self, path, "is read-only");
    if (!self->slim->options.tracked && mw_git_tracks(self->slim, path))
        return about_file(self, path,
                          "is tracked by git, and would get paths of this machine; --tracked "
                          "wraps it anyway");
    if (!self->slim->options.tracked && mw_file_has_hard_links(path))
        return about_file(self, path,
                          "has a hard link, which git may track or another client read; --tracked "
                          "wraps it anyway");
    return NULL;
}

/* What a shell acts on in a word without quotes. That of Windows is cmd or PowerShell. */
#define SHELL_SYMBOLS " \t\n\"'`$&|;<>()*?[]{}#!"
#define SYMBOLS_OF_SYSTEM (MW_WINDOWS_PATHS ? SHELL_SYMBOLS "%^," : SHELL_SYMBOLS "\\")

/* Given a program in quotes and more quotes after it, cmd drops the first quote and the last. */
static bool troubles_cmd(const char *word, bool is_program)
{
    return strpbrk(word, is_program ? " \t\"%^&|<>(),;=" : "\"%^&|<>");
}

static const char *our_words(entry_check *self)
{
    const mw_dialect *dialect = self->entry->dialect;
    mw_strings words = mw_serve_words(&self->scratch, self->slim->wrapper, self->row->base.name,
                                      self->row->base.policy);
    for (const char *const *word = mw_strv(&words); *word; word++) {
        const char *verb = NULL;
        if (mw_utf8_find_invalid(mw_cstr(*word)))
            verb = "garble";
        /* Every form of variable counts, since several clients may read one file. */
        else if (dialect->forms && mw_has_reference(mw_cstr(*word), MW_FORM_ANY))
            verb = "expand";
        else if (dialect->through_shell && strpbrk(*word, SYMBOLS_OF_SYSTEM))
            verb = "let a shell read";
        else if (MW_WINDOWS_PATHS && dialect->batch == MW_BATCH_ALWAYS &&
                 troubles_cmd(*word, word == words.items))
            verb = "let cmd read";
        else if (dialect->command == MW_COMMAND_LINE && word == words.items &&
                 strpbrk(*word, " \t"))
            verb = "split";
        if (verb)
            return mw_format(
                &self->slim->arena, "%s would %s \"%s\"%s", dialect->client->title, verb, *word,
                mw_path_is_absolute(*word) ? "; XDG_DATA_HOME and XDG_CONFIG_HOME move our files"
                                           : "");
    }
    return NULL;
}

static const char *lists_by_command(entry_check *self)
{
    const char *file = mw_command_list_for(&self->scratch, self->slim->ctx, self->entry);
    return file ? about_file(self, file,
                             self->entry->base.remote
                                 ? "allows or denies servers by their URL or command"
                                 : "allows or denies servers by their command")
                : NULL;
}

/* In another project or profile, the client would join our command and other arguments. */
static const char *other_layers(entry_check *self)
{
    const mw_config_file *own = self->row->layer->file;
    mw_arena *scratch = &self->scratch;
    const mw_dialect *dialect = self->entry->dialect;
    if (!dialect->other_layers || own->project)
        return NULL;
    mw_strings files = dialect->other_layers(scratch, self->slim->ctx, own);
    mw_each(file, &files) {
        mw_doc doc = {0};
        if (mw_equal(mw_path_real(scratch, *file), mw_path_real(scratch, own->source.path)) ||
            mw_toml_read(&doc, scratch, mw_slim_text_of(&self->scratch, self->slim->ctx, *file)) !=
                MCPW_OK)
            continue;
        const mw_node *layer = mw_get(mw_get(doc.root, dialect->roots[0]), self->entry->base.name);
        if (self->entry->base.remote && layer && layer->count > !!mw_get(layer, "enabled"))
            return about_file(self, *file, "has settings of its own for it");
        if (!mw_get(layer, "command") != !mw_get(layer, "args"))
            return about_file(self, *file, "replaces a part of its command line");
    }
    return NULL;
}

/* A client that is started from a shell in the project passes that folder on in PWD. */
static bool passes_on_its_folder(const mw_dialect *dialect)
{
    return (dialect->inherit == MW_INHERIT_ALL || dialect->inherit == MW_INHERIT_PUBLIC) &&
           !dialect->desktop && dialect->start == MW_START_LAUNCH;
}

static bool shows(entry_check *self, const char *tool)
{
    return mw_client_shows(&self->scratch, self->slim->ctx, self->entry, tool);
}

static void set_limits(entry_check *self, mw_slim_row *owner)
{
    const mw_entry *entry = self->entry;
    mcpw_endpoint launch = entry->base.remote ? mw_remote_launch(self->slim, entry) : entry->launch;
    mw_process_view proxy = mw_launch_view(self->slim->ctx, &launch);
    const char *lost = mw_permissions_lost_variable(&self->scratch, entry->dialect, proxy);
    if (lost)
        owner->why_only_full = mw_format(&self->slim->arena,
                                         "your %s does not reach the proxy, which would miss "
                                         "%s's rules; pass it on in the entry's \"%s\"",
                                         lost, entry->dialect->client->title,
                                         entry->dialect->keys[MW_ROLE_ENV_NAMES]
                                             ? *entry->dialect->keys[MW_ROLE_ENV_NAMES]
                                             : "env");
    if (!shows(self, MW_TOOL_SEARCH) || !shows(self, MW_TOOL_CALL))
        owner->why_only_full = "its client's list of allowed tools would hide the proxy's own";
    const char *home = MW_WINDOWS_PATHS ? "USERPROFILE" : "HOME";
    if (mw_strv_has_nocase(entry->base.env_keys, mw_cstr(home)))
        owner->why_only_full = mw_format(
            &self->slim->arena, "with its own %s the proxy would miss your permission rules", home);
    if (entry->roles[MW_ROLE_CWD].node && !passes_on_its_folder(entry->dialect))
        owner->why_only_full = "in its own cwd the proxy would miss a project's permission rules";
}

const char *mw_slim_obstacle(mcpw_slim *slim, const mw_slim_row *row)
{
    static const char *(*const checks[])(entry_check *) = {
        kind_of_entry, state_of_file, our_words, lists_by_command, other_layers,
    };
    entry_check self = {
        .slim = slim, .row = row, .entry = row->entry, .scratch = MW_CHILD_OF(&slim->arena)};
    const char *found = NULL;
    for (size_t i = 0; !found && !row->wrapper_words && i < MW_COUNT(checks); i++)
        found = checks[i](&self);
    if (mw_slim_repoints(slim, row)) {
        found = state_of_file(&self);
        found = found ? found : our_words(&self);
    }
    set_limits(&self, row->owner);
    mw_arena_cleanup(&self.scratch);
    return found;
}
