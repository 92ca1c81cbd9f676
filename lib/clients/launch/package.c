/* Reads which packages a launcher's command line runs. */
#include "clients/launch/package.h"

#include "core/os/file.h"
#include "core/os/path.h"

typedef struct reader {
    mw_arena *arena;
    const mw_package_syntax *syntax;
    mw_package package;
    mw_settings specs; /* The values of the package flags. */
    mw_settings companions;
    const char *gap;
    size_t unknown_flag;
    size_t at;
} reader;

static void keep_flag(reader *self, const char *flag, const char *value)
{
    const char *name = flag + strspn(flag, "-");
    if (mw_equal(flag, "-i") || mw_equal(flag, "-f"))
        name = *name == 'i' ? "index-url" : "find-links";
    mw_push(self->arena, &self->package.flags, (mw_registry_flag){name, value});
}

/* One flag may list several packages. Commas also separate extras and version clauses. */
static void keep_companions(reader *self, mw_setting list)
{
    mw_setting spec = list;
    const char *start = list.text;
    bool in_extras = false;
    for (const char *at = start;; at++) {
        in_extras = *at == '[' || (in_extras && *at != ']');
        if (*at && (*at != ',' || in_extras || mw_is_one_of(at[1 + strspn(at + 1, " ")], "<>=!~")))
            continue;
        spec.text = mw_str_dup(self->arena, mw_str_between(start, at)).ptr;
        mw_push(self->arena, &self->companions, spec);
        if (!*at)
            return;
        start = at + 1;
    }
}

static void read_flag(reader *self)
{
    const mw_settings *argv = &self->package.invocation.argv;
    mw_setting value = argv->items[self->at++];
    const char *equals = strchr(value.text, '=');
    const char *flag = mw_str_dup(self->arena, (mw_str){value.text, strcspn(value.text, "=")}).ptr;
    bool is_package = mw_strv_matches(self->syntax->package, flag);
    bool is_companion = mw_strv_matches(self->syntax->companion, flag);
    bool is_listing = mw_strv_matches(self->syntax->listing, flag);
    bool is_registry = mw_strv_matches(self->syntax->registry, flag);
    if (mw_strv_matches(self->syntax->registry_switches, flag))
        keep_flag(self, flag, "");
    if (!is_package && !is_companion && !is_listing && !is_registry &&
        !mw_strv_matches(self->syntax->other, flag)) {
        if (self->syntax->switches && !self->unknown_flag &&
            !mw_strv_matches(self->syntax->switches, flag))
            self->unknown_flag = self->at - 1;
        return;
    }
    if (equals)
        value.text = equals + 1;
    else if (self->at < argv->count)
        value = argv->items[self->at++];
    else
        return;
    if (is_package)
        mw_push(self->arena, &self->specs, value);
    else if (is_companion)
        keep_companions(self, value);
    else if (is_listing)
        self->gap = "it takes packages from a file";
    else if (is_registry)
        keep_flag(self, flag, value.text);
}

/* Returns the next word that is neither a flag nor a flag's value, or NULL. */
static const mw_setting *next_operand(reader *self)
{
    const mw_settings *argv = &self->package.invocation.argv;
    while (self->at < argv->count && *argv->items[self->at].text == '-')
        read_flag(self);
    return self->at < argv->count ? &argv->items[self->at++] : NULL;
}

static void read_trailing_flags(reader *self)
{
    const mw_settings *argv = &self->package.invocation.argv;
    for (size_t i = 0; i < self->at; i++)
        if (mw_equal(argv->items[i].text, "--"))
            return;
    while (self->at < argv->count && !mw_equal(argv->items[self->at].text, "--"))
        if (*argv->items[self->at].text == '-')
            read_flag(self);
        else
            self->at++;
}

/* Given a bare name, npx and bunx prefer a command that the project has installed. */
static const char *local_command(mw_arena *arena, const mw_package *package)
{
    if (*package->request || !package->invocation.directory ||
        mw_path_is_on_share(package->invocation.directory) ||
        !mw_strv_has(MW_WORDS("npm", "bun"), package->manager))
        return NULL;
    for (const char *const *below = MW_WORDS(".bin/", ""); *below; below++) {
        const char *path = mw_format(arena, "%s/node_modules/%s%s", package->invocation.directory,
                                     *below, package->name);
        if (mw_file_kind_of(path) != MW_FILE_MISSING)
            return path;
    }
    return NULL;
}

