/* Reads JSON and JSONC. A function that is given no node to fill only checks the syntax. */
#include "core/doc/json.h"

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/base/unicode.h"
#include "core/doc/syntax.h"
#include "core/findings/check_ids.h"
#include "core/findings/findings.h"
#include "core/os/file.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef struct scanner {
    const char *at;
    const char *end;
    mw_arena *arena;
    mw_doc *doc;
    mw_json_options options;
    unsigned depth;
    mcpw_status status;
    mw_str text;
    size_t values; /* those so far that get a node, or would get one */
} scanner;

/* An array or object while it is being read. */
typedef struct container {
    mw_node *node; /* NULL when its children are only checked */
    mw_node *last;
    mw_map members; /* only for an object too large to search */
} container;

enum {
    LARGEST_SEARCHED_OBJECT = 24,
    /* Once a tree has this many nodes, its values are counted before it takes more memory. */
    LARGE_TREE = 100000,
    COUNTED_BLOCK = 128,
    /* Of comments, trailing commas and repeated keys, each of which may become a finding. */
    MOST_ODDITIES = 100000,
};

static const char too_many_values[] = "the text is " MW_JSON_TOO_MANY_VALUES;

static bool scan_value(scanner *s, mw_node *node);

static mw_str rest_of(const scanner *s)
{
    return mw_str_between(s->at, s->end);
}

static char peek(const scanner *s)
{
    return (char)(s->at < s->end ? *s->at : '\0');
}

static bool accept(scanner *s, char c)
{
    bool found = s->at < s->end && *s->at == c;
    s->at += found;
    return found;
}

/* Keeps the first error, and returns false. */
static bool fail(scanner *s, mw_syntax_error error)
{
    if (s->status == MCPW_OK) {
        s->status = MCPW_ERR_SYNTAX;
        s->doc->error = error;
    }
    return false;
}

static bool fail_here(scanner *s, const char *rule, const char *message, const char *hint)
{
    return fail(s, (mw_syntax_error){rule, message, hint, {s->at, s->at < s->end}});
}

/* The error has no place, since an excerpt of a vast text takes long to mask. */
static bool fail_as_too_large(scanner *s, const char *message)
{
    fail(s, (mw_syntax_error){MW_RULE_SYNTAX, message, "keep bulk data in a file of its own", {0}});
    s->status = MCPW_ERR_LIMIT;
    return false;
}

/* Whether the document may list one more. What a server sends is read without the rest. */
static bool may_list_oddity(scanner *s)
{
    const mw_doc *doc = s->doc;
    if (doc->comments.count + doc->trailing_commas.count + doc->duplicates.count < MOST_ODDITIES)
        return true;
    if (!s->options.wire && s->status == MCPW_OK)
        fail_as_too_large(s, mw_format(s->arena,
                                       "the text has more than the limit of %d comments, trailing "
                                       "commas and repeated keys",
                                       MOST_ODDITIES));
    return false;
}

static bool fail_expecting(scanner *s, const char *expected)
{
    if (peek(s) == '\'')
        return fail_here(s, MW_RULE_SYNTAX, "JSON has no single-quoted strings",
                         "use double quotes");
    if (peek(s) == '#')
        return fail_here(s, MW_RULE_SYNTAX, "JSON has no # comments", "delete the comment");
    if (peek(s) == '`')
        return fail_here(s, MW_RULE_SYNTAX, "a Markdown code fence is not JSON",
                         "delete the ``` lines");
    return fail(s, mw_syntax_unexpected(s->arena, rest_of(s), expected));
}

static bool skip_comment(scanner *s)
{
    bool is_block = mw_starts_with(rest_of(s), "/*");
    if (!is_block && !mw_starts_with(rest_of(s), "//"))
        return false;
    const char *end = mw_find(mw_str_skip(rest_of(s), 2), is_block ? MW_STR("*/") : MW_STR("\n"));
    if (is_block && !end)
        return fail_here(s, MW_RULE_SYNTAX, "this comment is never closed", "end it with */");
    end = is_block ? end + 2 : end ? end - (end[-1] == '\r') : s->end;
    if (may_list_oddity(s))
        mw_push(s->arena, &s->doc->comments, mw_str_between(s->at, end));
    s->at = end;
    return true;
}

