/* A server's tools: their names, their list, and telling the client when that changes. */
#include "protocol/server/internal.h"

#include "core/base/unicode.h"

static mw_served_tool *find(const mw_toolset *set, mw_str name)
{
    mw_served_tool *tool = mw_map_get(&set->by_name, name);
    return tool && !tool->is_removed ? tool : NULL;
}

static bool is_shown(const mw_served_tool *tool)
{
    return !tool->is_removed && (!tool->spec.visibility ||
                                 tool->spec.visibility(tool->spec.data) != MCPW_VISIBILITY_HIDDEN);
}

void mw_server_set_definer(mcpw_server *server, mw_definer *definer)
{
    server->definer = definer;
}

static void put_tool(mw_buf *out, mw_definer *definer, const mcpw_tool_spec *tool)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    mw_str definition = mw_cstr(tool->definition);
    if (!definer || definer->is_taken ||
        definer->define(&definition, &arena, definer, tool->name, NULL) == MCPW_OK)
        mw_put_json(out, NULL, definition);
}

static void write_list(mw_buf *out, mcpw_server *server)
{
    mw_put_object(out, NULL) {
        mw_put_array(out, "tools") {
            mw_each(tool, &server->tools.all) {
                (*tool)->is_shown = is_shown(*tool);
                if ((*tool)->is_shown)
                    put_tool(out, server->definer, &(*tool)->spec);
            }
        }
    }
    server->tools_changed = false;
}

static void review(mw_timer *timer)
{
    mcpw_server *server = MW_CONTAINER(timer, mcpw_server, review);
    mw_each(tool, &server->tools.all)
        server->tools_changed |= (*tool)->is_shown != is_shown(*tool);
    if (!server->tools_changed || server->known_list.len == 0)
        return;
    mw_auto(mw_buf) before = server->known_list;
    server->known_list = (mw_buf){0};
    write_list(&server->known_list, server);
    if (!mw_str_equal(mw_buf_str(&before), mw_buf_str(&server->known_list)))
        (void)mw_server_tell(server, "notifications/tools/list_changed", MW_STR(""), NULL);
}

void mcpw_server_refresh(mcpw_server *server)
{
    if (!server->is_done && server->known_list.len > 0)
        mw_defer(&server->review, server->loop, review);
}

static void note_change(mcpw_server *server)
{
    server->tools_changed = true;
    mcpw_server_refresh(server);
}

static void insert(mw_toolset *set, const mcpw_tool_spec *spec)
{
    mw_arena *arena = &set->arena;
    mw_served_tool *tool = mw_new(arena, mw_served_tool);
    if (!tool)
        return;
    tool->spec = (mcpw_tool_spec){
        .name = mw_strdup(arena, spec->name),
        .definition = mw_strdup(arena, spec->definition),
        .aliases = mw_strv_dup(arena, spec->aliases),
        .on_call = spec->on_call,
        .visibility = spec->visibility,
        .data = spec->data,
    };
    if (arena->failed)
        return;
    mw_push(arena, &set->all, tool);
    mw_map_put(arena, &set->by_name, mw_cstr(tool->spec.name), tool);
    for (const char *const *alias = tool->spec.aliases; alias && *alias; alias++)
        if (!find(set, mw_cstr(*alias)))
            mw_map_put(arena, &set->by_name, mw_cstr(*alias), tool);
}

