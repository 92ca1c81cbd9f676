/* The arguments of a call. No error quotes a value, which may be a secret. */
#include "gateway/tools/arguments.h"

#include "core/base/encoding.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "core/doc/writer.h"
#include "core/os/file.h"
#include "core/os/path.h"
#include "text/result/marks.h"

typedef struct argument {
    mw_parameter parameter;
    mw_list(mw_str) texts; /* from the words */
    const mw_node *value;
} argument;

typedef struct builder {
    mw_arena *arena;
    const mcpw_context *ctx;
    const mw_parameters *parameters;
    mw_list(argument *) given;
    mw_map by_name;
    bool has_read_stdin;
} builder;

static mcpw_status find_parameter(mw_parameter *out, builder *self, mw_str name, mcpw_error **error)
{
    mw_strings names = {0};
    mw_each(parameter, &self->parameters->all) {
        *out = *parameter;
        if (mw_str_equal(parameter->name, name))
            return MCPW_OK;
        mw_push(self->arena, &names, parameter->name.ptr);
    }
    name = mw_str_dup(self->arena, name);
    const char *meant = mw_nearest(name.ptr, mw_strv(&names));
    /* Where any name is allowed, only a slip of one letter is taken for a mistake. */
    if (meant && (!self->parameters->open || mw_edit_distance(name, mw_cstr(meant)) <= 1))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "there is no argument \"%s\"; did you mean \"%s\"?", name.ptr, meant);
    if (!self->parameters->open)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "there is no argument \"%s\"", name.ptr);
    *out = (mw_parameter){.name = name};
    return MCPW_OK;
}

static mcpw_status find_argument(argument **out, builder *self, mw_str name, mcpw_error **error)
{
    *out = mw_map_get(&self->by_name, name);
    if (*out)
        return MCPW_OK;
    *out = mw_new(self->arena, argument);
    if (!*out)
        return mw_fail_memory(error);
    MW_TRY(find_parameter(&(*out)->parameter, self, name, error));
    mw_map_put(self->arena, &self->by_name, name, *out);
    mw_push(self->arena, &self->given, *out);
    return MCPW_OK;
}

static const mw_node *parse(mw_arena *arena, mw_str text)
{
    mw_doc doc;
    (void)mw_json_read(&doc, arena, text, (mw_json_options){.depth = 2});
    return doc.root;
}

static mcpw_status take_json(builder *self, const char *json, mcpw_error **error)
{
    mw_doc doc;
    mcpw_status status =
        mw_json_read(&doc, self->arena, mw_cstr(json), (mw_json_options){.depth = 2});
    MW_TRY(mw_arena_status(self->arena, error));
    if (!mw_is(doc.root, MW_OBJECT))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the arguments are not a JSON object: %s",
                       status == MCPW_OK ? mw_kind_name(doc.root) : doc.error.message);
    mw_each_child(member, doc.root) {
        argument *found = NULL;
        MW_TRY(find_argument(&found, self, member->key, error));
        found->value = member;
    }
    return MCPW_OK;
}

static mcpw_status read_file(mw_str *text, builder *self, const char *path, mcpw_error **error)
{
    const mcpw_context *ctx = self->ctx;
    if (!mw_equal(path, "-"))
        return mw_file_read(text, self->arena, mw_path_resolve(self->arena, ctx->directory, path),
                            ctx->max_file_bytes, error);
    if (self->has_read_stdin)
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "only one argument can come from the standard input");
    self->has_read_stdin = true;
    return mw_stdin_read(text, self->arena, ctx, error);
}

/* Moves `*word` past the value, if that is a word of its own. */
static mcpw_status take_word(builder *self, const char *const **word, mcpw_error **error)
{
    mw_str value = mw_cstr(**word);
    mw_str name = value;
    if (!mw_starts_with(value, "--"))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "an argument has no name; write --NAME=VALUE");
    mw_split(&value, '=', &name);
    bool from_file = mw_ends_with(name, "@");
    name.len -= from_file;
    argument *found = NULL;
    MW_TRY(find_argument(&found, self, mw_str_skip(name, 2), error));

    const char *next = (*word)[1];
    bool is_switch =
        (found->parameter.value.types & ~MW_TYPE_NULL) == MW_TYPE_BOOLEAN && !from_file;
    /* A forgotten value must not swallow the next argument, or the tool would run without it. */
    if (!value.ptr && next && !mw_starts_with(mw_cstr(next), "--"))
        value = mw_cstr(*++*word);
    else if (!value.ptr && is_switch)
        value = MW_STR("true");
    else if (!value.ptr)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "%.*s needs a value", MW_STR_ARG(name));
    if (from_file) {
        const char *path = value.ptr;
        MW_TRY(read_file(&value, self, path, error));
        MW_TRY(mw_refuse_wide(value, mw_equal(path, "-") ? "the standard input" : path, error));
    }
    if (from_file && mw_text_is_partial(self->arena, self->ctx, value))
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "the text for %.*s is a partial result; get all of it with `mcpw ref REF`, "
                       "or call again with --result-budget 0",
                       MW_STR_ARG(name));
    if (mw_utf8_find_invalid(value))
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the value of %.*s is not UTF-8 text",
                       MW_STR_ARG(name));
    mw_push(self->arena, &found->texts, value);
    return MCPW_OK;
}