/* Eight bytes, with the first as the lowest. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* Half of a deeply nested file is indentation, so that is passed eight bytes at a time. */
static const char *skip_indentation(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t others = word_at(at) ^ 0x2020202020202020U;
        if (others)
            return at + __builtin_ctzll(others) / 8;
    }
    return at;
}

static inline void skip_space(scanner *s)
{
    for (char c = peek(s); (uint8_t)c <= '/'; c = peek(s)) {
        if (c == '\n')
            s->at = skip_indentation(s->at + 1, s->end);
        else if (c == ' ' || c == '\r' || c == '\t')
            s->at++;
        else if (c != '/' || !s->options.jsonc || !skip_comment(s))
            return;
    }
}

/* The first quote, backslash or control character, found many bytes at a time. */
static inline const char *find_special(const char *at, const char *end)
{
#ifdef __SSE2__
    for (; end - at >= 16; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)at);
        int found = _mm_movemask_epi8(
            _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) | _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')) |
            _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1f))));
        if (found)
            return at + __builtin_ctz((unsigned)found);
    }
#endif
    const uint64_t ones = 0x0101010101010101U;
    for (; end - at >= 8; at += 8) {
        uint64_t word = word_at(at);
        /* Flipping bit 1 puts the quote right after the controls, so one subtraction finds all. */
        uint64_t low = (word ^ ones * 0x02) - ones * 0x21;
        uint64_t backslash = (word ^ ones * '\\') - ones;
        uint64_t found = (low | backslash) & ~word & ones * 0x80;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && (uint8_t)*at >= 0x20)
        at++;
    return at;
}

/*
 * Inside a string and not inside an escape, pass over text whose only escapes are \n, \t, \r and
 * \". Logs and source code have one every few words, and a branch for each is mispredicted.
 */
static inline const char *skip_common_escapes(const char *at, MW_UNUSED const char *end)
{
#ifdef __SSE2__
    while (end - at >= 64) {
        uint64_t backslashes = 0;
        uint64_t enders = 0;
        uint64_t escapable = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 64; i += 16) {
            __m128i bytes = _mm_loadu_si128((const __m128i *)(const void *)(at + i));
#define IS(c) _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c))
            __m128i controls = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1f)));
            backslashes |= (uint64_t)_mm_movemask_epi8(IS('\\')) << i;
            enders |= (uint64_t)_mm_movemask_epi8(IS('"') | controls) << i;
            escapable |= (uint64_t)_mm_movemask_epi8(IS('n') | IS('t') | IS('r') | IS('"')) << i;
#undef IS
        }
        /* This is exact up to the first stop, because a second backslash in a row is a stop. */
        uint64_t escaped = backslashes << 1;
        uint64_t stops = (enders & ~escaped) | (escaped & ~escapable) >> 1;
        if (stops)
            return at + __builtin_ctzll(stops);
        at += 64 - (backslashes >> 63);
    }
#endif
    return at;
}

static const char unescaped[256] = {
    ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
};

/* `body` is the inside of a string that has been checked. */
static mw_str decode(mw_arena *arena, mw_str body)
{
    char *start = mw_alloc_bytes(arena, body.len + 1);
    if (!start)
        return MW_STR("");
    char *out = start;
    const char *end = body.ptr + body.len;
    for (const char *at = body.ptr; at < end;) {
        const char *escape = find_special(at, end);
        memcpy(out, at, (size_t)(escape - at));
        out += escape - at;
        if (escape == end)
            break;
        mw_str rest = mw_str_between(escape, end);
        char simple = unescaped[(uint8_t)escape[1]];
        out += mw_utf8_encode(simple ? simple : mw_take_utf16_escape(&rest), out);
        at = simple ? escape + 2 : rest.ptr;
    }
    *out = '\0';
    return mw_str_between(start, out);
}

