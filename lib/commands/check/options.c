/* Checks that each option stands on the side of the package, image or script that reads it. */
#include "commands/check/internal.h"

/* Options that only a launcher is likely to mean. Servers share short ones such as -v. */
static const struct {
    const char *const *programs;
    const char *option;        /* a glob for the part before any = */
    const char *const *values; /* globs, of which its value must match one; NULL for any */
} launcher_options[] = {
#define CONTAINERS MW_WORDS("docker", "podman", "nerdctl")
#define UV MW_WORDS("uv", "uvx")
    {CONTAINERS, "--rm", NULL},
    {CONTAINERS, "--add-host", NULL},
    {CONTAINERS, "--pull", NULL},
    {CONTAINERS, "--network", MW_WORDS("host", "bridge", "none")},
    {CONTAINERS, "--platform", MW_WORDS("linux/*")},
    {CONTAINERS, "--mount", MW_WORDS("type=*")},
    {CONTAINERS, "--volume", MW_WORDS("*:/*")},
    {CONTAINERS, "-v", MW_WORDS("*:/*")},
    {MW_WORDS("npx", "bunx"), "-y", NULL},
    {MW_WORDS("npx", "bunx"), "--yes", NULL},
    {MW_WORDS("npx", "bunx"), "--package", NULL},
    {MW_WORDS("npx", "bunx"), "--prefer-o*line", NULL},
    {MW_WORDS("npx", "bunx"), "--registry", MW_WORDS("http*")},
    {MW_WORDS("npx"), "--node-options", NULL},
    {UV, "--from", MW_WORDS("git+*", "*==*", "*mcp*")},
    {UV, "--with", NULL},
    {UV, "--python", NULL},
    {UV, "--*index-url", NULL},
    {UV, "--default-index", NULL},
    {UV, "--native-tls", NULL},
    {UV, "--prerelease", NULL},
    {MW_WORDS("pipx"), "--spec", MW_WORDS("git+*", "*==*")},
    {MW_WORDS("java"), "-D*.*", NULL},
    {MW_WORDS("java"), "-Xm*", NULL},
    {MW_WORDS("deno"), "--allow-*", NULL},
    {MW_WORDS("deno"), "-A", NULL},
    {MW_WORDS("node"), "--experimental-*-*", NULL},
    {MW_WORDS("node"), "--max-old-space-size", NULL},
};

/* Many servers have these options, and no launcher does. */
static const char *const server_options[] = {"--transport",    "--stdio",    "--port", "--api-key",
                                             "--access-token", "--headless", "--url",  NULL};

typedef struct option {
    const mw_entry_value *word;
    const char *name;
    mw_str value; /* as written, after = or in the next word */
} option;

static option option_at(const mw_checker *self, size_t index)
{
    const mw_entry_value *word = self->run.words[index];
    mw_str text = word->setting.written;
    mw_str name = mw_until(text, "=");
    option found = {word, mw_str_dup(self->arena, name).ptr, mw_str_skip(text, name.len + 1)};
    if (name.len == text.len && index + 1 < self->run.count)
        found.value = self->run.words[index + 1]->setting.written;
    return found;
}

static bool is_given_before(const mw_checker *self, size_t end, const char *const *names)
{
    for (size_t i = 1; i < end; i++)
        if (mw_strv_has_str(names, mw_until(mw_cstr(mw_run_word(self, i)), "=")))
            return true;
    return false;
}

/* A server may have an --env-file of its own, which it looks for inside the container. */
static bool is_container_option(option given, bool has_mounts)
{
    if (mw_equal(given.name, "--env-file"))
        return !mw_starts_with(given.value, "/") ||
               (mw_prefix_length(given.value, MW_WORDS("/Users/", "/home/")) > 0 && !has_mounts);
    return mw_strv_has(MW_WORDS("-e", "--env"), given.name) &&
           mw_is_conventional_name(mw_until(given.value, "="));
}

