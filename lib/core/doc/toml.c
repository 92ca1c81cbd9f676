/* Reads the tables and arrays of a TOML 1.1 document, and refuses one that is defined twice. */
#include "core/doc/toml.h"

#include "core/base/unicode.h"
#include "core/doc/syntax.h"
#include "core/doc/toml_scanner.h"
#include "core/findings/check_ids.h"
#include "core/findings/findings.h"

/* How a node came to be, which decides what may extend it later. */
typedef enum origin {
    BY_VALUE,        /* `a = ...`: complete, even an inline table or an array */
    BY_MENTION,      /* the `a` of `[a.b]`: still free to be defined */
    BY_HEADER,       /* `[a]` */
    BY_DOTTED_KEY,   /* the `a` of `a.b = ...` */
    BY_ARRAY_HEADER, /* the array of `[[a]]` */
} origin;

enum {
    /* Only settings come as TOML. A key takes about 300 bytes, with its place in the index. */
    MOST_VALUES = 250000
};

typedef struct item {
    mw_node node;
    struct item *last; /* child */
    origin origin;
    unsigned depth; /* the root has 0 */
} item;

/* The member that a dotted key names. */
typedef struct target {
    item *item;
    bool is_new;
    mw_str path; /* the key in the source, up to this member */
    mw_str last_part;
} target;

static mcpw_status parse_value(mw_toml_scanner *s, item *value);

static mcpw_status fail_duplicate(mw_toml_scanner *s, const target *found)
{
    enum {
        LONGEST_SHOWN_KEY = 100
    };
    const mw_node *first = &found->item->node;
    mw_source source = {.text = s->source};
    const mcpw_location *where = mw_locate(s->arena, (mw_place){&source, first->raw_key});
    MW_TRY(mw_arena_status(s->arena, NULL));
    mw_auto(mw_buf) message = {0};
    mw_buf_add_printable(&message, mw_utf8_prefix(found->path, LONGEST_SHOWN_KEY));
    mw_buf_printf(&message, " is defined twice, first on line %u", where->line);
    *s->error =
        (mw_syntax_error){MW_RULE_DUPLICATE_KEY, mw_buf_keep(s->arena, &message).ptr,
                          first->kind == MW_OBJECT ? "merge the two definitions, or rename one"
                                                   : "delete or rename one of them",
                          found->path};
    return MCPW_ERR_SYNTAX;
}

static mcpw_status add_child(item **out, mw_toml_scanner *s, item *parent)
{
    if (++s->values > MOST_VALUES) {
        *s->error = (mw_syntax_error){
            MW_RULE_SYNTAX,
            mw_format(s->arena, "the text is larger than the limit of %d values", MOST_VALUES),
            "keep bulk data in a file of its own",
            {0}};
        return MCPW_ERR_LIMIT;
    }
    item *child = mw_new(s->arena, item);
    if (!child)
        return MCPW_ERR_MEMORY;
    child->depth = parent->depth + 1;
    *(parent->last ? &parent->last->node.next : &parent->node.first) = &child->node;
    parent->last = child;
    parent->node.count++;
    *out = child;
    return MCPW_OK;
}

static mcpw_status make_container(mw_toml_scanner *s, item *container, mw_kind kind, origin how)
{
    if (container->depth >= MW_MAX_DEPTH) {
        mw_toml_fail_here(
            s, mw_format(s->arena, "nesting is deeper than the limit of %d", MW_MAX_DEPTH), NULL);
        return MCPW_ERR_LIMIT;
    }
    container->node.kind = kind;
    container->origin = how;
    return MCPW_OK;
}

/* Read one part of a key, and find or add that member of `table`. */
static mcpw_status parse_key_part(mw_toml_scanner *s, item *table, target *found)
{
    const char *start = s->at;
    mw_str key;
    MW_TRY(mw_toml_scan_key(s, &key));
    found->path = mw_str_between(found->path.ptr, s->at);
    found->last_part = mw_str_between(start, s->at);

    uintptr_t address = (uintptr_t)table;
    char *bytes = mw_alloc_bytes(s->scratch, sizeof address + key.len);
    if (!bytes || s->arena->failed)
        return MCPW_ERR_MEMORY;
    memcpy(bytes, &address, sizeof address);
    memcpy(bytes + sizeof address, key.ptr, key.len);
    mw_str identity = {bytes, sizeof address + key.len};

    found->item = mw_map_get(&s->members, identity);
    found->is_new = !found->item;
    if (found->is_new) {
        MW_TRY(add_child(&found->item, s, table));
        found->item->node.key = key;
        found->item->node.raw = found->item->node.raw_key = found->last_part;
        mw_map_put(s->scratch, &s->members, identity, found->item);
    }
    return mw_arena_status(s->scratch, NULL);
}

