/*
 * Reading the template of a path. OpenAPI has only {name}, but real documents also have the forms
 * of RFC 6570 and of their framework's router, a query, or a fragment that tells two paths apart.
 */
#include "gateway/openapi/translation_internal.h"

static void add_literal(mw_buf *text, mw_str rest)
{
    char c = rest.ptr[0];
    bool is_escape = c == '%' && rest.len > 2 && mw_hex_value(rest.ptr[1]) >= 0 &&
                     mw_hex_value(rest.ptr[2]) >= 0;
    /* A manifest takes "${" for the start of a variable. */
    bool is_plain = mw_is_alnum(c) || is_escape ||
                    (mw_is_one_of(c, "/-._~!$&'()*+,;=:@") && !mw_starts_with(rest, "${"));
    if (is_plain)
        mw_buf_putc(text, c);
    else
        mw_buf_printf(text, "%%%02X", (uint8_t)c);
}

static void end_piece(mw_translation *self, mw_buf *text, mw_api_input *input)
{
    size_t number = input ? (size_t)(input - self->inputs.items) + 1 : 0;
    mw_push(self->arena, &self->path, (mw_path_piece){mw_buf_keep(self->arena, text), number});
    mw_buf_resize(text, 0);
    if (input)
        input->is_in_template = true;
}

static mw_api_input *add_undeclared(mw_translation *self, const char *place, mw_str name)
{
    return mw_api_input_add(
        self,
        (mw_api_input){.place = place,
                       .wire_name = name,
                       .argument = {.shape = mw_translation_text_shape(self), .required = true}});
}

/* `inner` is what stands between the braces. */
static void read_expression(mw_translation *self, mw_buf *text, mw_str inner)
{
    /* The parameters of {?a,b} are declared as those of the query. */
    if (mw_prefix_length(inner, MW_WORDS("?", "&")) > 0)
        return;
    mw_api_input *input = mw_api_input_find(self, "path", inner);
    size_t sign = mw_prefix_length(inner, MW_WORDS("**", "+", "*", "/", "."));
    mw_str name = mw_trim(mw_until(mw_str_skip(inner, sign), "+*?:="));
    if (!input && name.len == 0) {
        mw_translation_refuse(self, "its path has a parameter without a name");
        return;
    }
    if (!input && mw_is_one_of(inner.ptr[0], "/."))
        mw_buf_putc(text, inner.ptr[0]);
    input = input ? input : mw_api_input_find(self, "path", name);
    input = input ? input : add_undeclared(self, "path", name);
    /* {+a}, {a+}, {*a} and {a=b/c} all span segments. After a colon comes a regular expression. */
    mw_str form = mw_until(inner, ":");
    if (input && mw_until(form, "+*=").len < form.len)
        input->allows_reserved = true;
    end_piece(self, text, input);
}

/* The length of the expression at the start of `text`, with its braces; or 0. */
static size_t expression_length(mw_str text)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.len && text.ptr[0] == '{'; i++) {
        depth += text.ptr[i] == '{';
        if (text.ptr[i] == '}' && --depth == 0)
            return i + 1;
    }
    return 0;
}

/* The parameter that a segment such as ":id" stands for, if one is declared. */
static mw_api_input *after_colon(mw_translation *self, const mw_buf *text, mw_str rest)
{
    if (rest.ptr[0] != ':' || !mw_ends_with(mw_buf_str(text), "/"))
        return NULL;
    return mw_api_input_find(self, "path", mw_span(mw_str_skip(rest, 1), mw_is_alnum, "_"));
}

/* Returns what follows the path. */
static mw_str read_path(mw_translation *self, mw_str rest)
{
    mw_auto(mw_buf) text = MW_CHILD_OF(self->arena);
    if (!mw_starts_with(rest, "/") && !mw_starts_with(rest, "{/"))
        mw_buf_putc(&text, '/');
    while (rest.len > 0 && !mw_is_one_of(rest.ptr[0], "?#") && !self->fault) {
        size_t len = expression_length(rest);
        mw_api_input *input = after_colon(self, &text, rest);
        if (len > 0) {
            read_expression(self, &text, (mw_str){rest.ptr + 1, len - 2});
        } else if (input) {
            len = 1 + input->wire_name.len;
            end_piece(self, &text, input);
        } else if (mw_is_one_of(rest.ptr[0], "{}")) {
            mw_translation_refuse(self, "the braces of its path are not in pairs");
        } else {
            add_literal(&text, rest);
        }
        rest = mw_str_skip(rest, MW_MAX(len, 1));
    }
    end_piece(self, &text, NULL);
    return rest;
}

static mw_str decoded(mw_arena *arena, mw_str text)
{
    mw_auto(mw_buf) plain = MW_CHILD_OF(arena);
    mw_buf_add_percent_decoded(&plain, text);
    return mw_buf_keep(arena, &plain);
}

/* "name={parameter}" */
static void read_variable_pair(mw_translation *self, mw_str name, mw_str parameter)
{
    if (mw_api_input_find(self, "query", name))
        return;
    const mw_api_input *declared = mw_api_input_find(self, "path", parameter);
    if (declared)
        (void)mw_api_input_add(
            self,
            (mw_api_input){.place = "query", .wire_name = name, .argument = declared->argument});
    else
        (void)add_undeclared(self, "query", name);
}

static void read_query(mw_translation *self, mw_str query)
{
    for (mw_str pair; mw_split(&query, '&', &pair);) {
        mw_str written = mw_until(pair, "=");
        mw_str value = mw_str_skip(pair, written.len + 1);
        mw_str name = decoded(self->arena, written);
        if (name.len == 0)
            continue;
        if (value.len > 2 && expression_length(value) == value.len) {
            read_variable_pair(self, name, (mw_str){value.ptr + 1, value.len - 2});
            continue;
        }
        if (mw_until(pair, "{}").len < pair.len)
            mw_translation_refuse(self, "the query in its path mixes text and parameters");
        mw_api_input *declared = mw_api_input_find(self, "query", name);
        /* A bare name that is also declared only lists the parameter. */
        if (declared && value.len == 0)
            continue;
        if (declared)
            declared->place = NULL;
        mw_push(self->arena, &self->query, (mw_fixed_value){name, decoded(self->arena, value)});
    }
}

/* Such a path would take the user's credential out of the part of the server that was named. */
static bool climbs(const mw_translation *self)
{
    mw_auto(mw_buf) path = MW_CHILD_OF(self->arena);
    mw_each(piece, &self->path) {
        mw_buf_add_percent_decoded(&path, piece->text);
        mw_buf_puts(&path, piece->input > 0 ? "{}" : "");
    }
    mw_str rest = mw_buf_str(&path);
    for (mw_str segment; mw_split(&rest, '/', &segment);)
        if (mw_str_is(segment, ".."))
            return true;
    return false;
}

void mw_translate_path(mw_translation *self)
{
    mw_str path = mw_trim(mw_cstr(self->outline->path));
    if (mw_prefix_length(path, MW_WORDS("http://", "https://")) > 0)
        mw_translation_refuse(self, "its path is a whole URL");
    mw_str rest = read_path(self, path);
    if (climbs(self))
        mw_translation_refuse(self, "its path has \"..\" as a part");
    if (mw_starts_with(rest, "?"))
        read_query(self, mw_until(mw_str_skip(rest, 1), "#"));
    mw_each(input, &self->inputs)
        if (mw_equal(input->place, "path") && !input->is_in_template)
            input->place = NULL;
}
