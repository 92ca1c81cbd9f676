/* Works out what each client sends and holds, now and as planned. */
#include "commands/slim/slim.h"
#include "core/doc/json.h"

enum {
    /* What the proxy holds in front of one server, rounded up from docs/performance.md. */
    PROXY_MEMORY = 5 << 20,
};

typedef mw_list(mw_slim_row *) rows;

/* Behind the proxy, all clients that read an entry get what its owner planned. */
static const mw_slim_state *state_of(const mw_slim_row *row, mw_slim_time time)
{
    const mw_slim_state *shared = &row->owner->states[time];
    return shared->is_proxied ? shared : &row->states[time];
}

static rows listed_rows(mw_arena *arena, const mcpw_slim *slim, const char *client)
{
    rows found = {0};
    mw_each(row, &slim->rows)
        if ((*row)->tools && mw_equal((*row)->base.client, client))
            mw_push(arena, &found, *row);
    return found;
}

static mw_strings clients_of(mw_arena *arena, const mcpw_slim *slim)
{
    mw_strings found = {0};
    mw_each(row, &slim->rows)
        if ((*row)->tools && !mw_strv_has(mw_strv(&found), (*row)->base.client))
            mw_push(arena, &found, (*row)->base.client);
    return found;
}

/* A row has one client, and so one model. Each of its lists is therefore framed only once. */
static const mw_framed_tools *framed_once(mcpw_slim *slim, mw_slim_row *row, const mw_model *model,
                                          mw_server_tools offer, mw_str tools, bool allows_all)
{
    mw_each(known, &row->framings)
        if (known->tools == tools.ptr && known->allows_all == allows_all)
            return known->framed;
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    mw_entry entry = *row->entry;
    if (allows_all)
        entry.roles[MW_ROLE_ALLOW_TOOLS] = (mw_setting){0};
    offer.entry = &entry;
    offer.tools = mw_json_tree(&scratch, tools, 0);
    const mw_framed_tools *framed = mw_frame_ahead(&slim->counters, model, &offer);
    mw_push(&slim->arena, &row->framings, (mw_slim_framing){tools.ptr, allows_all, framed});
    return framed;
}

static mw_server_tools offer_of(mcpw_slim *slim, mw_slim_row *row, const mw_model *model,
                                mw_slim_time time)
{
    const mw_slim_state *state = state_of(row, time);
    mw_server_tools offer = {.entry = row->entry,
                             .reported_name = row->reported_name,
                             .instructions = state->offer.instructions,
                             .has_resources = row->has_resources,
                             .lists_resources = row->lists_resources};
    /* The entry's list of allowed tools still lacks the read_ref that the plan adds to it. */
    bool allows_all =
        time == MW_PLANNED && row->owner->base.trims && row->entry->roles[MW_ROLE_ALLOW_TOOLS].node;
    offer.framed = framed_once(slim, row, model, offer, state->offer.tools, allows_all);
    return offer;
}

/* Sets the figures in the states of the client's rows, and returns their sum and the client's own.
 */
static int64_t count_client(mcpw_slim *slim, mcpw_slim_client *client, mw_slim_time time)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&slim->arena);
    rows own = listed_rows(&scratch, slim, client->client);
    if (own.count == 0)
        return 0;
    mw_model model =
        mw_model_of(&scratch, slim->config, own.items[0]->entry, slim->scan.context_window);
    rows running = {0};
    mw_client_servers offers = {0};
    mw_each(row, &own) {
        (*row)->states[time].upfront_tokens = 0;
        if (!state_of(*row, time)->offer.tools.ptr)
            continue;
        mw_push(&scratch, &running, *row);
        mw_push(&scratch, &offers, offer_of(slim, *row, &model, time));
    }
    if (scratch.failed)
        return 0;
    mw_client_cost cost = mw_weigh_client(&slim->counters, &model, offers);
    for (size_t i = 0; i < MW_MIN(cost.servers.count, running.count); i++) {
        running.items[i]->states[time].upfront_tokens = cost.servers.items[i].sent;
        running.items[i]->states[time].is_deferred = cost.servers.items[i].deferred;
    }
    client->model = mw_strdup(&slim->arena, model.name);
    client->assumption = mw_strdup(&slim->arena, model.assumption);
    client->tokenizer = mw_strdup(&slim->arena, cost.tokenizer);
    return cost.total.sent;
}

mcpw_status mw_slim_count(mcpw_slim *slim, mw_slim_time time, mcpw_error **error)
{
    mw_strings clients = clients_of(&slim->arena, slim);
    mw_each(id, &clients)
        count_client(slim, &(mcpw_slim_client){.client = *id}, time);
    MW_TRY(mw_model_counters_status(&slim->counters, error));
    return mw_arena_status(&slim->arena, error);
}

static void add_memory(int64_t *sum, const mw_slim_row *row, mw_slim_time time)
{
    const mw_slim_state *state = state_of(row, time);
    if (row->base.memory_bytes < 0)
        return;
    *sum = MW_MAX(*sum, 0);
    if (state->offer.tools.ptr)
        *sum += state->is_proxied ? PROXY_MEMORY : row->base.memory_bytes;
}

static mcpw_slim_client sum_of(mcpw_slim *slim, const char *id)
{
    mcpw_slim_client client = {.client = id, .now_memory_bytes = -1, .planned_memory_bytes = -1};
    client.now_upfront_tokens = count_client(slim, &client, MW_NOW);
    client.planned_upfront_tokens = count_client(slim, &client, MW_PLANNED);
    rows own = listed_rows(&slim->arena, slim, id);
    mw_each(each, &own) {
        mw_slim_row *row = *each;
        row->base.deferred = row->states[MW_DIRECT].is_deferred;
        row->base.now_upfront_tokens = row->states[MW_NOW].upfront_tokens;
        row->base.planned_upfront_tokens = row->states[MW_PLANNED].upfront_tokens;
        add_memory(&client.now_memory_bytes, row, MW_NOW);
        add_memory(&client.planned_memory_bytes, row, MW_PLANNED);
    }
    return client;
}

mcpw_status mw_slim_sum_up(mcpw_slim *slim, mcpw_error **error)
{
    MW_TRY(mw_slim_count(slim, MW_DIRECT, error));
    mw_strings clients = clients_of(&slim->arena, slim);
    slim->clients = (__typeof__(slim->clients)){0};
    mw_each(id, &clients)
        mw_push(&slim->arena, &slim->clients, sum_of(slim, *id));
    MW_TRY(mw_model_counters_status(&slim->counters, error));
    return mw_arena_status(&slim->arena, error);
}
