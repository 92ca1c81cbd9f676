/**
 * @file
 * Results as text, for people and for programs.
 *
 * Release each `*out` with mcpw_free(). A format that a result does not have is MCPW_ERR_ARGUMENT.
 * Text from configs and servers is escaped for the format, so it is safe to print as it is.
 * Rendering only reads, and follows the thread rules of what is rendered.
 */
#ifndef MCPW_REPORT_H
#define MCPW_REPORT_H

#include <mcpw/audit.h>
#include <mcpw/check.h>
#include <mcpw/config.h>
#include <mcpw/count.h>
#include <mcpw/diff.h>
#include <mcpw/fix.h>
#include <mcpw/lint.h>
#include <mcpw/oauth.h>
#include <mcpw/slim.h>
#include <mcpw/tools.h>
#include <mcpw/usage.h>

MCPW_BEGIN_DECLS

typedef enum mcpw_format {
    MCPW_FORMAT_TEXT = 0,
    MCPW_FORMAT_JSON = 1,
    MCPW_FORMAT_MARKDOWN = 2,
    MCPW_FORMAT_SARIF = 3,
    MCPW_FORMAT_GITHUB = 4, /**< Annotations for GitHub Actions. */
    MCPW_FORMAT_HTML = 5    /**< One page that needs no other file. */
} mcpw_format;

typedef struct mcpw_render_options {
    size_t size;
    /** If set, paths for people are shown relative to its folder and home. */
    const mcpw_context *ctx;
    mcpw_format format;
    uint32_t width; /**< Terminal columns to fit. Default: no limit. */
    bool color;
    bool verbose;
    /** With it, a snapshot also shows what was never used. */
    const mcpw_usage *usage;
    bool changes; /**< A plan of slim also shows the change to each entry, in a line or two. */
} mcpw_render_options;

/** Text, JSON, SARIF or GitHub annotations. */
MCPW_API mcpw_status mcpw_check_render(char **out, const mcpw_check *check,
                                       const mcpw_render_options *options, mcpw_error **error);

/** Text, JSON, Markdown or HTML. */
MCPW_API mcpw_status mcpw_snapshot_render(char **out, const mcpw_snapshot *snapshot,
                                          const mcpw_render_options *options, mcpw_error **error);

/** Text, JSON or Markdown. */
MCPW_API mcpw_status mcpw_diff_render(char **out, const mcpw_diff *diff,
                                      const mcpw_render_options *options, mcpw_error **error);

/** Text, JSON, SARIF or annotations for GitHub. */
MCPW_API mcpw_status mcpw_audit_render(char **out, const mcpw_audit *audit,
                                       const mcpw_render_options *options, mcpw_error **error);

/** Text, JSON, SARIF or annotations for GitHub. */
MCPW_API mcpw_status mcpw_lint_render(char **out, const mcpw_lint *lint,
                                      const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON. */
MCPW_API mcpw_status mcpw_tally_render(char **out, const mcpw_tally *tally,
                                       const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON. */
MCPW_API mcpw_status mcpw_access_render(char **out, const mcpw_access *access,
                                        const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON: where each of `count` entries is, and what it would run, before expansion. */
MCPW_API mcpw_status mcpw_entries_render(char **out, const mcpw_entry *const *entries, size_t count,
                                         const mcpw_render_options *options, mcpw_error **error);

/** Text, in the manner of a compiler, or JSON. */
MCPW_API mcpw_status mcpw_finding_render(char **out, const mcpw_finding *finding,
                                         const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON. */
MCPW_API mcpw_status mcpw_fix_render(char **out, const mcpw_fix *fix,
                                     const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON. */
MCPW_API mcpw_status mcpw_catalog_render(char **out, const mcpw_catalog *catalog,
                                         const mcpw_render_options *options, mcpw_error **error);

/** Text for a terminal, or the result's own JSON. */
MCPW_API mcpw_status mcpw_answer_render(char **out, const mcpw_answer *answer,
                                        const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON. */
MCPW_API mcpw_status mcpw_usage_render(char **out, const mcpw_usage *usage,
                                       const mcpw_render_options *options, mcpw_error **error);

/** Text or JSON. */
MCPW_API mcpw_status mcpw_slim_render(char **out, const mcpw_slim *slim,
                                      const mcpw_render_options *options, mcpw_error **error);

/** Text: the message and the hint of `shown`. */
MCPW_API mcpw_status mcpw_error_render(char **out, const mcpw_error *shown,
                                       const mcpw_render_options *options, mcpw_error **error);

MCPW_END_DECLS

#endif
