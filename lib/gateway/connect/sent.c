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

typedef struct mw_scale {
    const char *name;
    mw_token_counter counter;
    mw_map counts; /* from a text to its int64_t */
} mw_scale;

void mw_scales_init(mw_scales *scales, const mcpw_context *ctx, const mcpw_tokenizer *chosen)
{
    *scales = (mw_scales){.ctx = ctx, .chosen = chosen};
}

void mw_scales_cleanup(mw_scales *scales)
{
    mw_each(scale, &scales->opened)
        mw_token_counter_cleanup(&(*scale)->counter);
    mw_arena_cleanup(&scales->arena);
}

mcpw_status mw_scales_status(const mw_scales *scales, mcpw_error **error)
{
    mw_each(scale, &scales->opened)
        MW_TRY(mw_token_counter_status(&(*scale)->counter, error));
    return mw_arena_status(&scales->arena, error);
}

/* Returns NULL once memory has run out. */
static mw_scale *scale_named(mw_scales *scales, const char *name)
{
    name = scales->chosen ? mcpw_tokenizer_name(scales->chosen) : name;
    mw_each(scale, &scales->opened)
        if (mw_equal((*scale)->name, name))
            return *scale;
    mw_scale *scale = mw_new(&scales->arena, mw_scale);
    if (scale)
        mw_push(&scales->arena, &scales->opened, scale);
    if (!scale || scales->arena.failed)
        return NULL;
    scale->name = name;
    mw_token_counter *counter = &scale->counter;
    if (!scales->chosen)
        (void)mcpw_tokenizer_open(&counter->owned, name, &counter->error);
    counter->tokenizer = scales->chosen ? scales->chosen : counter->owned;
    return scale;
}

static int64_t weigh(mw_scales *scales, const char *tokenizer, mw_str text)
{
    mw_scale *scale = text.len > 0 ? scale_named(scales, tokenizer) : NULL;
    if (!scale)
        return 0;
    int64_t *tokens = mw_map_get(&scale->counts, text);
    if (!tokens && (tokens = mw_new(&scales->arena, int64_t))) {
        *tokens = mw_weigh_text(&scale->counter, text);
        mw_map_put(&scales->arena, &scale->counts, mw_str_dup(&scales->arena, text), tokens);
    }
    return tokens ? *tokens : 0;
}

static void add_sent(mw_scales *scales, const mw_model *model, mw_cost *cost, mw_str text)
{
    cost->sent += weigh(scales, model->tokenizer, text);
    cost->upfront += weigh(scales, common_tokenizer, text);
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

static void call_for(own_text *own, const mw_wording *wording, const mw_offer *offer)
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

static mw_cost weigh_own_text(mw_scales *scales, const mw_model *model, own_text own, bool defers)
{
    int64_t tokens = defers ? model->treatment->search_tokens : 0;
    for (size_t i = 0; i < MW_OCCASION_COUNT; i++)
        tokens += own.tokens[i];
    mw_cost cost = {0};
    if (tokens > 0)
        add_sent(scales, model, &cost, mw_cstr(sample));
    return (mw_cost){.sent = tokens * cost.sent / SAMPLE_TOKENS,
                     .upfront = tokens * cost.upfront / SAMPLE_TOKENS};
}

mw_client_cost mw_weigh_client(mw_scales *scales, const mw_model *model, mw_offers offers)
{
    mw_client_cost client = {.tokenizer = scales->chosen ? mcpw_tokenizer_name(scales->chosen)
                                                         : model->tokenizer};
    mw_auto(mw_arena) scratch = MW_CHILD_OF(&scales->arena);
    mw_list(mw_framed_tools) framed = {0};
    mw_client_load load = {.context_window = model->window};
    mw_each(offer, &offers) {
        mw_framed_tools tools = mw_frame_tools(&scratch, model, offer);
        mw_push(&scratch, &framed, tools);
        load.tools += tools.count;
        load.tokens += weigh(scales, model->tokenizer, tools.deferrable);
    }

    own_text own = {0};
    for (size_t i = 0; i < framed.count; i++) {
        const mw_offer *offer = &offers.items[i];
        const mw_framed_tools *tools = &framed.items[i];
        const mw_presentation *view = mw_presentation_of(offer->entry->base.client);
        mw_cost cost = {.deferred = model->can_defer &&
                                    mw_entry_is_deferred(scales->ctx, offer->entry, load)};
        const mw_wording *wording = cost.deferred ? &view->deferred : &view->loaded;
        add_sent(scales, model, &cost, tools->eager);
        add_sent(scales, model, &cost,
                 mw_frame_server(&scratch, wording, offer,
                                 cost.deferred ? tools->mentions : MW_STR("")));
        if (cost.deferred)
            cost.later = weigh(scales, model->tokenizer, tools->deferrable);
        else
            add_sent(scales, model, &cost, tools->deferrable);
        call_for(&own, wording, offer);
        mw_push(&scales->arena, &client.servers, cost);
        add_cost(&client.total, cost);
    }
    client.own = weigh_own_text(scales, model, own, client.total.deferred);
    add_cost(&client.total, client.own);
    return client;
}
