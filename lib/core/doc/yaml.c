/*
 * Writing JSON as libyaml's events arrive, without a tree. An anchor is a stretch of the JSON that
 * is already written, and an alias copies that stretch.
 */
#include "core/doc/yaml.h"

#include "core/base/error.h"
#include "core/base/map.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/doc/stringify.h"
#include "core/doc/yaml_scalar.h"
#include "core/os/library.h"

#include <yaml.h>

enum {
    /* libyaml compares each of them with all the others. */
    MOST_TAG_DIRECTIVES = 100,
    LONGEST_QUOTED_NAME = 60,
};

#define FUNCTIONS(X)       \
    X(event_delete)        \
    X(parser_delete)       \
    X(parser_initialize)   \
    X(parser_parse)        \
    X(parser_set_encoding) \
    X(parser_set_input_string)

static struct {
#define MEMBER(name) __typeof__(yaml_##name) *(name);
    FUNCTIONS(MEMBER)
} yaml;

#define IMPORT(name) MW_IMPORT(MW_LINKS_YAML, yaml.name, yaml_##name),
static const mw_import imports[] = {FUNCTIONS(IMPORT)};
static const char *const files[] = MW_LIBRARY_FILES("libyaml-0.2.dylib", "libyaml-0.so.2");
static mw_library library = {.files = files, .imports = imports, .import_count = MW_COUNT(imports)};

/* A part of the output, which moves as it grows. */
typedef struct stretch {
    size_t start;
    size_t len;
} stretch;

typedef struct anchor {
    stretch json;      /* empty until its value has ended */
    const char *moved; /* where the JSON is, if it was taken out of the output */
    unsigned height;   /* how many levels its value nests */
} anchor;

typedef struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    mw_str text;
    const char *name;
    mcpw_error **error;
    mw_buf *out;
    mw_arena arena;
    mw_map anchors;
    mw_list(anchor *) in_output; /* the anchors that have not moved, in order */
    mw_list(stretch) keys;       /* of all mappings that are open */
    size_t repeated;             /* bytes */
    unsigned depth;
    unsigned deepest; /* within the current value */
} reader;

static void reader_cleanup(reader *self)
{
    yaml.event_delete(&self->event);
    yaml.parser_delete(&self->parser);
    mw_arena_cleanup(&self->arena);
}

static mcpw_status fail_at(reader *self, yaml_mark_t mark, mcpw_status status, const char *problem)
{
    return mw_fail(self->error, status, "%s:%zu:%zu: %s", self->name, mark.line + 1,
                   mark.column + 1, problem);
}

static mcpw_status fail(reader *self, mcpw_status status, const char *problem)
{
    return fail_at(self, self->event.start_mark, status, problem);
}

static yaml_mark_t mark_of(mw_str text, size_t offset)
{
    yaml_mark_t mark = {0};
    size_t line_start = 0;
    offset = MW_MIN(offset, text.len);
    for (size_t i = 0; i < offset; i++) {
        if (text.ptr[i] == '\n') {
            mark.line++;
            line_start = i + 1;
        }
    }
    mark.column = mw_utf8_length((mw_str){text.ptr + line_start, offset - line_start});
    return mark;
}

static mcpw_status fail_as_parser(reader *self)
{
    const yaml_parser_t *parser = &self->parser;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        return mw_fail_memory(self->error);
    if (parser->error == YAML_READER_ERROR)
        return fail_at(self, mark_of(self->text, parser->problem_offset), MCPW_ERR_SYNTAX,
                       parser->problem);
    const char *problem =
        parser->context ? mw_format(&self->arena, "%s %s that starts on line %zu", parser->problem,
                                    parser->context, parser->context_mark.line + 1)
                        : parser->problem;
    return fail_at(self, parser->problem_mark, MCPW_ERR_SYNTAX, problem);
}

static mcpw_status advance(reader *self)
{
    yaml.event_delete(&self->event);
    if (!yaml.parser_parse(&self->parser, &self->event))
        return fail_as_parser(self);
    return mw_buf_status(self->out, self->error);
}