/* Step into the table before a dot, in a header (BY_MENTION) or in a pair (BY_DOTTED_KEY). */
static mcpw_status enter(item **table, mw_toml_scanner *s, const target *found, origin how)
{
    *table = found->item;
    origin was = found->item->origin;
    if (found->is_new || was == BY_MENTION)
        return make_container(s, found->item, MW_OBJECT, how);
    if (was == BY_VALUE || (how == BY_DOTTED_KEY && was != BY_DOTTED_KEY))
        return fail_duplicate(s, found);
    if (was == BY_ARRAY_HEADER)
        *table = found->item->last;
    return MCPW_OK;
}

static mcpw_status parse_key(mw_toml_scanner *s, item *table, origin how, target *found)
{
    mw_toml_skip_spaces(s);
    *found = (target){.path = {s->at, 0}};
    for (;;) {
        MW_TRY(parse_key_part(s, table, found));
        mw_toml_skip_spaces(s);
        if (!mw_toml_accept(s, "."))
            return MCPW_OK;
        MW_TRY(enter(&table, s, found, how));
        mw_toml_skip_spaces(s);
    }
}

static mcpw_status parse_pair(mw_toml_scanner *s, item *table)
{
    if (mw_toml_peek(s) == '{')
        return mw_toml_fail_here(s, "this is JSON, but the file must be TOML",
                                 "write each object as a [table] header with key = value lines");
    target found;
    MW_TRY(parse_key(s, table, BY_DOTTED_KEY, &found));
    if (mw_toml_peek(s) == ':' && found.path.ptr[0] == '"')
        return mw_toml_fail_here(s, "a colon after a key is JSON, but the file must be TOML",
                                 "write key = value");
    if (mw_toml_peek(s) == ':')
        return mw_toml_fail_here(s, "TOML has no colon after a key", "write key = value");
    if (!mw_toml_accept(s, "="))
        return mw_toml_fail_in_key(s, "= after the key");
    if (!found.is_new)
        return fail_duplicate(s, &found);
    mw_toml_skip_spaces(s);
    return parse_value(s, found.item);
}

static mcpw_status parse_element(mw_toml_scanner *s, item *array)
{
    item *element = NULL;
    MW_TRY(add_child(&element, s, array));
    return parse_value(s, element);
}

static mcpw_status fail_unclosed(mw_toml_scanner *s, const char *opening)
{
    return *opening == '['
               ? mw_toml_fail(s, (mw_str){opening, 1}, "this bracket is never closed", "add the ]")
               : mw_toml_fail(s, (mw_str){opening, 1}, "this brace is never closed", "add the }");
}

/* Whether a line starts with a header or a pair, which belong after the closing bracket. */
static bool at_statement(mw_toml_scanner ahead, const char *opening)
{
    mw_str key;
    if (mw_toml_peek(&ahead) == '[')
        return ahead.at[-1] == '\n';
    if (*opening != '[' || mw_toml_scan_key(&ahead, &key) != MCPW_OK)
        return false;
    mw_toml_skip_spaces(&ahead);
    return mw_toml_peek(&ahead) == '=';
}

static mcpw_status fail_after_child(mw_toml_scanner *s, const char *opening, const char *child_end)
{
    if (s->at == s->end || at_statement(*s, opening))
        return fail_unclosed(s, opening);
    char c = mw_toml_peek(s);
    if (s->at > child_end && (mw_is_alnum(c) || mw_is_one_of(c, "\"'{["))) {
        *s->error = (mw_syntax_error){MW_RULE_MISSING_COMMA,
                                      "a comma is missing after this value",
                                      "add a comma",
                                      {child_end, 0}};
        return MCPW_ERR_SYNTAX;
    }
    return mw_toml_fail_expecting(s, *opening == '[' ? "a comma or ]" : "a comma or }");
}