/* Fails, and returns true, if a string has a curly quote where it was probably meant to end. */
static bool blame_curly_quote(scanner *s, mw_str string)
{
    for (mw_str rest = string; rest.len > 0;) {
        mw_str from = rest;
        if (mw_is_curly_double_quote(mw_utf8_next(&rest)))
            return !fail(s, mw_syntax_unexpected(s->arena, from, "a quote"));
    }
    return false;
}

static bool fail_escape(scanner *s, const char *start, const char *message)
{
    /* Mark the string up to its first quote, since its author did not mean any escapes. */
    const char *end = start + 1;
    while (end < s->end && *end != '\n' && *end++ != '"')
        continue;
    return fail(s, (mw_syntax_error){MW_RULE_BAD_ESCAPE, message,
                                     "double each backslash (C:\\\\Users), or use /",
                                     mw_str_between(start, end)});
}

static bool fail_in_string(scanner *s, const char *start)
{
    if (peek(s) == '\\')
        return fail_escape(s, start, "a single backslash is not a valid escape");
    if (s->at < s->end && *s->at != '\n' && *s->at != '\r')
        return fail_here(s, MW_RULE_SYNTAX, "a string holds a tab or another control character",
                         "write it as an escape, such as \\t");
    mw_str string = mw_str_between(start, s->at);
    if (blame_curly_quote(s, string))
        return false;
    if (mw_find(string, MW_STR("\\\"")))
        return fail_escape(s, start, "a single backslash escapes this string's closing quote");
    return fail(s, (mw_syntax_error){MW_RULE_SYNTAX, "this string is never closed",
                                     "add the closing \" before the line ends", string});
}

static inline bool scan_string(scanner *s, mw_str *text)
{
    const char *start = s->at;
    const char *plain_end = find_special(start + 1, s->end);
    const char *at = plain_end;
    for (; at < s->end && *at == '\\'; at = find_special(at, s->end)) {
        if (s->end - at >= 2 && unescaped[(uint8_t)at[1]])
            at = skip_common_escapes(at + 2, s->end);
        else if (s->end - at >= 6 && at[1] == 'u' && mw_parse_code((mw_str){at + 2, 4}, 4, 16) >= 0)
            at += 6;
        else
            break;
    }
    s->at = at;
    if (!accept(s, '"'))
        return fail_in_string(s, start);
    mw_str body = mw_str_between(start + 1, at);
    if (text)
        *text = s->options.skim   ? body
                : at == plain_end ? mw_str_dup(s->arena, body)
                                  : decode(s->arena, body);
    return true;
}

static bool scan_digits(scanner *s)
{
    if (!mw_is_digit(peek(s)))
        return fail_expecting(s, "a digit");
    while (mw_is_digit(peek(s)))
        s->at++;
    return true;
}

static bool scan_number(scanner *s)
{
    accept(s, '-');
    if (!accept(s, '0') && !scan_digits(s))
        return false;
    if (accept(s, '.') && !scan_digits(s))
        return false;
    if (!accept(s, 'e') && !accept(s, 'E'))
        return true;
    if (!accept(s, '+'))
        accept(s, '-');
    return scan_digits(s);
}

/* A number or a word. */
static bool scan_literal(scanner *s, mw_kind *kind)
{
    static const struct {
        mw_str word;
        mw_kind kind;
    } words[] = {
        {{"true", 4}, MW_BOOL},  {{"false", 5}, MW_BOOL},      {{"null", 4}, MW_NULL},
        {{"NaN", 3}, MW_NUMBER}, {{"Infinity", 8}, MW_NUMBER}, {{"-Infinity", 9}, MW_NUMBER},
    };
    *kind = MW_NUMBER;
    for (size_t i = 0; i < MW_COUNT(words); i++) {
        mw_str word = words[i].word;
        if (peek(s) == word.ptr[0] && (words[i].kind != MW_NUMBER || s->options.wire) &&
            rest_of(s).len >= word.len && memcmp(s->at, word.ptr, word.len) == 0) {
            *kind = words[i].kind;
            s->at += word.len;
            return true;
        }
    }
    if (peek(s) == '-' || mw_is_digit(peek(s)))
        return scan_number(s);
    if (mw_is_alpha(peek(s)) || peek(s) == '$')
        return fail_here(s, MW_RULE_SYNTAX, "this value is not in quotes",
                         "put text in double quotes; write true, false and null in lower case");
    return fail_expecting(s, "a value");
}

