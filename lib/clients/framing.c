/* Fills a client's templates with what a server offers. */
#include "clients/framing.h"

#include "clients/config/config.h"
#include "core/base/unicode.h"
#include "core/doc/stringify.h"

typedef struct blank {
    const char *word;
    mw_str text;
} blank;

/* Only the template is searched for blanks, so a $ in a server's own text stays as it is. */
static void fill(mw_buf *out, const char *template, const blank *blanks)
{
    for (mw_str rest = mw_cstr(template); rest.len > 0;) {
        mw_str plain = mw_until(rest, "$");
        mw_buf_add(out, plain);
        rest = mw_str_skip(rest, plain.len + 1);
        mw_str word = mw_span(rest, mw_is_upper, "");
        rest = mw_str_skip(rest, word.len);
        for (const blank *each = blanks; each->word; each++)
            if (mw_str_is(word, each->word))
                mw_buf_add(out, each->text);
    }
}

/* A limit of 0 is none. */
static mw_str cut_to(mw_arena *arena, mw_str text, unsigned characters)
{
    if (characters == 0 || text.len <= characters)
        return text;
    mw_str rest = text;
    for (unsigned i = 0; i < characters && rest.len > 0; i++)
        mw_utf8_next(&rest);
    if (rest.len == 0)
        return text;
    return mw_cstr(mw_format(arena, "%.*s...", (int)(text.len - rest.len), text.ptr));
}

static mw_str quoted(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) json = {0};
    mw_stringify_string(&json, text);
    return mw_buf_keep(arena, &json);
}

static bool is_shown(const mw_presentation *view, const mw_server_tools *offer, const mw_node *tool)
{
    const mw_node *audience = mw_get_path(tool, "_meta.ui.visibility");
    if (view->hides_app_tools && mw_is(audience, MW_ARRAY) &&
        !mw_has_string(audience, MW_STR("model")))
        return false;
    return mcpw_entry_allows_tool(&offer->entry->base, mw_string_bytes(mw_get(tool, "name")).ptr);
}

static size_t byte_limit_of(const mw_schema_rules *rules, const mw_entry *entry)
{
    int64_t set = 0;
    if (rules->byte_limit_key)
        mw_integer(mw_entry_get(entry, rules->byte_limit_key).node, &set);
    return set > 0 ? (size_t)set : rules->byte_limit;
}

bool mw_frames_alike(const mw_model *a, const mw_model *b)
{
    return a->treatment == b->treatment && mw_equal(a->definition, b->definition);
}

mw_framed_tools mw_frame_tools(mw_arena *arena, const mw_model *model, const mw_server_tools *offer)
{
    const mcpw_entry *entry = &offer->entry->base;
    const mw_presentation *view = mw_presentation_of(entry->client);
    const char *mention = view->deferred.mention ? view->deferred.mention : "$NAME\n";
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_auto(mw_buf) eager = {0};
    mw_auto(mw_buf) deferrable = {0};
    mw_auto(mw_buf) mentions = {0};
    const mw_schema_rules *rules = &model->treatment->schemas;
    size_t byte_limit = byte_limit_of(rules, offer->entry);
    int64_t count = 0;
    mw_each_child(tool, offer->tools) {
        if (!is_shown(view, offer, tool))
            continue;
        mw_arena_reset(&scratch);
        const char *name = mw_string_bytes(mw_get(tool, "name")).ptr;
        mw_str description = mw_string_bytes(mw_get(tool, "description"));
        mw_auto(mw_buf) schema = MW_CHILD_OF(arena);
        mw_rewrite_schema(&schema, mw_get(tool, "inputSchema"), rules, byte_limit);
        const blank blanks[] = {
            {"NAME",
             mw_cstr(mw_presented_name(&scratch, view, entry->name, offer->reported_name, name))},
            {"BARE", mw_cleaned_name(&scratch, view, mw_cstr(name))},
            {"DESCRIPTION",
             quoted(&scratch, cut_to(&scratch, description, view->description_limit))},
            {"SCHEMA", mw_buf_str(&schema)},
            {0},
        };
        bool is_eager =
            view->eager_meta && mw_is_true(mw_get(mw_get(tool, "_meta"), view->eager_meta));
        fill(is_eager ? &eager : &deferrable, model->definition, blanks);
        if (!is_eager && view->deferral == MW_DEFER_NAMES)
            fill(&mentions, mention, blanks);
        count++;
    }
    return (mw_framed_tools){count, mw_buf_keep(arena, &eager), mw_buf_keep(arena, &deferrable),
                             mw_buf_keep(arena, &mentions)};
}

mw_str mw_frame_server(mw_arena *arena, const mw_wording *wording, const mw_server_tools *offer,
                       mw_str mentions)
{
    const mcpw_entry *entry = &offer->entry->base;
    mw_str instructions = offer->instructions;
    if (wording->first_line_only)
        instructions = mw_until(mw_trim(instructions), "\r\n");
    instructions = cut_to(arena, instructions, wording->instruction_limit);
    const blank blanks[] = {
        {"SERVER", mw_cstr(entry->name)},
        {"LABEL", mw_cleaned_name(arena, mw_presentation_of(entry->client), mw_cstr(entry->name))},
        {"INSTRUCTIONS", instructions},
        {"QUOTED", quoted(arena, instructions)},
        {"TOOLS", mentions},
        {0},
    };
    mw_auto(mw_buf) text = {0};
    if (instructions.len > 0 && wording->instructed) {
        fill(&text, wording->instructed, blanks);
    } else {
        fill(&text, wording->server ? wording->server : "$TOOLS", blanks);
        mw_buf_add(&text, instructions);
    }
    return mw_buf_keep(arena, &text);
}
