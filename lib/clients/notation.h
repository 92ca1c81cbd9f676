/*
 * The shorthand in which each client's file is written. Only those files include it.
 *
 * A file defines the client's folders as macros at its top, and builds every path from them:
 *
 *     IN_USER(path)   gives `path` in each of the user's folders; IN_USER("") gives the folders.
 *     PROJECT_FOLDER  is the client's folder within a project.
 *     LINUX_FOLDER, MACOS_FOLDER and WINDOWS_FOLDER are the administrator's folders, if there are
 *     any. IN_SYSTEM() and SYSTEM_SITES() need all three, so no list can forget a system.
 *
 * MW_WORDS("a", "b"), from core/base/str.h, makes a list of strings.
 */
#pragma once

#include "clients/ai_client.h"
#include "clients/registry.h"

/* clang-format off */
#define IN_SYSTEM(path) LINUX_FOLDER path, MACOS_FOLDER path, WINDOWS_FOLDER path

/* Lists, each of which ends in an empty row. */
#define SITES(...) ((const mw_site[]){__VA_ARGS__, {0}})
#define TYPES(...) ((const mw_transport_type[]){__VA_ARGS__, {0}})
#define TIMEOUTS(...) ((const mw_timeout_key[]){__VA_ARGS__, {0}})
#define TYPED(...) ((const mw_typed_key[]){__VA_ARGS__, {0}})
#define PLACES(...) ((const mw_permission_place[]){__VA_ARGS__, {0}})
#define PATHS(...) ((const mw_location[]){__VA_ARGS__, {0}})
#define VARIABLES(...) ((const mw_permission_variable[]){__VA_ARGS__, {0}})
#define SELECT(...) ((const mw_selector[]){__VA_ARGS__, {0}})
#define TREATMENTS(...) ((const mw_treatment[]){__VA_ARGS__, {0}})
#define CHOICES(...) ((const mw_choice[]){__VA_ARGS__, {0}})
#define TRANSCRIPTS(...) ((const mw_transcript_place[]){__VA_ARGS__, {0}})

/* Rows of SITES(). Several paths in one row are alternatives, of which only one is read. */
#define USER(...) .scope = MCPW_SCOPE_USER, .paths = MW_WORDS(__VA_ARGS__)
#define PROJECT(...) .scope = MCPW_SCOPE_PROJECT, .paths = MW_WORDS(__VA_ARGS__)
#define SYSTEM_ON(os, ...) \
    .scope = MCPW_SCOPE_SYSTEM, .platform = MCPW_PLATFORM_##os, .paths = MW_WORDS(__VA_ARGS__)
#define SYSTEM_SITES(path, site_kind) {SYSTEM_ON(LINUX, LINUX_FOLDER path), .kind = (site_kind)}, \
    {SYSTEM_ON(MACOS, MACOS_FOLDER path), .kind = (site_kind)}, \
    {SYSTEM_ON(WINDOWS, WINDOWS_FOLDER path), .kind = (site_kind)}

/* Rows of CHOICES(). */
#define IN_VARIABLE(name) {.variable = (name)}
#define IN_FILE(name, ...) {.key = (name), .paths = MW_WORDS(__VA_ARGS__)}

/* Syntax, keys and the rows of TYPES(). KEY(URL, "url") says which key has MW_ROLE_URL. */
#define KEY(role, ...) .keys[MW_ROLE_##role] = MW_WORDS(__VA_ARGS__)
#define STDIO(type) {.name = (type), .transport = MCPW_TRANSPORT_STDIO}
#define HTTP(type) {.name = (type), .transport = MCPW_TRANSPORT_HTTP}
#define SSE(type) {.name = (type), .transport = MCPW_TRANSPORT_SSE}
#define HTTP_OR_SSE(type) {.name = (type), .transport = MCPW_TRANSPORT_AUTO}
#define JSONC .comments = MW_ACCEPTS, .trailing_commas = MW_ACCEPTS
#define STRICT_JSON .comments = MW_REFUSES, .trailing_commas = MW_REFUSES
#define COMMAND_KEYS KEY(COMMAND, "command"), KEY(ARGS, "args"), KEY(ENV, "env")
#define URL_KEYS KEY(URL, "url"), KEY(HEADERS, "headers")

/* Parts of the rows of TYPED(): {"oauth", TAKES(MAP), .remote = true}. */
#define TAKES(shape) .shapes = MW_TAKES_##shape
#define TAKES_EITHER(one, other) .shapes = MW_TAKES_##one | MW_TAKES_##other
#define ONE_OF(...) .words = MW_WORDS(__VA_ARGS__)
#define STRINGS_IN(key) {key, TAKES(LIST)}, {key ".#", TAKES(TEXT)}

/* Sets of roles, for fields such as `expanded`. */
#define VALUES (MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(ENV) | MW_IN(URL) | MW_IN(HEADERS))
#define ALL_VALUES (VALUES | MW_IN(CWD) | MW_IN(ENV_FILE))

/*
 * A row of PATHS() is {folders, globs}. LISTED("a.json", "b/c") stands for each path that a.json
 * has at those keys, and a glob may follow it. PLUGINS stands for the folders in `.plugins`.
 */
#define LISTED(file, keys) file MW_LIST_MARK keys MW_LIST_MARK
#define LISTED_FOR_PROJECT(file, keys) file MW_PROJECT_LIST_MARK keys MW_PROJECT_LIST_MARK
#define PLUGINS MW_WORDS(MW_EACH_PLUGIN)

/*
 * Permission rules. A row of PLACES() is {folders, files, SELECT(...)}. In SELECT(),
 * AT("permissions/deny", QUALIFIED) gives the keys that lead to the rules, and their mw_notation.
 */
#define AT(where, how) {.path = (where), .notation = MW_NAMES_##how}
#define HOOKS AT("hooks", HOOKS)
#define HOOK_FILES SELECT(AT("", HOOKS)) /* The events are under "hooks", or at the top. */
#define SCRIPTS SELECT(AT("", SCRIPT))
/* A plugin's manifest holds its hooks, or the paths of files that do. */
#define HOOKS_OF(manifest) manifest, LISTED(manifest, "hooks")

/* Rows of PATHS() for the settings of editors built on VS Code, in all of which extensions run. */
#define EDITOR(name) {MW_WORDS("@/" name "/User"), MW_WORDS("settings.json", "profiles/*/settings.json")}
#define ANY_EDITOR EDITOR("Code"), EDITOR("Code - Insiders"), EDITOR("Code - OSS"), \
    EDITOR("VSCodium"), EDITOR("Cursor"), EDITOR("Windsurf"), EDITOR("Devin"), EDITOR("Kiro"), \
    EDITOR("Antigravity")
/* clang-format on */