static mw_node *find_member(scanner *s, container *parent, mw_str key)
{
    if (parent->node->count < LARGEST_SEARCHED_OBJECT)
        return (mw_node *)mw_get_str(parent->node, key);
    if (parent->members.count == 0)
        mw_each_child(member, parent->node)
            mw_map_put(s->arena, &parent->members, member->key, member);
    return mw_map_get(&parent->members, key);
}

static void adopt(scanner *s, container *parent, mw_node *child)
{
    mw_node *earlier =
        child->key.ptr && !s->options.skim ? find_member(s, parent, child->key) : NULL;
    if (earlier) {
        if (may_list_oddity(s))
            mw_push(s->arena, &s->doc->duplicates,
                    (mw_duplicate){parent->node, child->key, earlier->raw_key, child->raw_key});
        child->next = earlier->next;
        *earlier = *child;
        return;
    }
    if (parent->members.count > 0)
        mw_map_put(s->arena, &parent->members, child->key, child);
    *(parent->last ? &parent->last->next : &parent->node->first) = child;
    parent->last = child;
    parent->node->count++;
}

static bool scan_key(scanner *s, mw_node *member)
{
    const char *start = s->at;
    if (peek(s) == '{')
        return fail_here(s, MW_RULE_SYNTAX, "an object stands where a key belongs",
                         "a pasted snippet must lose its outer braces");
    if (peek(s) != '"')
        return fail_expecting(s, "a key in double quotes");
    if (!scan_string(s, member ? &member->key : NULL))
        return false;
    mw_str raw = mw_str_between(start, s->at);
    if (member)
        member->raw_key = raw;
    skip_space(s);
    if (!accept(s, ':'))
        return !blame_curly_quote(s, raw) && fail_expecting(s, "a colon after the key");
    skip_space(s);
    return true;
}

static bool fail_unclosed(scanner *s, const char *opening)
{
    return fail(s, (mw_syntax_error){MW_RULE_MISSING_BRACE,
                                     *opening == '{' ? "this brace is never closed"
                                                     : "this bracket is never closed",
                                     *opening == '{' ? "add the missing }" : "add the missing ]",
                                     {opening, 1}});
}

static bool fail_after_child(scanner *s, const char *opening, mw_str child)
{
    const char *child_end = child.ptr + child.len;
    if (s->at == s->end)
        return fail_unclosed(s, opening);
    if ((peek(s) == '"' && s->at > child_end) || peek(s) == '{')
        return fail(s, (mw_syntax_error){MW_RULE_MISSING_COMMA,
                                         "a comma is missing after this value",
                                         "add a comma",
                                         {child_end, 0}});
    if (s->at == child_end && child.ptr[0] == '"' && (uint8_t)peek(s) < 0x80 &&
        !mw_is_one_of(peek(s), "]};"))
        return !blame_curly_quote(s, child) &&
               fail_here(s, MW_RULE_SYNTAX, "text follows the quote that ends a string",
                         "write a quote inside a string as \\\"");
    return fail_expecting(s, *opening == '{' ? "a comma or }" : "a comma or ]");
}

static uint8_t separators_in(const char *bytes, size_t len)
{
    uint8_t count = 0;
    for (size_t i = 0; i < len; i++)
        count += (bytes[i] == ',') + (bytes[i] == '[') + (bytes[i] == '{');
    return count;
}

