/* The forms of MCP's messages, as versions 1 and 2 of the TypeScript SDK check them. */
#include "protocol/client/forms.h"

#include "core/doc/json.h"
#include "core/doc/writer.h"

enum {
    /* No form looks deeper than this. */
    FORM_DEPTH = 4
};

struct mw_message_form {
    const char *key;
    mw_kind kind;
    bool is_required;
    const char *const *choices;     /* of a string */
    const mw_message_form *members; /* ends in {0}; other members may be anything */
    const mw_message_form *each;    /* the form of every item, or of every member */
};

#define MEMBERS(...) .members = ((const mw_message_form[]){__VA_ARGS__, {0}})
#define EACH(...) .each = (&(const mw_message_form){.kind = __VA_ARGS__})
#define REQUIRED .is_required = true

/* clang-format off */
static const mw_message_form icon = {.kind = MW_OBJECT, MEMBERS(
    {"src", MW_STRING, REQUIRED},
    {"mimeType", .kind = MW_STRING},
    {"sizes", MW_ARRAY, EACH(MW_STRING)})};

static const mw_message_form capabilities[] = {
    {"tools", MW_OBJECT, MEMBERS({"listChanged", .kind = MW_BOOL})},
    {"prompts", MW_OBJECT, MEMBERS({"listChanged", .kind = MW_BOOL})},
    {"resources", MW_OBJECT, MEMBERS({"listChanged", .kind = MW_BOOL},
                                     {"subscribe", .kind = MW_BOOL})},
    {"logging", .kind = MW_OBJECT},
    {"completions", .kind = MW_OBJECT},
    {"tasks", .kind = MW_OBJECT},
    {"experimental", MW_OBJECT, EACH(MW_OBJECT)},
    {"extensions", MW_OBJECT, EACH(MW_OBJECT)},
    {0},
};

const mw_message_form mw_initialize_form = {.kind = MW_OBJECT, MEMBERS(
    {"capabilities", MW_OBJECT, REQUIRED, .members = capabilities},
    {"serverInfo", MW_OBJECT, REQUIRED, MEMBERS(
        {"name", MW_STRING, REQUIRED},
        {"version", MW_STRING, REQUIRED},
        {"title", .kind = MW_STRING},
        {"description", .kind = MW_STRING},
        {"websiteUrl", .kind = MW_STRING},
        {"icons", MW_ARRAY, .each = &icon})},
    {"instructions", .kind = MW_STRING},
    {"_meta", .kind = MW_OBJECT})};

const mw_message_form mw_discover_form = {.kind = MW_OBJECT, MEMBERS(
    {"capabilities", MW_OBJECT, REQUIRED, .members = capabilities},
    {"instructions", .kind = MW_STRING},
    {"_meta", .kind = MW_OBJECT})};

static const mw_message_form tool_fields[] = {
    {"name", MW_STRING, REQUIRED},
    {"inputSchema", MW_OBJECT, REQUIRED},
    {"outputSchema", .kind = MW_OBJECT},
    {"title", .kind = MW_STRING},
    {"description", .kind = MW_STRING},
    {"icons", MW_ARRAY, .each = &icon},
    {"execution", MW_OBJECT, MEMBERS(
        {"taskSupport", MW_STRING, .choices = MW_WORDS("forbidden", "optional", "required")})},
    {"_meta", .kind = MW_OBJECT},
    {"annotations", MW_OBJECT, MEMBERS(
        {"title", .kind = MW_STRING},
        {"readOnlyHint", .kind = MW_BOOL},
        {"destructiveHint", .kind = MW_BOOL},
        {"idempotentHint", .kind = MW_BOOL},
        {"openWorldHint", .kind = MW_BOOL})},
    {0},
};

const mw_message_form mw_tool_form = {.kind = MW_OBJECT, .members = tool_fields};

static const mw_message_form schema_root[] = {
    {"properties", MW_OBJECT, EACH(MW_OBJECT)},
    {"required", MW_ARRAY, EACH(MW_STRING)},
    {0},
};

static const mw_message_form tool_schemas = {.kind = MW_OBJECT, MEMBERS(
    {"inputSchema", MW_OBJECT, .members = schema_root},
    {"outputSchema", MW_OBJECT, .members = schema_root})};

/* A modern client takes any structured content, so its form starts at the second member. */
static const mw_message_form result_members[] = {
    {"structuredContent", .kind = MW_OBJECT},
    {"content", MW_ARRAY, EACH(MW_OBJECT, MEMBERS({"annotations", .kind = MW_OBJECT},
                                                  {"_meta", .kind = MW_OBJECT}))},
    {"isError", .kind = MW_BOOL},
    {"_meta", .kind = MW_OBJECT},
    {0},
};
/* clang-format on */

static const mw_message_form *form_of(const mw_message_form *parent, const mw_node *child)
{
    for (const mw_message_form *member = parent->members; member && member->key; member++)
        if (mw_str_is(child->key, member->key))
            return member;
    return parent->each;
}

static bool has_kind(const mw_message_form *form, const mw_node *value)
{
    return value->kind == form->kind &&
           (!form->choices || mw_strv_has_str(form->choices, value->text));
}

static bool is_complete(const mw_message_form *form, const mw_node *object)
{
    for (const mw_message_form *member = form->members; member && member->key; member++)
        if (member->is_required && !mw_is(mw_get(object, member->key), member->kind))
            return false;
    return true;
}