static mcpw_status write_definition(mw_buf *out, const mcpw_tool_spec *spec, mcpw_error **error)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(out);
    const mw_node *object = NULL;
    mw_put_open(out, NULL, '{');
    mw_put_text(out, "name", mw_cstr(spec->name));
    if (spec->definition) {
        MW_TRY(mw_read_object(&object, &arena, spec->definition, "`definition`", error));
        mw_put_members(out, object, MW_WORDS("name"));
    } else if (spec->description) {
        mw_put_text(out, "description", mw_utf8_clean(&arena, mw_cstr(spec->description)));
    }
    const char *const parts[][2] = {
        {"inputSchema",
         spec->input_schema ? spec->input_schema : "{\"type\":\"object\",\"properties\":{}}"},
        {"outputSchema", spec->output_schema},
        {"annotations", spec->annotations},
    };
    for (size_t i = 0; !spec->definition && i < MW_COUNT(parts); i++) {
        if (!parts[i][1])
            continue;
        MW_TRY(mw_read_object(&object, &arena, parts[i][1], parts[i][0], error));
        mw_put_json(out, parts[i][0], object->raw);
    }
    mw_buf_putc(out, '}');
    return mw_buf_status(out, error);
}

static mcpw_status check_name(const mcpw_server *server, const char *name, mcpw_error **error)
{
    if (!name || !*name || mw_utf8_find_invalid(mw_cstr(name)))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "a tool's name is missing, or is not UTF-8");
    if (find(&server->tools, mw_cstr(name)))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "there is already a tool \"%s\"", name);
    return MCPW_OK;
}

mcpw_status mcpw_server_add_tool(mcpw_server *server, const mcpw_tool_spec *tool,
                                 mcpw_error **error)
{
    mcpw_tool_spec spec;
    mw_auto(mw_buf) definition = {0};
    MW_TRY(mw_options_copy(&spec, sizeof spec, tool, error));
    MW_TRY(check_name(server, spec.name, error));
    for (const char *const *alias = spec.aliases; alias && *alias; alias++)
        MW_TRY(check_name(server, *alias, error));
    if (!spec.on_call)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "`on_call` is NULL");
    MW_TRY(write_definition(&definition, &spec, error));
    spec.definition = definition.data;
    insert(&server->tools, &spec);
    note_change(server);
    return mw_arena_status(&server->tools.arena, error);
}

/* An arena gives nothing back, so the tools move out of one that is mostly dead. */
static void compact(mw_toolset *set)
{
    mw_toolset fresh = {0};
    mw_each(tool, &set->all)
        if (!(*tool)->is_removed)
            insert(&fresh, &(*tool)->spec);
    if (fresh.arena.failed) {
        mw_arena_cleanup(&fresh.arena);
        return;
    }
    mw_arena_cleanup(&set->arena);
    *set = fresh;
}

bool mcpw_server_remove_tool(mcpw_server *server, const char *name)
{
    mw_toolset *set = &server->tools;
    mw_served_tool *tool = find(set, mw_cstr(name));
    if (!tool)
        return false;
    tool->is_removed = true;
    if (++set->removed > set->all.count / 2)
        compact(set);
    note_change(server);
    return true;
}

void mw_tools_list(mcpw_request *request)
{
    mcpw_server *server = request->server;
    if (mw_string(mw_get(request->params, "cursor"))) {
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The list has no further page");
        return;
    }
    mw_buf_cleanup(&server->known_list);
    write_list(&server->known_list, server);
    mw_request_reply_with(request, &server->known_list);
}

static void refuse_unknown(mcpw_request *request, const char *name)
{
    mw_strings names = {0};
    mw_each(tool, &request->server->tools.all)
        if (is_shown(*tool))
            mw_push(&request->arena, &names, (*tool)->spec.name);
    const char *meant = mw_nearest(name, mw_strv(&names));
    mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "Unknown tool \"%s\"%s", name,
                      meant ? mw_format(&request->arena, "; did you mean \"%s\"?", meant) : "");
}

void mw_tools_call(mcpw_request *request)
{
    mcpw_server *server = request->server;
    const mw_node *name = mw_get(request->params, "name");
    const mw_served_tool *tool = find(&server->tools, mw_string_bytes(name));
    if (!mw_is(name, MW_STRING))
        mw_request_refuse(request, MW_RPC_INVALID_PARAMS, "The call has no \"name\"");
    else if (tool)
        tool->spec.on_call(tool->spec.data, request);
    else
        refuse_unknown(request, name->text.ptr);
}
