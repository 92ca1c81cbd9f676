/* Reading YAML by turning it into JSON, with libyaml, which is loaded at first use. */
#pragma once

#include "core/base/buf.h"

/* libyaml's time for each token grows with the nesting, so this is less than JSON's limit. */
#define MW_YAML_MAX_DEPTH 200
/* Aliases and merge keys may repeat this much JSON in all. */
#define MW_YAML_MAX_REPEATED_MIB 32

/*
 * Append the one document of `text` to `out` as compact JSON, by YAML 1.2's core schema: `no`, `on`
 * and dates are strings, numbers keep their digits, and every key is a string. What JSON cannot
 * write as a number, such as `.inf` and `007`, is a string too. Aliases and merge keys are
 * expanded.
 *
 * MCPW_ERR_SYNTAX and MCPW_ERR_LIMIT come with a message that starts "NAME:LINE:COLUMN: ".
 * MCPW_ERR_UNSUPPORTED means that libyaml is missing.
 */
mcpw_status mw_yaml_to_json(mw_buf *out, mw_str text, const char *name, mcpw_error **error);