bool mw_has_few_values(mw_str text)
{
    if (text.len <= MW_JSON_MOST_VALUES)
        return true;
    /* In blocks of one size, which compilers turn into vector code. */
    size_t at = text.len % COUNTED_BLOCK;
    size_t count = separators_in(text.ptr, at);
    for (; at < text.len; at += COUNTED_BLOCK)
        count += separators_in(text.ptr + at, COUNTED_BLOCK);
    return count <= MW_JSON_MOST_VALUES;
}

static scanner scanner_for(mw_doc *doc, mw_arena *arena, mw_str text, mw_json_options options)
{
    return (scanner){text.ptr, text.ptr + text.len, arena, doc, options, .text = text};
}

static bool has_too_many_values(mw_str text, mw_json_options options)
{
    if (mw_has_few_values(text))
        return false;
    mw_auto(mw_arena) scratch = {0};
    scanner counter = scanner_for(&(mw_doc){0}, &scratch, text, options);
    skip_space(&counter);
    (void)scan_value(&counter, NULL);
    return counter.values > MW_JSON_MOST_VALUES;
}

bool mw_json_has_too_many_values(mw_str text)
{
    return has_too_many_values(text, MW_JSON_WIRE);
}

static bool makes_nodes_here(const scanner *s)
{
    return !s->options.depth || s->depth <= s->options.depth;
}

static bool count_value(scanner *s, const container *parent)
{
    if (!makes_nodes_here(s))
        return true;
    s->values++;
    if (parent->node && s->values == LARGE_TREE && has_too_many_values(s->text, s->options))
        s->values = MW_JSON_MOST_VALUES + 1;
    return s->values <= MW_JSON_MOST_VALUES || fail_as_too_large(s, too_many_values);
}

static bool scan_children(scanner *s, container *parent, const char *opening)
{
    char closing = *opening == '{' ? '}' : ']';
    for (const char *comma = NULL;;) {
        skip_space(s);
        if (s->at == s->end)
            return fail_unclosed(s, opening);
        if ((!comma || s->options.jsonc) && accept(s, closing)) {
            if (comma && may_list_oddity(s))
                mw_push(s->arena, &s->doc->trailing_commas, (mw_str){comma, 1});
            return true;
        }
        if (s->status != MCPW_OK || !count_value(s, parent))
            return false;
        mw_node *child = parent->node ? mw_new(s->arena, mw_node) : NULL;
        if (closing == '}' && !scan_key(s, child))
            return false;
        const char *start = s->at;
        if (!scan_value(s, child))
            return false;
        if (child)
            adopt(s, parent, child);
        mw_str raw = mw_str_between(start, s->at);
        skip_space(s);
        comma = s->at;
        if (!accept(s, ','))
            return accept(s, closing) || fail_after_child(s, opening, raw);
    }
}

static bool scan_container(scanner *s, mw_node *node)
{
    if (s->depth == MW_MAX_DEPTH) {
        fail_here(s, MW_RULE_SYNTAX,
                  mw_format(s->arena, "nesting is deeper than the limit of %d", MW_MAX_DEPTH),
                  NULL);
        s->status = MCPW_ERR_LIMIT;
        return false;
    }
    s->depth++;
    container parent = {.node = makes_nodes_here(s) ? node : NULL};
    bool ok = scan_children(s, &parent, s->at++);
    s->depth--;
    return ok;
}

static bool scan_value(scanner *s, mw_node *node)
{
    const char *start = s->at;
    char first = peek(s);
    mw_kind kind = first == '{' ? MW_OBJECT : first == '[' ? MW_ARRAY : MW_STRING;
    if (node)
        node->kind = kind;
    if (first == '"') {
        if (!scan_string(s, node ? &node->text : NULL))
            return false;
    } else if (kind != MW_STRING) {
        if (!scan_container(s, node))
            return false;
    } else {
        if (!scan_literal(s, &kind))
            return false;
        if (node) {
            mw_str literal = mw_str_between(start, s->at);
            node->kind = kind;
            node->text = s->options.skim ? literal : mw_str_dup(s->arena, literal);
        }
    }
    if (node)
        node->raw = mw_str_between(start, s->at);
    return true;
}