static bool is_for_launcher(const mw_checker *self, size_t operand, option given, bool has_mounts)
{
    if (self->run.launcher->kind == MW_LAUNCHER_CONTAINER && is_container_option(given, has_mounts))
        return true;
    /* Without a folder, uv would not find the project whose program it is to run. */
    if (mw_equal(self->run.program, "uv") && mw_equal(given.name, "--directory"))
        return operand == 2 && !self->entry->roles[MW_ROLE_CWD].node &&
               !strchr(mw_run_word(self, operand), '/');
    for (size_t i = 0; i < MW_COUNT(launcher_options); i++)
        if (mw_strv_has(launcher_options[i].programs, self->run.program) &&
            mw_glob_match(launcher_options[i].option, given.name))
            return !launcher_options[i].values ||
                   mw_strv_matches(launcher_options[i].values,
                                   mw_str_dup(self->arena, given.value).ptr);
    return false;
}

/* Whether the options after this word belong to a further command. */
static bool starts_command(const char *word)
{
    return mw_equal(word, "--") ||
           (mw_launcher_of(mw_cstr(word))->kind != MW_LAUNCHER_NONE && !strpbrk(word, "-:@="));
}

static void check_late_options(mw_checker *self, size_t operand, const char *noun)
{
    bool has_mounts = is_given_before(self, operand, MW_WORDS("-v", "--volume", "--mount"));
    /* A second -y must be the server's. */
    bool says_yes = is_given_before(self, operand, MW_WORDS("-y", "--yes"));
    /* `uv run mcp run` takes options such as those of uv. */
    if (mw_equal(mw_run_word(self, operand), "mcp"))
        return;
    for (size_t i = operand; i < self->run.count; i++) {
        option given = option_at(self, i);
        if (*given.name != '-' || mw_equal(given.name, "--")) {
            bool is_file = given.word->use == MW_USE_FILE;
            bool is_value = i > operand && given.word->name.len > 0 && *given.name == '/';
            if (!is_file && !is_value && starts_command(mw_run_word(self, i)))
                return;
        } else if (is_for_launcher(self, operand, given, has_mounts) &&
                   !(says_yes && mw_strv_has(MW_WORDS("-y", "--yes"), given.name))) {
            mw_check_report(self, false,
                            mw_value_issue(MW_RULE_MISPLACED_OPTION, given.word,
                                           mw_format(self->arena, "move it before the %s", noun)),
                            "%s stands after the %s, so it goes to the server and not to %s",
                            given.name, noun, self->run.program);
            return;
        }
    }
}

static void check_early_options(mw_checker *self, size_t operand, const char *noun)
{
    for (size_t i = 1; i < MW_MIN(operand, self->run.count); i++) {
        option given = option_at(self, i);
        if (!mw_starts_with(mw_cstr(given.name), "--") || given.word->explained)
            continue;
        if (mw_strv_has(server_options, given.name) || i == self->bundle.unknown_flag) {
            const char *hint =
                mw_format(self->arena, "name the %s first, and then the server's options", noun);
            mw_check_report(self, false, mw_value_issue(MW_RULE_MISPLACED_OPTION, given.word, hint),
                            "%s stands before the %s, but is no known option of %s", given.name,
                            noun, self->run.program);
            return;
        }
        if (mw_starts_with(given.value, "="))
            mw_check_report(self, false,
                            mw_value_issue(MW_RULE_WRONG_ARGUMENT, given.word,
                                           "write one = between an option and its value"),
                            "the value of %s starts with =", given.name);
    }
}

void mw_check_option_sides(mw_checker *self, size_t operand, const char *noun)
{
    check_early_options(self, operand, noun);
    check_late_options(self, operand, noun);
}

void mw_check_options(mw_checker *self)
{
    for (size_t i = 1; i < self->run.count; i++)
        if (self->run.words[i]->use == MW_USE_FILE) {
            /* In `uv run fastmcp run FILE`, a launcher in between reads the options. */
            if (self->bundle.operand == 0 || self->bundle.operand == i)
                mw_check_option_sides(self, i, "script");
            return;
        }
    if (self->bundle.operand > 0)
        mw_check_option_sides(self, self->bundle.operand, "package");
}
