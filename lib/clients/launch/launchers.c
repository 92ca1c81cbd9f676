/* The table of launchers, with the flags that each one takes. */
#include "clients/launch/launchers.h"

#include "core/shell/shell.h"

enum {
    LONGEST_NAME = 63
};

#define NPM_REGISTRY_FLAGS "--registry", "--userconfig", "--globalconfig", "--*:registry"

static const mw_package_syntax npm_packages = {
    .ecosystem = MW_ECOSYSTEM_NPM,
    .package = MW_WORDS("-p", "--package"),
    .registry = MW_WORDS(NPM_REGISTRY_FLAGS, "--tag"),
    .other = MW_WORDS("-c", "--call", "-w", "--workspace", "-C", "--prefix", "--cache", "--cwd",
                      "--loglevel", "--node-options", "-n", "--node-arg", "--shell", "--before",
                      "--script-shell", "--proxy", "--https-proxy", "--cafile", "--omit",
                      "--include", "--min-release-age"),
};

static const mw_package_syntax pnpm_packages = {
    .ecosystem = MW_ECOSYSTEM_NPM,
    .package = MW_WORDS("--package"),
    .registry = MW_WORDS(NPM_REGISTRY_FLAGS),
    .other = MW_WORDS("-C", "--dir", "--allow-build", "--reporter", "--loglevel", "--store-dir"),
};

#define UV_REGISTRY_FLAGS                                                                         \
    "--index", "--default-index", "-i", "--index-url", "--extra-index-url", "-f", "--find-links", \
        "--config-file", "--keyring-provider"

#define UV_OTHER_FLAGS                                                                     \
    "--with-editable", "-p", "--python", "--python-preference", "--python-platform", "-c", \
        "--constraint*", "-b", "--build-constraint*", "--override*", "--env-file",         \
        "--index-strategy", "-P", "--*-package", "--resolution", "--prerelease",           \
        "--fork-strategy", "--exclude-newer", "-C", "--config-setting*", "--link-mode",    \
        "--cache-dir", "--color", "--allow-insecure-host", "--trusted-host", "--torch-backend"

static const mw_package_syntax uv_packages = {
    .ecosystem = MW_ECOSYSTEM_PYTHON,
    .package = MW_WORDS("--from"),
    .companion = MW_WORDS("-w", "--with"),
    .listing = MW_WORDS("--with-requirements"),
    .registry = MW_WORDS(UV_REGISTRY_FLAGS),
    .other = MW_WORDS(UV_OTHER_FLAGS, "--directory", "--project"),
    .registry_switches = MW_WORDS("--no-index", "--no-config"),
    .switches = MW_WORDS("-?", "-qq", "--", "--no-*", "--isolated", "--refresh", "--offline",
                         "--native-tls", "--system-certs", "--quiet", "--verbose", "--upgrade",
                         "--reinstall", "--lfs", "--pre", "--compile-bytecode", "--managed-python",
                         "--preview*", "--show-resolution"),
};

static const mw_package_syntax uv_run_packages = {
    .ecosystem = MW_ECOSYSTEM_PYTHON,
    .runs_own_code = true,
    .companion = MW_WORDS("-w", "--with"),
    .listing = MW_WORDS("--with-requirements"),
    .registry = MW_WORDS(UV_REGISTRY_FLAGS, "--directory", "--project"),
    .other = MW_WORDS(UV_OTHER_FLAGS, "--package", "--extra", "--no-extra", "--group", "--*-group"),
    .registry_switches = MW_WORDS("--no-index", "--no-config"),
};

static const mw_package_syntax pipx_packages = {
    .ecosystem = MW_ECOSYSTEM_PYTHON,
    .package = MW_WORDS("--spec"),
    .companion = MW_WORDS("--with"),
    .registry = MW_WORDS("-i", "--index-url", "--pip-args"),
    .other = MW_WORDS("--python", "--backend"),
};

static const mw_package_syntax node_packages = {
    .other = MW_WORDS("-r", "--require", "--import", "--loader", "--experimental-loader",
                      "--env-file", "-C", "--conditions", "-e", "--eval"),
};

static const mw_script_syntax node_script = {
    .takes_script = true,
    .file_flags = MW_WORDS("--env-file"),
    .code_flags = MW_WORDS("-e", "-p", "--eval", "--print", "--run", "-"),
};

static const mw_script_syntax python_script = {
    .takes_script = true,
    .code_flags = MW_WORDS("-m", "-c", "-"),
};