static mcpw_status count_repeated(reader *self, size_t bytes)
{
    self->repeated += bytes;
    if (self->repeated <= (size_t)MW_YAML_MAX_REPEATED_MIB << 20)
        return MCPW_OK;
    return fail(self, MCPW_ERR_LIMIT,
                "aliases repeat more than " MW_TEXT_OF(MW_YAML_MAX_REPEATED_MIB) " MiB");
}

static mcpw_status reach_depth(reader *self, unsigned depth)
{
    self->deepest = MW_MAX(self->deepest, depth);
    if (depth <= MW_YAML_MAX_DEPTH)
        return MCPW_OK;
    return fail(self, MCPW_ERR_LIMIT,
                "values nest more than " MW_TEXT_OF(MW_YAML_MAX_DEPTH) " levels deep");
}

static stretch written_since(const reader *self, size_t start)
{
    return (stretch){start, self->out->len - start};
}

static mw_str text_of(const reader *self, stretch part)
{
    return (mw_str){mw_buf_str(self->out).ptr + part.start, part.len};
}

static mw_str scalar_text(const yaml_event_t *event)
{
    return (mw_str){(const char *)event->data.scalar.value, event->data.scalar.length};
}

/* Whether the scalar's text decides its type. Tags that the core schema lacks are ignored. */
static bool is_plain(const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    if (tag && mw_strv_has(MW_WORDS("!", YAML_STR_TAG), tag))
        return false;
    return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ||
           (tag &&
            mw_strv_has(MW_WORDS(YAML_NULL_TAG, YAML_BOOL_TAG, YAML_INT_TAG, YAML_FLOAT_TAG), tag));
}

static mcpw_status put_alias(reader *self)
{
    mw_str name = mw_cstr((const char *)self->event.data.alias.anchor);
    const anchor *target = mw_map_get(&self->anchors, name);
    if (!target || target->json.len == 0)
        return fail(self, MCPW_ERR_SYNTAX,
                    mw_format(&self->arena, "the alias *%.*s %s",
                              MW_STR_ARG(mw_utf8_prefix(name, LONGEST_QUOTED_NAME)),
                              target ? "is inside the value that it stands for"
                                     : "has no anchor before it"));
    MW_TRY(count_repeated(self, target->json.len));
    MW_TRY(reach_depth(self, self->depth + target->height));
    /* With the room made first, the output cannot move while it is copied from. */
    if (!mw_buf_reserve(self->out, target->json.len))
        return mw_fail_memory(self->error);
    mw_buf_add(self->out, target->moved ? (mw_str){target->moved, target->json.len}
                                        : text_of(self, target->json));
    return MCPW_OK;
}

static mcpw_status put_value(reader *self);

static mcpw_status put_sequence(reader *self)
{
    MW_TRY(reach_depth(self, ++self->depth));
    mw_buf_putc(self->out, '[');
    MW_TRY(advance(self));
    while (self->event.type != YAML_SEQUENCE_END_EVENT) {
        mw_stringify_key(self->out, (mw_str){0});
        MW_TRY(put_value(self));
        MW_TRY(advance(self));
    }
    mw_buf_putc(self->out, ']');
    self->depth--;
    return MCPW_OK;
}

/* Read a value without leaving it in the output. The anchors within it stay usable. */
static mcpw_status take_value(reader *self, mw_str *json)
{
    size_t start = self->out->len;
    size_t earlier_anchors = self->in_output.count;
    MW_TRY(put_value(self));
    MW_TRY(mw_buf_status(self->out, self->error));
    *json = mw_str_dup(&self->arena, text_of(self, written_since(self, start)));
    MW_TRY(mw_arena_status(&self->arena, self->error));
    while (self->in_output.count > earlier_anchors) {
        anchor *inner = self->in_output.items[--self->in_output.count];
        inner->moved = json->ptr + (inner->json.start - start);
    }
    mw_buf_resize(self->out, start);
    return count_repeated(self, json->len);
}

