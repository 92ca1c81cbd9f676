/* Checks for arguments that were meant for another launcher, or that mcp-remote refuses. */
#include "commands/check/internal.h"

static const struct {
    const char *const *programs;
    const char *first; /* a glob for the first argument */
    const char *fault;
    const char *hint;
} mixups[] = {
    {MW_WORDS("npx"), "npx", "is given its own name", "remove it"},
    {MW_WORDS("uvx"), "uvx", "is given its own name", "remove it"},
    {MW_WORDS("uv"), "uv", "is given its own name", "remove it"},
    {MW_WORDS("docker"), "docker", "is given its own name", "remove it"},
    {MW_WORDS("npx", "uvx", "node"), "/c", "is given an option of cmd", "remove it"},
    {MW_WORDS("uvx", "uv", "node"), "-y", "has no option -y", "remove it; it is an option of npx"},
    {MW_WORDS("uvx", "npx", "node"), "-m", "has no option -m",
     "remove it; it is an option of python"},
    {MW_WORDS("uvx"), "run", "has no command run", "remove it, or make the command uv"},
    {MW_WORDS("uv"), "*.py", "needs a command before the script", "put run before it"},
    {MW_WORDS("docker", "podman"), "-i", "needs a command before -i", "put run before it"},
    {MW_WORDS("java"), "*.jar", "takes this for the name of a class", "put -jar before it"},
    {MW_WORDS("uvx"), "@*/*", "cannot run a package of npm", "use npx -y"},
    {MW_WORDS("node"), "*.py", "cannot run Python", "use python3, or uv run"},
    {MW_WORDS("python", "python3"), "*.js", "cannot run JavaScript", "use node"},
};

static void check_bridge(mw_checker *self)
{
    size_t first = self->bundle.main.first_argument;
    mw_str url = mw_cstr(mw_run_word(self, first));
    mw_str host = mw_until(mw_str_skip(url, strlen("http://")), ":/");
    if (!mw_equal(self->bundle.main.name, "mcp-remote") || !mw_starts_with(url, "http://") ||
        mw_str_is(host, "localhost") || mw_str_is(host, "127.0.0.1") ||
        mw_until(host, "[${%").len < host.len)
        return;
    for (size_t i = first; i < self->run.count; i++)
        if (mw_equal(mw_run_word(self, i), "--allow-http"))
            return;
    mw_check_report(self, true,
                    mw_value_issue(MW_RULE_WRONG_ARGUMENT, self->run.words[first],
                                   "use https://, or add --allow-http on a network you trust"),
                    "mcp-remote refuses http:// for another host");
}

void mw_check_wrong_arguments(mw_checker *self)
{
    const char *first = mw_run_word(self, 1);
    for (size_t i = 0; i < MW_COUNT(mixups); i++)
        if (mw_strv_has(mixups[i].programs, self->run.program) &&
            mw_glob_match(mixups[i].first, first) && !mw_starts_with(mw_cstr(first), "--"))
            mw_check_report(
                self, true,
                mw_value_issue(MW_RULE_WRONG_ARGUMENT, self->run.words[1], mixups[i].hint), "%s %s",
                self->run.program, mixups[i].fault);
    check_bridge(self);
}