/* Of several packages, pick the one that is named like the command, or else the first. */
static const mw_setting *main_spec(const reader *self, const char *command)
{
    const mw_setting *best = self->specs.items;
    mw_each(spec, &self->specs) {
        mw_package named = {0};
        if (!mw_npm_spec_read(self->arena, &named, spec->text))
            continue;
        if (mw_equal(mw_path_name(named.name), command))
            return spec;
        if (strstr(named.name, command) && !strstr(best->text, command))
            best = spec;
    }
    return best;
}

/* Whether the command line goes on with the subcommands of `row`. */
static bool enter_launcher(reader *self, const mw_package_command *row)
{
    mw_str rest = mw_cstr(row->words), word;
    mw_split(&rest, ' ', &word);
    while (mw_split(&rest, ' ', &word)) {
        const mw_setting *subcommand = next_operand(self);
        if (!subcommand || !mw_str_is(word, subcommand->text))
            return false;
    }
    return true;
}

/* The result has no ecosystem unless `spec` names a package of a registry. */
static mw_package read_spec(reader *self, mw_setting spec)
{
    mw_package package = self->package;
    package.setting = spec;
    package.ecosystem = self->syntax->ecosystem;
    bool is_package = false;
    if (package.ecosystem == MW_ECOSYSTEM_NONE) {
        is_package = mw_installed_read(self->arena, &package, spec.text);
    } else if (package.ecosystem == MW_ECOSYSTEM_PYTHON) {
        is_package = mw_python_spec_read(self->arena, &package, spec.text);
    } else if (mw_npm_spec_read(self->arena, &package, spec.text)) {
        const char *local = local_command(self->arena, &package);
        is_package = !local || mw_installed_read(self->arena, &package, local);
    }
    if (is_package)
        return package;
    /* A variable may name a package, unless it stands in a path or a URL. */
    if (self->syntax->ecosystem != MW_ECOSYSTEM_NONE && strpbrk(spec.text, "$%{") &&
        (*spec.text == '@' || !strpbrk(spec.text, "/\\")))
        self->gap = "a variable names its package";
    return (mw_package){.invocation = package.invocation};
}

static void add_others(reader *self, mw_bundle *bundle, const mw_settings *specs,
                       const mw_setting *chosen)
{
    mw_each(spec, specs) {
        mw_package other = spec == chosen ? (mw_package){0} : read_spec(self, *spec);
        if (other.ecosystem != MW_ECOSYSTEM_NONE)
            mw_push(self->arena, &bundle->others, other);
    }
}

static mw_bundle read_launcher(reader *self, const mw_package_command *row)
{
    mw_bundle bundle = {.main.invocation = self->package.invocation, .is_read = true};
    const mw_setting *chosen = next_operand(self);
    self->package.first_argument = self->at;
    bundle.operand = row->takes_late_flags ? 0 : self->at - (chosen != NULL);
    bundle.unknown_flag = self->unknown_flag;
    if (row->takes_late_flags)
        read_trailing_flags(self);
    if (self->specs.count > 0) {
        self->package.binary = chosen ? chosen->text : "";
        chosen = main_spec(self, self->package.binary);
    }
    if (chosen && !self->syntax->runs_own_code) {
        bundle.main = read_spec(self, *chosen);
        bundle.spec = *chosen;
    }
    add_others(self, &bundle, &self->specs, chosen);
    add_others(self, &bundle, &self->companions, NULL);
    bundle.has_several = self->specs.count > 1 || self->companions.count > 0;
    bundle.gap = self->gap;
    return bundle;
}

mw_bundle mw_entry_bundle(mw_arena *arena, const mw_entry *entry)
{
    mw_invocation invocation = mw_unwrap(arena, entry);
    const mw_launcher *launcher = mw_launcher_of(mw_cstr(invocation.program));
    for (const mw_package_command *row = launcher->commands; row && row->words; row++) {
        reader self = {
            .arena = arena,
            .syntax = row->syntax,
            .package = {.launcher = row->words,
                        .manager = launcher->manager,
                        .invocation = invocation},
            .at = 1,
        };
        if (enter_launcher(&self, row))
            return read_launcher(&self, row);
    }
    mw_package itself = {
        .launcher = "node", .manager = "npm", .invocation = invocation, .first_argument = 1};
    if (invocation.argv.count > 0 && !launcher->commands)
        itself.setting = invocation.argv.items[0];
    if (itself.setting.text && mw_installed_read(arena, &itself, itself.setting.text))
        return (mw_bundle){.main = itself, .is_read = true};
    return (mw_bundle){.main.invocation = invocation};
}
