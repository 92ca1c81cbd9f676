/* Frames a client's servers as that client would, decides what it defers, and counts the text. */
#include "gateway/connect/sent.h"

#include "clients/config/config.h"

static const char common_tokenizer[] = "cl100k_base";

/*
 * We hold only the size of a client's own text, in cl100k_base. Other tokenizers are taken to
 * count that text as much higher as they count this sample of the same kind.
 */
static const char sample[] =
    "{\"name\":\"read_page\",\"description\":\"Returns one page of a document from a server. Ask "
    "for the list of documents first, because only the addresses in that list can be read.\","
    "\"parameters\":{\"type\":\"object\",\"properties\":{\"address\":{\"type\":\"string\","
    "\"description\":\"The address of the document, exactly as it was listed.\"}}}}";
enum {
    SAMPLE_TOKENS = 67
};

typedef struct mw_cached_counter {
    const char *name;
    mw_token_counter counter;
} mw_cached_counter;

typedef struct count {
    const mw_cached_counter *by;
    int64_t tokens;
} count;

typedef struct counted_text {
    mw_str text;
    mw_list(count) counts;
} counted_text;

void mw_model_counters_init(mw_model_counters *counters, const mcpw_context *ctx,
                            const mcpw_tokenizer *chosen)
{
    *counters = (mw_model_counters){.ctx = ctx, .chosen = chosen};
}

void mw_model_counters_cleanup(mw_model_counters *counters)
{
    mw_each(cached, &counters->opened)
        mw_token_counter_cleanup(&(*cached)->counter);
    mw_arena_cleanup(&counters->arena);
}

mcpw_status mw_model_counters_status(const mw_model_counters *counters, mcpw_error **error)
{
    mw_each(cached, &counters->opened)
        MW_TRY(mw_token_counter_status(&(*cached)->counter, error));
    return mw_arena_status(&counters->arena, error);
}

/* Returns NULL once memory has run out. */
static mw_cached_counter *counter_named(mw_model_counters *counters, const char *name)
{
    name = counters->chosen ? mcpw_tokenizer_name(counters->chosen) : name;
    mw_each(cached, &counters->opened)
        if (mw_equal((*cached)->name, name))
            return *cached;
    mw_cached_counter *cached = mw_new(&counters->arena, mw_cached_counter);
    if (cached)
        mw_push(&counters->arena, &counters->opened, cached);
    if (!cached || counters->arena.failed)
        return NULL;
    cached->name = name;
    mw_token_counter *counter = &cached->counter;
    if (!counters->chosen)
        (void)mcpw_tokenizer_open(&counter->owned, name, &counter->error);
    counter->tokenizer = counters->chosen ? counters->chosen : counter->owned;
    return cached;
}

/* A key made of where a text is and how long, rather than of what it says. */
static mw_str address_of(const mw_str *text)
{
    return (mw_str){(const char *)text, sizeof *text};
}

/* The counters keep one copy of each text. Returns NULL for an empty one, or without memory. */
static counted_text *remember(mw_model_counters *counters, mw_str text)
{
    counted_text *known = mw_map_get(&counters->copies, address_of(&text));
    known = known ? known : mw_map_get(&counters->texts, text);
    if (!known && text.len > 0 && (known = mw_new(&counters->arena, counted_text))) {
        known->text = mw_str_dup(&counters->arena, text);
        mw_map_put(&counters->arena, &counters->texts, known->text, known);
        mw_map_put(&counters->arena, &counters->copies, address_of(&known->text), known);
    }
    return known;
}

static int64_t count_once(mw_model_counters *counters, const char *tokenizer, counted_text *known)
{
    mw_cached_counter *cached = known ? counter_named(counters, tokenizer) : NULL;
    if (!cached)
        return 0;
    mw_each(earlier, &known->counts)
        if (earlier->by == cached)
            return earlier->tokens;
    int64_t tokens = mw_weigh_text(&cached->counter, known->text);
    mw_push(&counters->arena, &known->counts, (count){cached, tokens});
    return tokens;
}

static int64_t weigh(mw_model_counters *counters, const char *tokenizer, mw_str text)
{
    return count_once(counters, tokenizer, remember(counters, text));
}

/* Returns the counters' own copy of the text. */
static mw_str count_ahead(mw_model_counters *counters, const mw_model *model, mw_str text)
{
    counted_text *known = remember(counters, text);
    (void)count_once(counters, model->tokenizer, known);
    return known ? known->text : MW_STR("");
}