static const mw_script_syntax uv_script = {
    .folder_flags = MW_WORDS("--directory"),
    .file_flags = MW_WORDS("--env-file", "--project"),
    .code_flags = MW_WORDS("-m", "-c", "--module"),
};

static const mw_script_syntax bun_script = {
    .folder_flags = MW_WORDS("--cwd"),
    .file_flags = MW_WORDS("--project"),
    .code_flags = MW_WORDS("-e"),
};

static const mw_script_syntax npx_script = {
    .takes_package = true,
    .folder_flags = MW_WORDS("--directory", "--dir", "--cwd"),
    .code_flags = MW_WORDS("-c", "-m"),
};

static const mw_script_syntax ruby_script = {.code_flags = MW_WORDS("-e", "-r", "-S")};
static const mw_script_syntax plain_script = {.code_flags =
                                                  MW_WORDS("-cp", "-classpath", "--class-path")};

/* The first row that matches a program counts. */
/* clang-format off */
#define COMMANDS(...) (const mw_package_command[]){__VA_ARGS__, {0}}
#define RUNTIME(...) MW_WORDS(__VA_ARGS__), MW_LAUNCHER_RUNTIME

static const mw_launcher launchers[] = {
    {RUNTIME("npx"),  &npx_script,  "npm",  COMMANDS({"npx", &npm_packages, false})},
    {RUNTIME("npm"),  &npx_script,  "npm",  COMMANDS({"npm exec", &npm_packages, true},
                                                     {"npm x", &npm_packages, true})},
    {RUNTIME("bunx"), &npx_script,  "bun",  COMMANDS({"bunx", &npm_packages, false})},
    {RUNTIME("bun"),  &bun_script,  "bun",  COMMANDS({"bun x", &npm_packages, false},
                                                     {"bun", &node_packages, false})},
    {RUNTIME("pnpm"), &npx_script,  "pnpm", COMMANDS({"pnpm dlx", &pnpm_packages, false})},
    {RUNTIME("pnpx"), NULL,         "pnpm", COMMANDS({"pnpx", &pnpm_packages, false})},
    {RUNTIME("yarn"), &npx_script,  "yarn", COMMANDS({"yarn dlx", &npm_packages, false})},
    {RUNTIME("node"), &node_script, "npm",  COMMANDS({"node", &node_packages, false})},
    {RUNTIME("uvx"),  &npx_script,  "uv",   COMMANDS({"uvx", &uv_packages, false})},
    {RUNTIME("uv"),   &uv_script,   "uv",   COMMANDS({"uv tool run", &uv_packages, false},
                                                     {"uv run", &uv_run_packages, false})},
    {RUNTIME("pipx"), NULL,         "pip",  COMMANDS({"pipx run", &pipx_packages, false})},

    {RUNTIME("nodejs"), .script = &node_script},
    {RUNTIME("python", "python3", "python3.*", "pythonw", "py"), .script = &python_script},
    {RUNTIME("ruby", "perl", "php"), .script = &ruby_script},
    {RUNTIME("tsx", "ts-node", "deno", "java", "fastmcp"), .script = &plain_script},
    {RUNTIME("poetry"), .script = &uv_script},
    {RUNTIME("dotnet"), .script = &bun_script},
    {RUNTIME("node*", "python*", "pypy*", "ruby*", "php*", "perl*", "dnx", "go", "cargo"),
     .script = NULL},

    {MW_WORDS("docker", "podman", "nerdctl"), .kind = MW_LAUNCHER_CONTAINER},
    {MW_WORDS("sh", "bash", "zsh"), .kind = MW_LAUNCHER_SHELL, .script = &plain_script},
    {MW_WORDS("dash", "ash", "fish"), .kind = MW_LAUNCHER_SHELL},
    {MW_WORDS("cmd", "wsl", "ssh", "powershell", "pwsh"), .kind = MW_LAUNCHER_OTHER_SHELL},
    {MW_WORDS("env", "exec", "command", "time", "nice", "nohup", "sudo", "timeout", "xargs"),
     .kind = MW_LAUNCHER_PREFIX},
};
/* clang-format on */

const mw_launcher *mw_launcher_of(mw_str command)
{
    static const mw_launcher none;
    mw_str program = mw_program_name(command);
    char name[LONGEST_NAME + 1] = "";
    for (size_t i = 0; i < MW_MIN(program.len, (size_t)LONGEST_NAME); i++)
        name[i] = mw_to_lower(program.ptr[i]);
    for (size_t i = 0; i < MW_COUNT(launchers); i++)
        if (mw_strv_matches(launchers[i].programs, name))
            return &launchers[i];
    return &none;
}