static bool fits(const mw_message_form *form, const mw_node *value)
{
    if (!has_kind(form, value) || !is_complete(form, value))
        return false;
    mw_each_child(child, value) {
        const mw_message_form *inner = form_of(form, child);
        if (inner && !fits(inner, child))
            return false;
    }
    return true;
}

typedef struct checker {
    mw_arena *arena;
    mw_misfit_fn *on_misfit;
    void *data;
} checker;

static const char *member_path(const checker *self, const char *path, const char *key)
{
    return mw_format(self->arena, "%s%s%s", path, *path ? "." : "", key);
}

static const char *problem_of(const checker *self, const mw_message_form *form,
                              const mw_node *value)
{
    if (value->kind == form->kind)
        return "is none of the values that MCP allows";
    return mw_format(self->arena, "has the wrong type, being %s and not %s", mw_kind_name(value),
                     mw_kind_name(&(mw_node){.kind = form->kind}));
}

static void check_inside(const checker *self, const mw_message_form *form, const mw_node *value,
                         const char *path)
{
    for (const mw_message_form *member = form->members; member && member->key; member++)
        if (member->is_required && !mw_get(value, member->key))
            self->on_misfit(self->data, member_path(self, path, member->key), "is missing", !*path);
    size_t count = 0;
    mw_each_child(child, value) {
        const mw_message_form *inner = form_of(form, child);
        size_t index = count++;
        if (!inner || fits(inner, child))
            continue;
        const char *place = value->kind == MW_ARRAY ? mw_format(self->arena, "%s[%zu]", path, index)
                                                    : member_path(self, path, child->key.ptr);
        if (has_kind(inner, child))
            check_inside(self, inner, child, place);
        else
            self->on_misfit(self->data, place, problem_of(self, inner, child),
                            inner->is_required && !*path);
    }
}

void mw_form_check(mw_arena *arena, const mw_message_form *form, const mw_node *object,
                   mw_misfit_fn *on_misfit, void *data)
{
    check_inside(&(checker){arena, on_misfit, data}, form, object, "");
}

/* PHP writes an empty map as [], and a capability or a schema may be given as true. */
static bool means_empty_object(const mw_message_form *form, const mw_node *value)
{
    return form->kind == MW_OBJECT && is_complete(form, NULL) && value->kind != MW_NULL &&
           !mw_is_false(value);
}

typedef enum mending {
    ALL_MISFITS,
    ONLY_NULLS, /* Any other misfit may hold data. */
} mending;

static void put_mended(mw_buf *out, const char *key, const mw_message_form *form,
                       const mw_node *value, mending what)
{
    bool is_array = value->kind == MW_ARRAY;
    mw_put_open(out, key, is_array ? '[' : '{');
    mw_each_child(child, value) {
        const mw_message_form *inner = form_of(form, child);
        const char *child_key = is_array ? NULL : child->key.ptr;
        bool stays = !inner || fits(inner, child) ||
                     (what == ONLY_NULLS && child->kind != MW_NULL && !has_kind(inner, child));
        if (stays && is_array)
            mw_put_json(out, NULL, child->raw);
        else if (stays)
            mw_put_member(out, child);
        else if (has_kind(inner, child) && is_complete(inner, child))
            put_mended(out, child_key, inner, child, what);
        else if (means_empty_object(inner, child))
            mw_put_json(out, child_key, MW_STR("{}"));
    }
    mw_buf_putc(out, is_array ? ']' : '}');
}

static mw_str mend(mw_arena *arena, const mw_message_form *form, mw_str json, mending what)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *root = mw_json_tree(&scratch, json, FORM_DEPTH);
    if (!mw_is(root, MW_OBJECT) || fits(form, root))
        return json;
    mw_auto(mw_buf) text = {0};
    put_mended(&text, NULL, form, root, what);
    mw_str mended = mw_buf_keep(arena, &text);
    return arena->failed ? json : mended;
}

mw_str mw_mend_capabilities(mw_arena *arena, mw_str json)
{
    return mend(arena, &(mw_message_form){.kind = MW_OBJECT, .members = capabilities}, json,
                ALL_MISFITS);
}

mw_str mw_mend_tool(mw_arena *arena, mw_str json)
{
    /* Nearly every tool fits both forms, and one reading shows that. */
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    const mw_node *root = mw_json_tree(&scratch, json, FORM_DEPTH);
    if (!mw_is(root, MW_OBJECT) || (fits(&mw_tool_form, root) && fits(&tool_schemas, root)))
        return json;
    return mend(arena, &tool_schemas, mend(arena, &mw_tool_form, json, ALL_MISFITS), ALL_MISFITS);
}

static bool has_misplaced_null(mw_str json)
{
    static const char *const keys[] = {
        "\"structuredContent\":", "\"isError\":", "\"_meta\":", "\"annotations\":"};
    for (const char *at; (at = mw_find(json, MW_STR("null")));) {
        mw_str before = mw_trim(mw_str_between(json.ptr, at));
        for (size_t i = 0; i < MW_COUNT(keys); i++)
            if (mw_ends_with(before, keys[i]))
                return true;
        json = mw_str_between(at + 1, json.ptr + json.len);
    }
    return false;
}

mw_str mw_mend_result(mw_arena *arena, mw_str json, bool is_for_modern)
{
    mw_message_form form = {.kind = MW_OBJECT, .members = &result_members[is_for_modern ? 1 : 0]};
    return has_misplaced_null(json) ? mend(arena, &form, json, ONLY_NULLS) : json;
}