const mw_framed_tools *mw_frame_ahead(mw_model_counters *counters, const mw_model *model,
                                      const mw_server_tools *offer)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&counters->arena);
    mw_framed_tools *tools = mw_new(&counters->arena, mw_framed_tools);
    if (!tools)
        return NULL;
    *tools = mw_frame_tools(&scratch, model, offer);
    tools->eager = count_ahead(counters, model, tools->eager);
    tools->deferrable = count_ahead(counters, model, tools->deferrable);
    tools->mentions = mw_str_dup(&counters->arena, tools->mentions);
    return tools;
}

static void add_sent(mw_model_counters *counters, const mw_model *model, mw_cost *cost, mw_str text)
{
    counted_text *known = remember(counters, text);
    cost->sent += count_once(counters, model->tokenizer, known);
    cost->upfront += count_once(counters, common_tokenizer, known);
}

static void add_cost(mw_cost *total, mw_cost part)
{
    total->sent += part.sent;
    total->later += part.later;
    total->upfront += part.upfront;
    total->deferred |= part.deferred;
}

/* Each part of a client's own text stands once, however many servers call for it. */
typedef struct own_text {
    unsigned tokens[MW_OCCASION_COUNT];
} own_text;

static void call_for(own_text *own, const mw_wording *wording, const mw_server_tools *offer)
{
    const bool arises[MW_OCCASION_COUNT] = {
        [MW_FOR_ANY_SERVER] = true,
        [MW_FOR_INSTRUCTIONS] = offer->instructions.len > 0,
        [MW_FOR_RESOURCES] = offer->has_resources,
        [MW_FOR_LISTED_RESOURCES] = offer->lists_resources,
    };
    for (size_t i = 0; i < MW_OCCASION_COUNT; i++)
        if (arises[i])
            own->tokens[i] = MW_MAX(own->tokens[i], wording->own_tokens[i]);
}

static mw_cost weigh_own_text(mw_model_counters *counters, const mw_model *model, own_text own,
                              bool defers)
{
    int64_t tokens = defers ? model->treatment->search_tokens : 0;
    for (size_t i = 0; i < MW_OCCASION_COUNT; i++)
        tokens += own.tokens[i];
    mw_cost cost = {0};
    if (tokens > 0)
        add_sent(counters, model, &cost, mw_cstr(sample));
    return (mw_cost){.sent = tokens * cost.sent / SAMPLE_TOKENS,
                     .upfront = tokens * cost.upfront / SAMPLE_TOKENS};
}

mw_client_cost mw_weigh_client(mw_model_counters *counters, const mw_model *model,
                               mw_client_servers offers)
{
    mw_client_cost client = {.tokenizer = counters->chosen ? mcpw_tokenizer_name(counters->chosen)
                                                           : model->tokenizer};
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&counters->arena);
    mw_list(mw_framed_tools) framed = {0};
    mw_client_load load = {.context_window = model->window};
    mw_each(offer, &offers) {
        mw_framed_tools tools =
            offer->framed ? *offer->framed : mw_frame_tools(&scratch, model, offer);
        mw_push(&scratch, &framed, tools);
        load.tools += tools.count;
        load.tokens += weigh(counters, model->tokenizer, tools.deferrable);
    }

    own_text own = {0};
    for (size_t i = 0; i < framed.count; i++) {
        const mw_server_tools *offer = &offers.items[i];
        const mw_framed_tools *tools = &framed.items[i];
        const mw_presentation *view = mw_presentation_of(offer->entry->base.client);
        mw_cost cost = {.deferred = model->can_defer &&
                                    mw_entry_is_deferred(counters->ctx, offer->entry, load)};
        const mw_wording *wording = cost.deferred ? &view->deferred : &view->loaded;
        add_sent(counters, model, &cost, tools->eager);
        add_sent(counters, model, &cost,
                 mw_frame_server(&scratch, wording, offer,
                                 cost.deferred ? tools->mentions : MW_STR("")));
        if (cost.deferred)
            cost.later = weigh(counters, model->tokenizer, tools->deferrable);
        else
            add_sent(counters, model, &cost, tools->deferrable);
        call_for(&own, wording, offer);
        mw_push(&counters->arena, &client.servers, cost);
        add_cost(&client.total, cost);
    }
    client.own = weigh_own_text(counters, model, own, client.total.deferred);
    add_cost(&client.total, client.own);
    return client;
}