/* Text stays text if the schema allows that, so 007 and true are never changed by accident. */
static const mw_node *typed(mw_arena *arena, mw_str text, const mw_accepted *accepted)
{
    const mw_node *string = parse(arena, mw_cstr(mw_quoted(arena, text)));
    const mw_node *other = mw_accepts(accepted, string) ? NULL : parse(arena, text);
    return other && mw_accepts(accepted, other) && other->kind != MW_STRING ? other : string;
}

static const mw_node *from_words(mw_arena *arena, const argument *given)
{
    const mw_accepted *accepted = &given->parameter.value;
    const mw_node *single = typed(arena, given->texts.items[0], accepted);
    if (given->texts.count == 1 &&
        (mw_accepts(accepted, single) || !(accepted->types & MW_TYPE_ARRAY)))
        return single;
    mw_accepted items = mw_accepted_by(arena, accepted->items);
    mw_auto(mw_buf) array = {0};
    mw_put_array(&array, NULL)
        mw_each(text, &given->texts)
            mw_put_json(&array, NULL, mw_raw(typed(arena, *text, &items)));
    return parse(arena, mw_buf_keep(arena, &array));
}

static mcpw_status check_value(mw_arena *arena, const argument *given, mcpw_error **error)
{
    const mw_parameter *parameter = &given->parameter;
    const mw_accepted *expected = &parameter->value;
    const mw_node *wrong = mw_accepts(expected, given->value) ? NULL : given->value;
    mw_accepted items = mw_accepted_by(arena, expected->items);
    mw_each_child(item, !wrong && mw_is(given->value, MW_ARRAY) ? given->value : NULL)
        if (!mw_accepts(&items, item)) {
            wrong = item;
            expected = &items;
        }
    if (!wrong)
        return MCPW_OK;
    if (given->texts.count > 1 && wrong == given->value)
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "\"%s\" is given more than once, but takes no array", parameter->name.ptr);
    mw_strings choices = {0};
    mw_each(choice, &expected->choices)
        if (mw_string(*choice))
            mw_push(arena, &choices, mw_string(*choice));
    const char *meant = mw_string(wrong) ? mw_nearest(mw_string(wrong), mw_strv(&choices)) : NULL;
    return mw_fail(error, MCPW_ERR_ARGUMENT, "\"%s\" must be %s%s", parameter->name.ptr,
                   mw_type_text(arena, &parameter->value),
                   meant ? mw_format(arena, "; did you mean \"%s\"?", meant) : "");
}

mcpw_status mw_arguments_write(mw_buf *out, const mcpw_context *ctx,
                               const mw_parameters *parameters, const char *json,
                               const char *const *words, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    builder self = {.arena = &arena, .ctx = ctx, .parameters = parameters};
    if (json)
        MW_TRY(take_json(&self, json, error));
    for (; words && *words; words++)
        MW_TRY(take_word(&self, &words, error));
    MW_TRY(mw_arena_status(&arena, error));
    mw_each(parameter, &parameters->all)
        if (parameter->required && !mw_map_get(&self.by_name, parameter->name))
            return mw_fail(error, MCPW_ERR_ARGUMENT, "the argument \"%s\" is missing",
                           parameter->name.ptr);

    mw_put_open(out, NULL, '{');
    mw_each(each, &self.given) {
        argument *given = *each;
        if (given->texts.count > 0)
            given->value = from_words(&arena, given);
        MW_TRY(mw_arena_status(&arena, error));
        if (!given->value)
            return mw_fail(error, MCPW_ERR_LIMIT, "\"%s\" is nested too deeply",
                           given->parameter.name.ptr);
        MW_TRY(check_value(&arena, given, error));
        mw_node member = *given->value;
        member.raw_key = mw_cstr(mw_quoted(&arena, given->parameter.name));
        mw_put_member(out, &member);
    }
    mw_buf_putc(out, '}');
    return mw_arena_status(&arena, error);
}
