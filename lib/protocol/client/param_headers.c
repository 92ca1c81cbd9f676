/* Checking `x-mcp-header` annotations, and making the headers that they call for. */
#include "protocol/client/param_headers.h"

#include "core/base/error.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "protocol/http/http.h"
#include "protocol/rpc/remote.h"

#include <inttypes.h>

#define ANNOTATION "x-mcp-header"
#define MAX_SAFE_INTEGER 9007199254740991.0

typedef struct annotated_tool {
    mw_str schema;
    const char *flaw;
} annotated_tool;

static bool is_plain_property(const mw_subschema *sub)
{
    bool is_root = !sub->parent;
    for (; sub->parent; sub = sub->parent)
        if (!sub->keyword || !mw_equal(sub->keyword->name, "properties"))
            return false;
    return !is_root;
}

const char *mw_param_header_flaw(mw_arena *arena, mw_map *seen, const mw_subschema *sub,
                                 mw_str name)
{
    if (!mw_http_is_token(name))
        return "is not a header name";
    name = mw_str_lower(arena, name);
    if (mw_map_get(seen, name))
        return "repeats a header name";
    mw_map_put(arena, seen, name, seen);
    if (!is_plain_property(sub))
        return "is not reached through `properties` alone";
    if (!mw_schema_has_type(sub->node, "string") && !mw_schema_has_type(sub->node, "integer") &&
        !mw_schema_has_type(sub->node, "boolean"))
        return "is on a type other than string, integer or boolean";
    return NULL;
}

void mw_header_tools_cleanup(mw_header_tools *header_tools)
{
    mw_arena_cleanup(&header_tools->arena);
    *header_tools = (mw_header_tools){0};
}

/* Returns whether the tool may be used. */
static bool learn_tool(mw_header_tools *header_tools, mw_str json, mw_journal *journal)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&header_tools->arena);
    const mw_node *tool = mw_json_tree(&scratch, json, 0);
    const mw_node *input = mw_get(tool, "inputSchema");
    mw_str name = mw_string_bytes(mw_get(tool, "name"));
    mw_schema schema = mw_schema_index(&scratch, input);
    mw_map seen = {0};
    const char *flaw = NULL;
    mw_each(sub, &schema.all) {
        const mw_node *header = mw_get((*sub)->node, ANNOTATION);
        if (header && !flaw)
            flaw = mw_param_header_flaw(&scratch, &seen, *sub, mw_string_bytes(header));
    }
    annotated_tool *kept = flaw || seen.count ? mw_new(&header_tools->arena, annotated_tool) : NULL;
    if (kept) {
        *kept = (annotated_tool){mw_str_dup(&header_tools->arena, input->raw), flaw};
        mw_map_put(&header_tools->arena, &header_tools->tools,
                   mw_str_dup(&header_tools->arena, name), kept);
    }
    if (flaw)
        mw_journal_note(journal, MCPW_SEVERITY_ERROR, "header-annotation",
                        "give a string, integer or boolean property a header name of its own",
                        "the tool %s is left out, as its `" ANNOTATION "` %s",
                        mw_journal_quote(journal, &scratch, name), flaw);
    return !flaw;
}

mcpw_status mw_header_tools_learn(mw_header_tools *header_tools, mw_buf *tools, mw_journal *journal,
                                  mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_auto(mw_buf) all = *tools;
    *tools = (mw_buf){0};
    mw_header_tools_cleanup(header_tools);
    mw_put_array(tools, NULL)
        mw_each_child(tool, mw_json_tree(&arena, mw_buf_str(&all), 1))
            if (learn_tool(header_tools, tool->raw, journal))
                mw_put_json(tools, NULL, tool->raw);
    if (arena.failed || tools->failed || header_tools->arena.failed) {
        mw_header_tools_cleanup(header_tools);
        return mw_fail_memory(error);
    }
    header_tools->is_current = true;
    return mw_journal_status(journal, error);
}

static mcpw_status add_header(mw_arena *arena, mw_strings *headers, const char *name,
                              const mw_node *value, mcpw_error **error)
{
    double number = 0;
    int64_t whole = 0;
    mw_str text = value->text;
    if (mw_number(value, &number) && (number > MAX_SAFE_INTEGER || number < -MAX_SAFE_INTEGER))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "the argument for the header Mcp-Param-%s is beyond 2^53 - 1", name);
    if (mw_integer(value, &whole))
        text = mw_cstr(mw_format(arena, "%" PRId64, whole));
    if (mw_is(value, MW_STRING) || mw_is(value, MW_NUMBER) || mw_is(value, MW_BOOL))
        mw_push(arena, headers,
                mw_remote_header_line(arena, mw_format(arena, "Mcp-Param-%s", name), text));
    return MCPW_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion): MW_MAX_DEPTH bounds it. */
static mcpw_status add_headers(mw_arena *arena, mw_strings *headers, const mw_node *schema,
                               const mw_node *value, mcpw_error **error)
{
    const char *name = mw_string(mw_get(schema, ANNOTATION));
    const mw_node *properties = mw_get(schema, "properties");
    if (name)
        return add_header(arena, headers, name, value, error);
    mw_each_child(property, mw_is(properties, MW_OBJECT) ? properties : NULL) {
        const mw_node *member = mw_get_str(value, property->key);
        if (member)
            MW_TRY(add_headers(arena, headers, property, member, error));
    }
    return MCPW_OK;
}

mcpw_status mw_param_headers(const mw_header_tools *header_tools, mw_arena *arena,
                             const mw_node *params, const char *const **headers, mcpw_error **error)
{
    const annotated_tool *tool =
        mw_map_get(&header_tools->tools, mw_string_bytes(mw_get(params, "name")));
    const mw_node *arguments = mw_get(params, "arguments");
    if (tool && tool->flaw)
        return mw_fail(error, MCPW_ERR_PROTOCOL,
                       "the tool cannot be called over HTTP, as its `" ANNOTATION "` %s",
                       tool->flaw);
    mw_strings lines = {0};
    if (tool && arguments)
        MW_TRY(add_headers(arena, &lines, mw_json_tree(arena, tool->schema, 0),
                           mw_json_tree(arena, arguments->raw, 0), error));
    *headers = mw_strv(&lines);
    return mw_arena_status(arena, error);
}
