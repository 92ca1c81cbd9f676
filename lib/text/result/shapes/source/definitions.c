/* Finds definitions by how their first line starts, and their ends by indentation. */
#include "text/result/shapes/source/internal.h"

enum {
    HEAD_BYTES = 400, /* The name of a definition stands within so many. */
    HEAD_LINES = 24,  /* Its parameters end within so many. */
};

/* Words that may stand where the name or the type of a function does, but start a statement. */
static const char statements[] =
    "if else for foreach while do switch case catch try return throw new await yield using lock "
    "with sizeof typeof defined goto function async super synchronized fixed static_assert";

typedef struct found {
    mw_str name;
    bool is_function;
} found;

typedef struct scope {
    size_t section; /* from 1 */
    size_t indent;
    bool is_function;
} scope;

static mw_str skip_spaces(mw_str text)
{
    while (text.len > 0 && mw_is_space(text.ptr[0]))
        text = (mw_str){text.ptr + 1, text.len - 1};
    return text;
}

static mw_str take_name(mw_str *rest, const char *others)
{
    mw_str name = mw_span(*rest, mw_is_name_byte, others);
    *rest = skip_spaces(mw_str_skip(*rest, name.len));
    return name;
}

/* Pass over the text until `*depth` of the two `brackets` have closed, or to its end. */
static mw_str close_brackets(mw_str text, const char *brackets, int *depth)
{
    size_t at = 0;
    while (at < text.len) {
        char c = text.ptr[at++];
        *depth += (c == brackets[0]) - (c == brackets[1]);
        if (c == brackets[1] && *depth <= 0)
            break;
    }
    return skip_spaces(mw_str_skip(text, at));
}

static mw_str skip_group(mw_str text, const char *brackets)
{
    int depth = 0;
    return text.len > 0 && text.ptr[0] == brackets[0] ? close_brackets(text, brackets, &depth)
                                                      : text;
}

static mw_str skip_annotations(mw_str text)
{
    while (mw_starts_with(text, "@") && !mw_starts_with(text, "@interface")) {
        take_name(&text, "@.:");
        text = skip_group(text, "()");
    }
    if (mw_starts_with(text, "template"))
        text = skip_group(skip_spaces(mw_str_skip(text, strlen("template"))), "<>");
    return mw_str_skip(text, mw_starts_with(text, "@"));
}

static bool is_keyword(const mw_language *language, mw_str word, const char *list)
{
    return word.len > 0 && (language->traits & MW_ANY_CASE ? mw_is_listed_nocase(word, list)
                                                           : mw_is_listed(word, list));
}

/* The name after a keyword, as in "fun <T> List<T>.first(" or "func (s *Server) Close(". */
static mw_str name_after(const mw_language *language, mw_str keyword, mw_str *rest)
{
    if (mw_is_listed(keyword, "init deinit subscript constructor"))
        return mw_starts_with(*rest, "=") || mw_starts_with(*rest, ".") ? MW_STR("") : keyword;
    *rest = skip_group(skip_spaces(mw_str_skip(*rest, mw_span(*rest, NULL, "*&!").len)), "<>");
    if (mw_str_is(keyword, "impl"))
        return mw_trim(mw_until(*rest, "{"));
    if (mw_str_is(keyword, "func") && mw_starts_with(*rest, "(")) {
        mw_str method = skip_group(*rest, "()");
        mw_str name = take_name(&method, "");
        return mw_starts_with(method, "(") ? name : MW_STR("");
    }
    if (language->traits & MW_ANY_CASE) {
        *rest = mw_str_skip(*rest, mw_starts_with_nocase(*rest, "if not exists ") ? 14 : 0);
        return take_name(rest, ".\"`[]");
    }
    mw_str name = take_name(rest, ".?!");
    while (name.len > 0 && mw_starts_with(*rest, "::")) {
        mw_str part = take_name(rest, ":");
        name = mw_str_between(name.ptr, part.ptr + part.len);
    }
    mw_str member = skip_group(*rest, "<>");
    if (member.ptr != rest->ptr && mw_starts_with(member, "."))
        return mw_span(mw_str_skip(member, 1), mw_is_name_byte, "");
    /* Ruby and Swift name methods after operators. */
    bool is_operator = name.len == 0 && mw_is_listed(keyword, "def func");
    return is_operator ? mw_span(*rest, NULL, "[]=<>+-/%~") : name;
}

/* In C, "struct point" also starts variables and functions. */
static bool only_uses_type(mw_str rest)
{
    mw_str next = mw_until(rest, "{:<");
    return mw_starts_with(next, "*") || mw_ends_with(next, ";") || mw_ends_with(next, ",") ||
           (!mw_starts_with(next, "(") && mw_until(next, "(=").len < next.len);
}