static mcpw_status put_key(reader *self)
{
    const yaml_event_t *event = &self->event;
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    yaml_mark_t mark = event->start_mark;
    mw_str json = {0};
    if (!is_scalar || event->data.scalar.anchor || event->data.scalar.tag)
        MW_TRY(take_value(self, &json));
    if (!is_scalar && mw_is_one_of(*json.ptr, "[{"))
        return fail_at(self, mark, MCPW_ERR_SYNTAX,
                       "a key is a mapping or a sequence; if this is meant as text, quote it");
    mw_stringify_key(self->out, (mw_str){0});
    size_t start = self->out->len;
    if (!is_scalar && *json.ptr == '"')
        mw_buf_add(self->out, json);
    else
        mw_stringify_string(self->out, is_scalar ? scalar_text(event) : json);
    mw_push(&self->arena, &self->keys, written_since(self, start));
    mw_buf_putc(self->out, ':');
    return MCPW_OK;
}

static bool is_merge_key(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && mw_str_is(scalar_text(event), "<<") &&
           is_plain(event);
}

typedef mw_list(const mw_node *) mappings;

/* Read the value of a merge key, which is a mapping or a sequence of them. */
static mcpw_status read_merged(reader *self, mw_arena *arena, mappings *merged)
{
    MW_TRY(advance(self));
    yaml_mark_t mark = self->event.start_mark;
    mw_str json;
    MW_TRY(take_value(self, &json));
    bool is_sequence = *json.ptr == '[';
    mw_doc doc;
    mw_json_options options = {.skim = true, .depth = is_sequence ? 2 : 1};
    if (mw_json_read(&doc, arena, json, options) != MCPW_OK)
        return mw_fail_memory(self->error);
    for (const mw_node *each = is_sequence ? doc.root->first : doc.root; each; each = each->next) {
        if (each->kind != MW_OBJECT)
            return fail_at(self, mark, MCPW_ERR_SYNTAX, "the key << can only merge mappings");
        mw_push(arena, merged, each);
    }
    return MCPW_OK;
}

/* A mapping's own keys win over merged ones, and an earlier merged one wins over a later one. */
static void put_merged(reader *self, mw_arena *arena, const mappings *merged, size_t first_key)
{
    mw_map taken = {0};
    for (size_t i = first_key; i < self->keys.count; i++)
        mw_map_put(arena, &taken, mw_str_dup(arena, text_of(self, self->keys.items[i])), self);
    mw_each(mapping, merged) {
        mw_each_child(member, *mapping) {
            if (mw_map_get(&taken, member->raw_key))
                continue;
            mw_map_put(arena, &taken, member->raw_key, self);
            mw_stringify_key(self->out, (mw_str){0});
            mw_buf_add(self->out, member->raw_key);
            mw_buf_putc(self->out, ':');
            mw_buf_add(self->out, member->raw);
        }
    }
}

static mcpw_status put_mapping(reader *self)
{
    mw_auto(mw_arena) arena = MW_CHILD_OF(self->out);
    mappings merged = {0};
    size_t first_key = self->keys.count;
    MW_TRY(reach_depth(self, ++self->depth));
    mw_buf_putc(self->out, '{');
    MW_TRY(advance(self));
    while (self->event.type != YAML_MAPPING_END_EVENT) {
        if (is_merge_key(&self->event)) {
            MW_TRY(read_merged(self, &arena, &merged));
        } else {
            MW_TRY(put_key(self));
            MW_TRY(advance(self));
            MW_TRY(put_value(self));
        }
        MW_TRY(advance(self));
    }
    if (merged.count > 0)
        put_merged(self, &arena, &merged, first_key);
    mw_buf_putc(self->out, '}');
    self->keys.count = first_key;
    self->depth--;
    return MCPW_OK;
}

static mcpw_status put_scalar(reader *self)
{
    if (is_plain(&self->event))
        mw_yaml_put_plain(self->out, scalar_text(&self->event));
    else
        mw_stringify_string(self->out, scalar_text(&self->event));
    return MCPW_OK;
}

