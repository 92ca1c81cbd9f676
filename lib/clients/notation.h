/*
 * The shorthand in which each client's file is written. Only those files include it.
 *
 * A file names the client's folders once, at its top, and builds every path from them:
 * IN_USER(path) for the user's folders, PROJECT_FOLDER, and LINUX_FOLDER, MACOS_FOLDER and
 * WINDOWS_FOLDER for the administrator's. IN_SYSTEM() and SYSTEM_SITES() need all three, so no list
 * can forget a system.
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
#define PLACES(...) ((const mw_permission_place[]){__VA_ARGS__, {0}})
#define SELECT(...) ((const mw_selector[]){__VA_ARGS__, {0}})
#define TRANSCRIPTS(...) ((const mw_transcript_place[]){__VA_ARGS__, {0}})

/* Sites. */
#define USER(...) .scope = MCPW_SCOPE_USER, .paths = MW_WORDS(__VA_ARGS__)
#define PROJECT(...) .scope = MCPW_SCOPE_PROJECT, .paths = MW_WORDS(__VA_ARGS__)
#define SYSTEM_ON(os, ...) \
    .scope = MCPW_SCOPE_SYSTEM, .platform = MCPW_PLATFORM_##os, .paths = MW_WORDS(__VA_ARGS__)
#define SYSTEM_SITES(path, site_kind) {SYSTEM_ON(LINUX, LINUX_FOLDER path), .kind = (site_kind)}, \
    {SYSTEM_ON(MACOS, MACOS_FOLDER path), .kind = (site_kind)}, \
    {SYSTEM_ON(WINDOWS, WINDOWS_FOLDER path), .kind = (site_kind)}

/* Syntax, keys and types. */
#define KEY(role, ...) .keys[MW_ROLE_##role] = MW_WORDS(__VA_ARGS__)
#define STDIO(type) {.name = (type), .transport = MCPW_TRANSPORT_STDIO}
#define HTTP(type) {.name = (type), .transport = MCPW_TRANSPORT_HTTP}
#define SSE(type) {.name = (type), .transport = MCPW_TRANSPORT_SSE}
#define HTTP_OR_SSE(type) {.name = (type), .transport = MCPW_TRANSPORT_AUTO}
#define JSONC .comments = MW_ACCEPTS, .trailing_commas = MW_ACCEPTS
#define STRICT_JSON .comments = MW_REFUSES, .trailing_commas = MW_REFUSES
#define COMMAND_KEYS KEY(COMMAND, "command"), KEY(ARGS, "args"), KEY(ENV, "env")
#define URL_KEYS KEY(URL, "url"), KEY(HEADERS, "headers")
#define VALUES (MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(ENV) | MW_IN(URL) | MW_IN(HEADERS))
#define ALL_VALUES (VALUES | MW_IN(CWD) | MW_IN(ENV_FILE))

/* Selectors of permission rules. */
#define AT(where, how) {.path = (where), .notation = MW_NAMES_##how}
#define HOOKS AT("hooks", HOOKS)
/* clang-format on */