static found by_keyword(const mw_language *language, mw_str rest)
{
    if (language->traits & MW_ANY_CASE && !mw_starts_with_nocase(rest, "create "))
        return (found){0};
    for (;;) {
        mw_str word = take_name(&rest, "");
        bool is_function = is_keyword(language, word, language->functions);
        if (is_function || is_keyword(language, word, language->types)) {
            mw_str after = rest;
            mw_str name = name_after(language, word, &after);
            /* The first keyword of "enum class" or "fun interface" only qualifies the second. */
            if (!is_function && mw_is_listed(name, "class struct func"))
                continue;
            if (mw_starts_with(name, ".") ||
                (language->traits & MW_PROTOTYPES && only_uses_type(after)))
                return (found){0};
            return (found){name, is_function};
        }
        if (!is_keyword(language, word, language->modifiers))
            return (found){0};
        rest = skip_group(rest, "()");
        rest = skip_spaces(mw_str_skip(rest, mw_starts_with(rest, "\"C\"") ? 3 : 0));
    }
}

/* What follows the parameters that start `text`, which may be some lines further on. */
static mw_str after_parameters(mw_code_reader ahead, mw_str text)
{
    int depth = 0;
    text = close_brackets(text, "()", &depth);
    for (int i = 0; i < HEAD_LINES && text.len == 0 && mw_next_code(&ahead); i++)
        text = depth > 0 ? close_brackets(ahead.code, "()", &depth) : ahead.code;
    return text;
}

/* "const name = (a) =>", "name: function (" and tests such as "it('name', () => {". */
static found by_value(const mw_code_reader *r, mw_str rest)
{
    mw_str name;
    do
        name = take_name(&rest, ".#");
    while (mw_is_listed(name, "export const let var static public private readonly"));
    if (mw_is_listed(name, "describe it test") && rest.len > 2 && rest.ptr[0] == '(' &&
        mw_is_one_of(rest.ptr[1], "'\"`"))
        return (found){mw_until(mw_str_skip(rest, 2), (char[]){rest.ptr[1], '\0'}), true};

    bool is_assigned = mw_starts_with(rest, "=");
    if (!is_assigned && !mw_starts_with(rest, ":"))
        return (found){0};
    const char *typed = is_assigned ? NULL : mw_find(rest, MW_STR(" = "));
    rest = skip_spaces(mw_str_skip(rest, typed ? (size_t)(typed - rest.ptr) + 2 : 1));
    mw_str word = take_name(&rest, "");
    word = mw_str_is(word, "async") ? take_name(&rest, "") : word;
    if (mw_is_listed(word, "function class"))
        return (found){name, word.ptr[0] == 'f'};
    rest = skip_group(rest, "<>");
    if (word.len == 0 && mw_starts_with(rest, "("))
        rest = after_parameters(*r, rest);
    bool is_arrow =
        mw_starts_with(rest, "=>") || (mw_starts_with(rest, ":") && mw_find(rest, MW_STR("=>")));
    return (found){
        is_arrow && (is_assigned || typed || mw_ends_with(rest, "{")) ? name : MW_STR(""), true};
}

/* The name that ends `head`, as in "static int *Pool::take<T>". */
static mw_str last_name(mw_str head)
{
    const char *overload = mw_find(head, MW_STR("operator"));
    if (overload && overload + strlen("operator") < head.ptr + head.len &&
        !mw_is_name_byte(overload[strlen("operator")]))
        return mw_str_between(overload, head.ptr + head.len);
    /* JavaScript computes some names, as in "[Symbol.iterator]". */
    if (mw_starts_with(head, "[") && mw_ends_with(head, "]"))
        return head;
    for (int depth = 0; head.len > 0 && (depth > 0 || head.ptr[head.len - 1] == '>'); head.len--)
        depth += (head.ptr[head.len - 1] == '>') - (head.ptr[head.len - 1] == '<');
    size_t start = head.len;
    while (start > 0 &&
           (mw_is_name_byte(head.ptr[start - 1]) || mw_is_one_of(head.ptr[start - 1], ":~#")))
        start--;
    head = mw_str_skip(head, start);
    return mw_str_skip(head, mw_span(head, NULL, ":").len);
}

/* Libraries wrap the type in a macro, as in "API(int) take(void)". */
static mw_str skip_wrapped_type(mw_str code)
{
    mw_str start = mw_until(code, "(");
    mw_str rest = skip_group(mw_str_skip(code, start.len), "()");
    mw_str next = rest;
    mw_str name = take_name(&next, "");
    bool is_macro = start.len > 0 && mw_is_upper(start.ptr[start.len - 1]);
    bool is_function = name.len > 0 && name.ptr[0] != '_' && mw_starts_with(next, "(") &&
                       mw_span(name, mw_is_upper, "_").len < name.len &&
                       !mw_is_listed(name, "noexcept throw");
    return is_macro && is_function ? rest : code;
}