/* An array or an inline table. Both may span lines and end in a comma. */
static mcpw_status parse_container(mw_toml_scanner *s, item *container)
{
    const char *opening = s->at;
    bool is_array = *opening == '[';
    const char *closing = is_array ? "]" : "}";
    MW_TRY(make_container(s, container, is_array ? MW_ARRAY : MW_OBJECT, BY_VALUE));
    s->at++;
    for (mw_toml_skip_lines(s); !mw_toml_accept(s, closing); mw_toml_skip_lines(s)) {
        if (s->at == s->end)
            return fail_unclosed(s, opening);
        MW_TRY(is_array ? parse_element(s, container) : parse_pair(s, container));
        const char *child_end = s->at;
        mw_toml_skip_lines(s);
        if (!mw_toml_accept(s, ",") && mw_toml_peek(s) != *closing)
            return fail_after_child(s, opening, child_end);
    }
    return MCPW_OK;
}

static mcpw_status parse_value(mw_toml_scanner *s, item *value)
{
    const char *start = s->at;
    if (mw_is_one_of(mw_toml_peek(s), "[{")) {
        MW_TRY(parse_container(s, value));
    } else if (mw_is_one_of(mw_toml_peek(s), "\"'")) {
        value->node.kind = MW_STRING;
        MW_TRY(mw_toml_scan_string(s, &value->node.text));
    } else {
        MW_TRY(mw_toml_scan_literal(s, &value->node));
    }
    value->node.raw = mw_str_between(start, s->at);
    return MCPW_OK;
}

/* `[a.b]` or `[[a.b]]`; `*section` becomes the table that the pairs after it go to. */
static mcpw_status parse_header(item **section, mw_toml_scanner *s, item *root)
{
    const char *start = s->at;
    bool is_array = mw_toml_accept(s, "[[");
    s->at += !is_array;
    target found;
    MW_TRY(parse_key(s, root, BY_MENTION, &found));
    if (!mw_toml_accept(s, is_array ? "]]" : "]"))
        return mw_toml_fail_in_key(s, is_array ? "]] after the name" : "] after the name");
    if (!found.is_new && found.item->origin != (is_array ? BY_ARRAY_HEADER : BY_MENTION))
        return fail_duplicate(s, &found);

    *section = found.item;
    mw_str header = mw_str_between(start, s->at);
    if (is_array) {
        if (found.is_new)
            found.item->node.raw = header;
        MW_TRY(make_container(s, found.item, MW_ARRAY, BY_ARRAY_HEADER));
        MW_TRY(add_child(section, s, found.item));
    } else {
        found.item->node.raw_key = found.last_part;
    }
    (*section)->node.raw = header;
    return make_container(s, *section, MW_OBJECT, BY_HEADER);
}

static mcpw_status parse_line_end(mw_toml_scanner *s)
{
    mw_toml_skip_comment(s);
    if (s->at == s->end || mw_toml_accept_newline(s))
        return MCPW_OK;
    if (mw_toml_peek(s) == ',')
        return mw_toml_fail_here(s, "a line of TOML does not end in a comma",
                                 "delete it, or put a list of values in [ and ]");
    if (s->at[-1] == '"' && mw_is_alnum(mw_toml_peek(s)))
        return mw_toml_fail_here(s, "text follows the quote that ends a string",
                                 "write a quote inside a string as \\\"");
    return mw_toml_fail_expecting(s, "the end of the line");
}

static mcpw_status parse_document(mw_toml_scanner *s, item *root)
{
    root->node = (mw_node){.kind = MW_OBJECT, .raw = s->source};
    item *section = root;
    for (mw_toml_skip_lines(s); s->at < s->end; mw_toml_skip_lines(s)) {
        MW_TRY(mw_toml_peek(s) == '[' ? parse_header(&section, s, root) : parse_pair(s, section));
        MW_TRY(parse_line_end(s));
    }
    return MCPW_OK;
}

mcpw_status mw_toml_read(mw_doc *doc, mw_arena *arena, mw_str text)
{
    mw_str body = text.ptr ? mw_skip_bom(text) : MW_STR("");
    *doc = (mw_doc){.has_bom = body.len < text.len};
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_toml_scanner s = {body.ptr, body.ptr + body.len, arena, &doc->error,
                         body,     .scratch = &scratch};
    item *root = mw_new(arena, item);
    if (!root)
        return MCPW_ERR_MEMORY;
    mcpw_status status = mw_syntax_bad_encoding(&doc->error, arena, body)
                             ? MCPW_ERR_SYNTAX
                             : parse_document(&s, root);
    MW_TRY(mw_arena_status(arena, NULL));
    doc->root = status == MCPW_OK ? &root->node : NULL;
    return status;
}