static mcpw_status put_node(reader *self, mcpw_status (*put)(reader *), const yaml_char_t *name,
                            const yaml_char_t *tag)
{
    /* A %TAG directive makes a short tag stand for a text of any length. */
    MW_TRY(count_repeated(self, mw_cstr((const char *)tag).len));
    if (!name)
        return put(self);
    anchor *named = mw_new(&self->arena, anchor);
    if (!named)
        return mw_fail_memory(self->error);
    mw_map_put(&self->arena, &self->anchors, mw_str_dup(&self->arena, mw_cstr((const char *)name)),
               named);
    mw_push(&self->arena, &self->in_output, named);
    size_t start = self->out->len;
    unsigned deepest_before = self->deepest;
    self->deepest = self->depth;
    MW_TRY(put(self));
    named->json = written_since(self, start);
    named->height = self->deepest - self->depth;
    self->deepest = MW_MAX(self->deepest, deepest_before);
    return MCPW_OK;
}

/* Write the value that the current event starts, and stop at its last event. */
static mcpw_status put_value(reader *self)
{
    const __typeof__(self->event.data) *data = &self->event.data;
    switch (self->event.type) {
    case YAML_ALIAS_EVENT:
        return put_alias(self);
    case YAML_SCALAR_EVENT:
        return put_node(self, put_scalar, data->scalar.anchor, data->scalar.tag);
    case YAML_SEQUENCE_START_EVENT:
        return put_node(self, put_sequence, data->sequence_start.anchor, data->sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return put_node(self, put_mapping, data->mapping_start.anchor, data->mapping_start.tag);
    default:
        return fail(self, MCPW_ERR_SYNTAX, "a value is missing");
    }
}

static mcpw_status check_directives(reader *self)
{
    mw_str rest = self->text;
    size_t count = 0;
    for (const char *at; (at = mw_find(rest, MW_STR("%TAG")));) {
        rest = mw_str_skip(rest, (size_t)(at - rest.ptr) + strlen("%TAG"));
        if (rest.len > 0 && mw_is_space(*rest.ptr) && ++count > MOST_TAG_DIRECTIVES)
            return fail_at(self, mark_of(self->text, (size_t)(at - self->text.ptr)), MCPW_ERR_LIMIT,
                           "there are too many %TAG directives");
    }
    return MCPW_OK;
}

/* A last "---" starts a document with nothing in it, which does no harm. */
static mcpw_status check_rest(reader *self)
{
    while (self->event.type != YAML_STREAM_END_EVENT) {
        MW_TRY(advance(self));
        yaml_event_type_t type = self->event.type;
        if (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT ||
            type == YAML_ALIAS_EVENT ||
            (type == YAML_SCALAR_EVENT && self->event.data.scalar.length > 0))
            return fail(self, MCPW_ERR_SYNTAX, "a second document starts here; only one is read");
    }
    return MCPW_OK;
}

static mcpw_status put_stream(reader *self)
{
    MW_TRY(check_directives(self));
    MW_TRY(advance(self)); /* to the start of the stream */
    MW_TRY(advance(self)); /* to the start of the document, if there is one */
    if (self->event.type == YAML_STREAM_END_EVENT) {
        mw_buf_puts(self->out, "null");
        return mw_buf_status(self->out, self->error);
    }
    MW_TRY(advance(self));
    MW_TRY(put_value(self));
    return check_rest(self);
}

mcpw_status mw_yaml_to_json(mw_buf *out, mw_str text, const char *name, mcpw_error **error)
{
    if (!mw_library_load(&library)) {
        mw_error_set(error, MCPW_ERR_UNSUPPORTED, "%s: YAML needs libyaml, which cannot be loaded",
                     name);
        mw_error_hint(error, "install it: libyaml-0-2 on Debian, libyaml on Fedora and Homebrew");
        return MCPW_ERR_UNSUPPORTED;
    }
    mw_auto(reader) self = {
        .text = text.ptr ? mw_skip_bom(text) : MW_STR(""),
        .name = name,
        .error = error,
        .out = out,
        .arena = MW_CHILD_OF(out),
    };
    if (!yaml.parser_initialize(&self.parser)) {
        self.parser = (yaml_parser_t){0};
        return mw_fail_memory(error);
    }
    /* As in JSON, only UTF-8 is read. libyaml would guess UTF-16 from its byte order mark. */
    yaml.parser_set_encoding(&self.parser, YAML_UTF8_ENCODING);
    yaml.parser_set_input_string(&self.parser, (const unsigned char *)self.text.ptr, self.text.len);
    return put_stream(&self);
}