/* A function without a keyword: "type name(...) {", or its declaration. */
static found by_parameters(const mw_code_reader *r, mw_str code, bool is_in_function)
{
    const char *start = code.ptr;
    code = skip_wrapped_type(code);
    const char *open = memchr(code.ptr, '(', code.len);
    if (!open)
        return (found){0};
    mw_str head = mw_trim(mw_str_between(code.ptr, open));
    mw_str name = last_name(head);
    if (name.len == 0 || mw_is_digit(name.ptr[0]) || mw_find(code, MW_STR("(*")) == open)
        return (found){0};
    mw_str type = mw_str_between(head.ptr, name.ptr);
    mw_str first = mw_span(type, mw_is_name_byte, "");
    if (mw_span(type, mw_is_name_byte, " \t*&<>,:[]?.").len < type.len || mw_ends_with(type, ".") ||
        mw_span(type, NULL, ":,[").len > 0 || mw_is_listed(name, statements) ||
        (mw_is_listed(first, statements) && !mw_is_listed(first, "async synchronized")))
        return (found){0};

    mw_str rest = after_parameters(*r, mw_str_between(open, r->code.ptr + r->code.len));
    bool has_types = r->language->traits & MW_PROTOTYPES;
    bool has_body =
        mw_starts_with(rest, "{") || (mw_starts_with(rest, ":") && !is_in_function) ||
        (rest.len > 0 && mw_is_name_byte(rest.ptr[0]) && mw_ends_with(rest, "{") && has_types);
    /* GNU style puts the type on the line before, so qualifiers are a sign too. */
    bool is_qualified = mw_is_listed(mw_span(rest, mw_is_name_byte, ""), "const noexcept override");
    bool is_declared = has_types && (name.ptr > start || is_qualified);
    return (found){has_body || is_declared ? name : MW_STR(""), true};
}

static found recognize(const mw_code_reader *r, bool is_in_function)
{
    unsigned traits = r->language->traits;
    /* These languages have no functions within functions, but many statements that look so. */
    if (is_in_function && traits & (MW_PROTOTYPES | MW_ANY_CASE))
        return (found){0};
    mw_str code = skip_annotations((mw_str){r->code.ptr, MW_MIN(r->code.len, HEAD_BYTES)});
    found it = by_keyword(r->language, code);
    if (it.name.len == 0 && traits & MW_FUNCTION_VALUES)
        it = by_value(r, code);
    if (it.name.len == 0 && traits & MW_BARE_FUNCTIONS)
        it = by_parameters(r, code, is_in_function);
    return it;
}

/* Whether a line that is indented no deeper than a definition still belongs to it. */
static bool continues(mw_str code)
{
    mw_str word = mw_span(code, mw_is_name_byte, "");
    bool is_label = word.len + 1 == code.len && code.ptr[word.len] == ':' &&
                    !mw_is_listed(word, "else try except finally");
    return is_label || mw_is_listed(word, "where rescue ensure") ||
           (code.ptr[0] == '}' && mw_ends_with(code, "{")) ||
           (mw_is_one_of(code.ptr[0], "{):>") && !mw_ends_with(code, ";"));
}

static bool closes(mw_str code)
{
    return mw_is_one_of(code.ptr[0], "})") || mw_str_is(code, "end");
}

typedef struct finder {
    mw_arena *arena;
    mw_code_reader reader;
    mw_sections all;
    scope open[MW_DEEPEST_SECTION];
    int depth;
} finder;

static void leave_scopes(finder *f)
{
    const mw_code_reader *r = &f->reader;
    while (f->depth > 0 && r->indent <= f->open[f->depth - 1].indent && !continues(r->code)) {
        const scope *left = &f->open[--f->depth];
        bool is_last_line = r->indent == left->indent && closes(r->code);
        f->all.items[left->section - 1].end = is_last_line ? r->in.rest.ptr : r->in.whole.ptr;
    }
}

static void enter_scope(finder *f, found it)
{
    const mw_code_reader *r = &f->reader;
    size_t count = f->all.count;
    mw_section section = {r->in.line,
                          r->in.label,
                          it.name,
                          r->code,
                          .parent = f->depth > 0 ? f->open[f->depth - 1].section : 0,
                          .depth = f->depth,
                          .start = r->in.whole.ptr};
    mw_push(f->arena, &f->all, section);
    if (f->all.count > count)
        f->open[f->depth++] = (scope){f->all.count, r->indent, it.is_function};
}

mw_sections mw_definitions(mw_arena *arena, const mw_language *language, mw_str text)
{
    finder f = {arena, .reader = {language, .in = mw_listing_of(text)}};
    bool is_in_directive = false;
    while (mw_next_code(&f.reader)) {
        /* The lines of C's preprocessor ignore the indentation around them. */
        mw_str code = f.reader.code;
        if (is_in_directive || (language->traits & MW_PROTOTYPES && code.ptr[0] == '#')) {
            is_in_directive = mw_ends_with(code, "\\");
            continue;
        }
        leave_scopes(&f);
        found it = recognize(&f.reader, f.depth > 0 && f.open[f.depth - 1].is_function);
        if (it.name.len > 0 && f.depth < MW_DEEPEST_SECTION)
            enter_scope(&f, it);
    }
    return f.all;
}