static bool fail_after_root(scanner *s, const mw_node *root)
{
    if (root->kind == MW_STRING && peek(s) == ':')
        return fail(s, (mw_syntax_error){MW_RULE_MISSING_BRACE, "the outer braces are missing",
                                         "wrap the whole text in { and }", root->raw});
    if (mw_prefix_length(rest_of(s), MW_WORDS("{", ",{", ",\n{", ",\r\n{")) > 0)
        return fail_here(s, MW_RULE_SECOND_OBJECT,
                         "a second object follows the first, but JSON has only one",
                         "move its members into the first object");
    if (peek(s) == '}' || peek(s) == ',' || peek(s) == '"')
        return fail_here(s, MW_RULE_SYNTAX, "text follows the closing brace of the outer object",
                         "there is one } too many before this, or a { is missing");
    return fail_expecting(s, "nothing after the end of the JSON value");
}

static bool scan_root(scanner *s, mw_node *root)
{
    skip_space(s);
    if (s->at == s->end)
        return fail(s, (mw_syntax_error){
                           MW_RULE_EMPTY_FILE, "the file is empty", "write at least {}", {0}});
    if (!scan_value(s, root))
        return false;
    skip_space(s);
    return s->at == s->end || fail_after_root(s, root);
}

mcpw_status mw_json_read(mw_doc *doc, mw_arena *arena, mw_str text, mw_json_options options)
{
    mw_str body = text.ptr ? mw_skip_bom(text) : MW_STR("");
    *doc = (mw_doc){.has_bom = body.len < text.len};
    scanner s = scanner_for(doc, arena, body, options);
    mw_node *root = mw_new(arena, mw_node);
    if (!options.wire && mw_syntax_bad_encoding(&doc->error, arena, body))
        s.status = MCPW_ERR_SYNTAX;
    else if (root)
        scan_root(&s, root);
    if (arena->failed)
        return MCPW_ERR_MEMORY;
    doc->root = s.status == MCPW_OK ? root : NULL;
    return s.status;
}

const char *mw_json_excess(const mw_doc *doc)
{
    return doc->error.message == too_many_values
               ? MW_JSON_TOO_MANY_VALUES
               : "nested deeper than the limit of " MW_TEXT_OF(MW_MAX_DEPTH);
}

mw_str mw_json_text(mw_arena *arena, const mw_node *skimmed)
{
    mw_str body = mw_string_bytes(skimmed);
    return memchr(body.ptr, '\\', body.len) ? decode(arena, body) : body;
}

const mw_node *mw_json_tree(mw_arena *arena, mw_str text, unsigned depth)
{
    mw_doc doc;
    (void)mw_json_read(&doc, arena, text, (mw_json_options){.wire = true, .depth = depth});
    arena->failed |= doc.error.message == too_many_values;
    return doc.root;
}

mcpw_status mw_json_load(const mw_node **out, mw_arena *arena, const char *path, size_t limit,
                         mcpw_error **error)
{
    *out = NULL;
    mw_source source = {.path = path};
    MW_TRY(mw_file_read(&source.text, arena, path, limit, error));
    mw_doc doc;
    mcpw_status status = mw_json_read(&doc, arena, source.text, MW_JSON_FILE);
    *out = doc.root;
    if (status == MCPW_OK)
        return MCPW_OK;
    const mcpw_location *where = mw_locate(arena, (mw_place){&source, doc.error.at});
    MW_TRY(mw_arena_status(arena, error));
    if (where->line > 0)
        path = mw_format(arena, "%s:%u:%u", path, where->line, where->column);
    mw_error_set(error, status, "%s: %s", path, doc.error.message);
    if (doc.error.hint)
        mw_error_hint(error, "%s", doc.error.hint);
    return status;
}
