/* Checks the package that a launcher fetches: its name, its version, and whether it may install. */
#include "commands/check/internal.h"

/* Returns the commit, tag or branch that a git source names. `ptr` is NULL for another source. */
static mw_str git_revision(const char *spec)
{
    const char *const *sources = MW_WORDS("*git+*", "git://*", "github:*", "gitlab:*",
                                          "bitbucket:*", "http*.git", "http*.git#*", "http*.git@*");
    if (!mw_strv_matches(sources, spec))
        return (mw_str){0};
    /* npm writes #REVISION. Python writes @REVISION, and keeps # for settings such as egg=. */
    mw_str address = mw_until(mw_cstr(spec), "#");
    mw_str fragment = mw_str_skip(mw_cstr(spec), address.len + 1);
    if (fragment.len > 0 && !mw_find(fragment, MW_STR("=")))
        return fragment;
    const char *scheme = mw_find(address, MW_STR("://"));
    mw_str host =
        scheme ? mw_str_between(scheme + strlen("://"), address.ptr + address.len) : address;
    mw_str path = mw_str_skip(host, mw_until(host, "/").len);
    return mw_str_skip(path, mw_until(path, "@").len + 1);
}

static void check_git_source(mw_checker *self)
{
    mw_setting spec = self->bundle.spec;
    mw_str revision = spec.text ? git_revision(spec.text) : (mw_str){0};
    if (!revision.ptr || mw_has_reference(spec.written, MW_FORM_ANY) ||
        (revision.len > 0 && !mw_is_listed(revision, "main master HEAD dev develop latest")))
        return;
    const char *hint =
        mw_equal(self->run.launcher->manager, "uv") || mw_equal(self->run.launcher->manager, "pip")
            ? "add @ and a commit or a tag to its address"
            : "add # and a commit or a tag to its address";
    /* The address is not shown, as it may hold a token. */
    mw_check_report(
        self, false,
        (mw_issue){.rule = MW_RULE_UNPINNED_PACKAGE, .place = mw_setting_place(spec), .hint = hint},
        "the git source is not pinned, so %s may run new code at any start", self->run.program);
}

/* npx asks only if its input is a terminal, which a client never gives it. */
static bool refuses_to_install(const mw_checker *self)
{
    for (size_t i = 1; i < self->bundle.operand; i++)
        if (mw_strv_has(MW_WORDS("-y", "--yes", "--yes=true", "--no", "--no-install"),
                        mw_run_word(self, i)))
            return false;
    const char *const *environment = self->entry->launch.environment;
    return mw_equal(mw_env_lookup(environment, MW_STR("npm_config_yes")), "false") ||
           mw_equal(mw_env_lookup(environment, MW_STR("NPM_CONFIG_YES")), "false");
}

static bool has_capital_in_scope(const char *name)
{
    mw_str scope = mw_until(mw_cstr(name), "/");
    return *name == '@' && mw_span(scope, mw_is_lower, "@0123456789-_.").len < scope.len;
}

void mw_check_package(mw_checker *self)
{
    const mw_package *package = &self->bundle.main;
    if (package->ecosystem == MW_ECOSYSTEM_NONE)
        check_git_source(self);
    if (package->ecosystem == MW_ECOSYSTEM_NONE || package->folder)
        return;
    mw_issue issue = {.rule = MW_RULE_UNPINNED_PACKAGE,
                      .place = mw_setting_place(package->setting)};
    issue.hint = mw_format(self->arena, "name one release, as in %s%s1.2.3", package->name,
                           package->ecosystem == MW_ECOSYSTEM_NPM ? "@" : "==");
    if (!package->pinned && !mw_has_reference(package->setting.written, MW_FORM_ANY))
        mw_check_report(self, false, issue,
                        "%s is not pinned, so %s may run a new release at any start", package->name,
                        package->launcher);
    issue.rule = MW_RULE_WRONG_ARGUMENT;
    issue.hint = "write the package's name in lower case";
    if (has_capital_in_scope(package->name))
        mw_check_report(self, false, issue, "the scopes of npm have no capital letters");
    issue.rule = MW_RULE_NPX_WITHOUT_YES;
    issue.hint = "put -y before the package";
    if (mw_equal(package->launcher, "npx") && refuses_to_install(self))
        mw_check_report(self, false, issue,
                        "npm_config_yes is false, so without -y npx refuses to install %s",
                        package->name);
}
