/* The names that `mcpw serve` is known by: its options, its own tools and its servers' tools. */
#pragma once

#include "core/base/arena.h"

/* A test holds the command's own table of options to these. */
#define MW_SERVE_COMMAND "serve"
#define MW_OPTION_BASE_URL "--base-url"
#define MW_OPTION_BEARER_ENV "--bearer-env"
#define MW_OPTION_CONFIG "--config"
#define MW_OPTION_HEADER_ENV "--header-env"
#define MW_OPTION_MANIFEST "--manifest"
#define MW_OPTION_MODE "--mode"
#define MW_OPTION_NAME "--name"
#define MW_OPTION_OPENAPI "--openapi"
#define MW_OPTION_POLICY "--policy"
#define MW_OPTION_RESULT_BUDGET "--result-budget"
#define MW_OPTION_TOOLS "--tools"
#define MW_OPTION_TRANSPORT "--transport"
#define MW_OPTION_URL "--url"
#define MW_OPTION_URL_ENV "--url-env"
/* The options of `serve` and `call` that take no value. */
#define MW_SWITCH_READ_ONLY "--read-only"
#define MW_SWITCHES "--help --json --read-only --trust-project --verbose"

/* Whether `word` is an option whose value is the next word. */
bool mw_option_awaits_value(mw_str word);
/* The words that stand before a server's command line to put it behind the proxy. */
mw_strings mw_serve_words(mw_arena *arena, const char *program, const char *name,
                          const char *policy);

/* The proxy's own tools. */
#define MW_TOOL_SEARCH "search_tools"
#define MW_TOOL_CALL "call_tool"
#define MW_TOOL_CALL_READONLY "call_readonly"
#define MW_TOOL_READ_REF "read_ref"
#define MW_TOOL_SHELL "shell_tools"
/* A group is named by a server's label, one of these endings and, from the second on, a number. */
#define MW_GROUP_READ "_read"
#define MW_GROUP_WRITE "_write"
/* This stands before the name of an own tool for as long as a server's tool has that name. */
#define MW_OWN_TOOL_PREFIX "mcpw_"

/* In front of several servers, this stands between a server's label and the name of its tool. */
#define MW_NAME_SEPARATOR "__"
/* A name that is cut keeps this much of the label, to leave room for the tool's own name. */
#define MW_LONGEST_CUT_LABEL 32

/* "label__tool", or mw_hashed_tool_name() if model providers would refuse that name. */
const char *mw_proxied_tool_name(mw_arena *arena, const char *label, const char *server,
                                 const char *tool);
/* As much of "label__tool" as fits, in valid characters, and then a hash of `server` and `tool`. */
const char *mw_hashed_tool_name(mw_arena *arena, const char *label, const char *server,
                                const char *tool);
