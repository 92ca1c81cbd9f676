/*
 * Finds tokens that could be saved. So that nothing is counted twice, each part of a definition
 * goes to the first rule that applies: unused, then repeated, then too large.
 */
#include "commands/lint/internal.h"

#include "core/base/unicode.h"
#include "core/doc/json.h"

enum {
    LONG_DESCRIPTION = 1024, /* characters */
    LARGE_ENUM = 50,         /* values */
    LEAST_SUBSCHEMA = 200,   /* bytes, below which a repeat is not reported */
    LEAST_SENTENCE = 60,
    LEAST_REPEATED_TOKENS = 200,
};

static const mw_fault unused_definitions = {
    .rule = "unused-defs",
    .hint = "give each tool only the definitions that it refers to",
    .is_one_cause = true,
};
static const mw_fault repeated_subschema = {
    .rule = "repeated-schema",
    .hint = "spell it out once: use $ref within a tool, and merge tools that share it",
    .is_one_cause = true,
    .least_tokens = LEAST_REPEATED_TOKENS,
};
static const mw_fault repeated_text = {
    .rule = "repeated-text",
    .hint = "say it once, in the server's instructions",
    .is_one_cause = true,
    .least_tokens = LEAST_REPEATED_TOKENS,
};
static const mw_fault long_description = {
    .rule = "long-description",
    .hint = "keep it to 1024 characters, and move examples into a resource or an error message",
    .is_one_cause = true,
};
static const mw_fault large_enum = {
    .rule = "large-enum",
    .hint = "take a plain value, and list the choices when a wrong one comes",
    .is_one_cause = true,
};

static int64_t weigh_with_schema(mw_inspection *self, const mw_node *schema)
{
    const mw_node *parts[] = {schema, mw_get(self->tool.node, "name"),
                              mw_get(self->tool.node, "description")};
    mw_node members[MW_COUNT(parts)];
    mw_node tool = {.kind = MW_OBJECT};
    for (size_t i = 0; i < MW_COUNT(parts); i++) {
        if (!parts[i])
            continue;
        members[i] = *parts[i];
        members[i].key = parts[i] == schema ? MW_STR("inputSchema") : parts[i]->key;
        members[i].next = tool.first;
        tool.first = &members[i];
    }
    return mw_weigh_tool(self->counter, &tool).tokens;
}

static void check_definitions(mw_inspection *self)
{
    size_t count = self->tool.input.unused_definitions;
    if (count == 0)
        return;
    mw_auto(mw_buf) text = {0};
    mw_schema_write_pruned(&text, &self->tool.input);
    const mw_node *pruned = mw_json_tree(&self->scratch, mw_buf_keep(&self->scratch, &text), 0);
    mw_flag_waste(
        self, &unused_definitions, NULL, self->tool.tokens - weigh_with_schema(self, pruned),
        "the input schema has %zu unused definition%s in $defs", count, count == 1 ? "" : "s");
}

static bool is_repeat(mw_inspection *self, mw_map *seen, mw_str text, size_t least)
{
    if (text.len < least)
        return false;
    if (mw_map_get(seen, text))
        return true;
    mw_map_put(&self->arena, seen, text, seen);
    return false;
}

/* Returns how many bytes the first `*room` characters take, and deducts them from `*room`. */
static size_t take_room(mw_str text, size_t *room)
{
    mw_str rest = text;
    for (; *room > 0 && rest.len > 0; --*room)
        mw_utf8_next(&rest);
    return text.len - rest.len;
}

static void check_description(mw_inspection *self, const mw_node *owner)
{
    const mw_node *description = mw_get(owner, "description");
    mw_str rest = mw_string_bytes(description);
    size_t length = mw_utf8_length(rest);
    size_t room = LONG_DESCRIPTION;
    mw_auto(mw_buf) surplus = MW_CHILD_OF(&self->scratch);
    for (mw_str sentence; mw_next_sentence(&rest, &sentence);) {
        mw_str bare = mw_trim(sentence);
        if (is_repeat(self, &self->sentences, bare, LEAST_SENTENCE))
            mw_flag_waste(self, &repeated_text, description, mw_weigh_text(self->counter, bare),
                          "text is repeated, such as \"%s\"", mw_quote(self, bare));
        else
            mw_buf_add(&surplus, mw_str_skip(sentence, take_room(sentence, &room)));
    }
    if (length > LONG_DESCRIPTION)
        mw_flag_waste(self, &long_description, owner == self->tool.node ? NULL : owner,
                      mw_weigh_text(self->counter, mw_buf_str(&surplus)),
                      "a description is %zu characters long", length);
}

static void check_enum(mw_inspection *self, const mw_node *schema)
{
    const mw_node *choices = mw_get(schema, "enum");
    if (mw_is(choices, MW_ARRAY) && choices->count > LARGE_ENUM)
        mw_flag_waste(self, &large_enum, schema, mw_weigh_value(self->counter, choices),
                      "an enum has %u values", choices->count);
}

/* A short schema would have to stand in place of the copy. */
static int64_t saving_of_copy(mw_inspection *self, const mw_node *copy)
{
    return mw_weigh_value(self->counter, copy) -
           mw_weigh_text(self->counter, MW_STR("{\"type\":\"object\"}"));
}

void mw_lint_waste(mw_inspection *self)
{
    const mw_schema *schema = &self->tool.input;
    bool *holds_unused = mw_new_array(&self->scratch, bool, schema->all.count);
    bool *counted = mw_new_array(&self->scratch, bool, schema->all.count);
    if (!holds_unused || !counted)
        return;
    for (size_t i = schema->all.count; i-- > 1;)
        holds_unused[schema->all.items[i]->parent->index] |=
            holds_unused[i] || !schema->all.items[i]->used;

    check_definitions(self);
    check_description(self, self->tool.node);
    for (size_t i = 0; i < schema->all.count; i++) {
        const mw_subschema *sub = schema->all.items[i];
        counted[i] = !sub->used || (sub->parent && counted[sub->parent->index]);
        if (counted[i])
            continue;
        counted[i] =
            !holds_unused[i] && is_repeat(self, &self->subschemas, sub->node->raw, LEAST_SUBSCHEMA);
        if (counted[i]) {
            mw_flag_waste(self, &repeated_subschema, sub->node, saving_of_copy(self, sub->node),
                          "subschemas are repeated, the largest");
        } else {
            check_description(self, sub->node);
            check_enum(self, sub->node);
        }
    }
}
