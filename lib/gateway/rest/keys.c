/* The keys of a manifest and their kinds. docs/schemas/manifest.schema.json says the same. */
#include "clients/config/reference.h"
#include "gateway/rest/reader.h"
#include "gateway/rest/value.h"
#include "protocol/http/http.h"

typedef enum form {
    ANYTHING,
    TEXT,
    FLAG,
    NUMBER,
    COUNT,
    OBJECT,
    LIST,  /* not empty */
    TEXTS, /* a list of texts */
} form;

typedef struct key {
    const char *name;
    form form;
    bool is_required;
    const char *const *choices;
    int64_t least;
    int64_t most;
} key;

const char *const mw_param_places[] = {"path", "query", "header", "body", NULL};
static const char *const methods[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", NULL};
static const char *const types[] = {"string", "integer", "number", "boolean",
                                    "array",  "object",  NULL};
static const char *const styles[] = {"link", "cursor", "offset", NULL};

static const key root_keys[] = {
    {.name = "$schema", .form = TEXT},
    {.name = "version", .form = COUNT, .least = 1, .most = 1},
    {.name = "instructions", .form = TEXT},
    {.name = "baseUrl", .form = TEXT, .is_required = true},
    {.name = "headers", .form = OBJECT},
    {.name = "query", .form = OBJECT},
    {.name = "secrets", .form = TEXTS},
    {.name = "timeoutMs", .form = COUNT, .least = 1, .most = 3600000},
    {.name = "retries", .form = COUNT, .most = 10},
    {.name = "operations", .form = LIST, .is_required = true},
    {0},
};

static const key operation_keys[] = {
    {.name = "name", .form = TEXT, .is_required = true},
    {.name = "description", .form = TEXT},
    {.name = "method", .form = TEXT, .choices = methods},
    {.name = "path", .form = TEXT, .is_required = true},
    {.name = "headers", .form = OBJECT},
    {.name = "query", .form = OBJECT},
    {.name = "params", .form = OBJECT},
    {.name = "readOnly", .form = FLAG},
    {.name = "keep", .form = TEXTS},
    {.name = "cacheKey", .form = TEXTS},
    {.name = "pagination", .form = OBJECT},
    {.name = "download", .form = OBJECT},
    {0},
};

static const key param_keys[] = {
    {.name = "in", .form = TEXT, .is_required = true, .choices = mw_param_places},
    {.name = "type", .form = TEXT, .is_required = true, .choices = types},
    {.name = "description", .form = TEXT},
    {.name = "required", .form = FLAG},
    {.name = "default", .form = ANYTHING},
    {.name = "enum", .form = LIST},
    {.name = "minimum", .form = NUMBER},
    {.name = "maximum", .form = NUMBER},
    {.name = "items", .form = OBJECT},
    {.name = "as", .form = TEXT},
    {.name = "separator", .form = TEXT},
    {.name = "nullable", .form = FLAG},
    {.name = "whole", .form = FLAG},
    {0},
};

static const key items_keys[] = {
    {.name = "type", .form = TEXT, .is_required = true, .choices = types},
    {.name = "enum", .form = LIST},
    {0},
};

static const key pagination_keys[] = {
    {.name = "style", .form = TEXT, .is_required = true, .choices = styles},
    {.name = "items", .form = TEXT},
    {.name = "param", .form = TEXT},
    {.name = "next", .form = TEXT},
    {.name = "more", .form = TEXT},
    {.name = "total", .form = TEXT},
    {.name = "maxPages", .form = COUNT, .least = 1, .most = 1000},
    {0},
};

static const key download_keys[] = {
    {.name = "folder", .form = TEXT},
    {.name = "sha256", .form = TEXT},
    {.name = "maxBytes", .form = COUNT, .least = 1, .most = INT64_C(1) << 50},
    {0},
};

static const struct {
    const char *name;
    const key *keys;
} parts[] = {
    [MW_PART_ROOT] = {"a manifest", root_keys},
    [MW_PART_OPERATION] = {"an operation", operation_keys},
    [MW_PART_PARAM] = {"a parameter", param_keys},
    [MW_PART_ITEMS] = {"\"items\"", items_keys},
    [MW_PART_PAGINATION] = {"\"pagination\"", pagination_keys},
    [MW_PART_DOWNLOAD] = {"\"download\"", download_keys},
};

void mw_mistake(mw_manifest_reader *self, mw_str at, const char *hint, const char *format, ...)
{
    if (++self->mistakes > MW_MOST_FINDINGS)
        return;
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(self->arena, format, args);
    va_end(args);
    mw_issue issue = {.rule = "manifest",
                      .severity = MCPW_SEVERITY_ERROR,
                      .place = {&self->source, at},
                      .hint = hint};
    mw_report(self->arena, &self->findings, &issue, "%s", message);
}

const char *mw_hint_among(mw_arena *arena, const char *word, const char *const *candidates)
{
    const char *meant = mw_nearest(word, candidates);
    if (meant)
        return mw_format(arena, "did you mean \"%s\"?", meant);
    mw_auto(mw_buf) all = {0};
    for (; *candidates; candidates++)
        mw_buf_printf(&all, "%s%s", all.len > 0 ? ", " : "use one of ", *candidates);
    return all.len > 0 || all.failed ? mw_buf_keep(arena, &all).ptr : NULL;
}

static bool is_text(const mw_node *node)
{
    return mw_string(node) && node->text.len > 0 && strlen(node->text.ptr) == node->text.len;
}

/* What `value` should have been, or NULL if it is fine. */
static const char *wanted_instead(mw_arena *arena, const key *row, const mw_node *value)
{
    int64_t count = 0;
    bool has_items = mw_is(value, MW_ARRAY) && value->first;
    switch (row->form) {
    case ANYTHING:
        return NULL;
    case TEXT:
        return is_text(value) ? NULL : "a string that is not empty";
    case FLAG:
        return mw_is(value, MW_BOOL) ? NULL : "true or false";
    case NUMBER:
        return mw_is(value, MW_NUMBER) ? NULL : "a number";
    case COUNT:
        return mw_integer(value, &count) && count >= row->least && count <= row->most
                   ? NULL
                   : mw_format(arena, "a whole number from %lld to %lld", (long long)row->least,
                               (long long)row->most);
    case OBJECT:
        if (!mw_is(value, MW_OBJECT))
            return "an object";
        return value->count <= MW_MOST_FIELDS
                   ? NULL
                   : mw_format(arena, "an object of up to %d members", MW_MOST_FIELDS);
    case LIST:
        return has_items ? NULL : "an array that is not empty";
    case TEXTS:
        mw_each_child(item, value)
            has_items = has_items && is_text(item);
        return has_items ? NULL : "an array of one or more strings that are not empty";
    }
    return NULL;
}

static void report_unknown(mw_manifest_reader *self, const mw_node *member, mw_manifest_part part)
{
    mw_strings names = {0};
    for (const key *row = parts[part].keys; row->name; row++)
        mw_push(self->arena, &names, row->name);
    mw_mistake(self, member->raw_key, mw_hint_among(self->arena, member->key.ptr, mw_strv(&names)),
               "%s has no key \"%s\"", parts[part].name, member->key.ptr);
}

/* A misspelt key is one mistake, not two. */
static bool is_misspelt(const mw_node *object, const key *wanted)
{
    mw_each_child(member, object)
        if (mw_edit_distance(member->key, mw_cstr(wanted->name)) <= 1)
            return true;
    return false;
}

bool mw_check_part(mw_manifest_reader *self, const mw_node *node, mw_manifest_part part)
{
    if (!mw_is(node, MW_OBJECT)) {
        mw_mistake(self, node->raw, NULL, "%s must be an object, not %s", parts[part].name,
                   mw_kind_name(node));
        return false;
    }
    mw_each_child(member, node) {
        const key *row = parts[part].keys;
        while (row->name && !mw_str_is(member->key, row->name))
            row++;
        const char *wanted = wanted_instead(self->arena, row, member);
        if (!row->name && self->mistakes < MW_MOST_FINDINGS)
            report_unknown(self, member, part);
        else if (wanted)
            mw_mistake(self, member->raw, NULL, "\"%s\" must be %s", row->name, wanted);
        else if (row->choices && !mw_strv_has(row->choices, member->text.ptr))
            mw_mistake(self, member->raw,
                       mw_hint_among(self->arena, member->text.ptr, row->choices),
                       "\"%s\" cannot be \"%s\"", row->name, member->text.ptr);
    }
    for (const key *row = parts[part].keys; row->name; row++)
        if (row->is_required && !is_misspelt(node, row))
            mw_mistake(self, (mw_str){node->raw.ptr, 1}, NULL, "%s needs \"%s\"", parts[part].name,
                       row->name);
    return true;
}

void mw_check_template(mw_manifest_reader *self, const mw_node *text)
{
    mw_str rest = mw_string_bytes(text);
    bool has_stray = false;
    for (mw_reference found; mw_next_reference(&rest, MW_FORM_BRACED, &found);)
        has_stray |= mw_find(found.before, MW_STR("${")) != NULL;
    if (has_stray || mw_find(rest, MW_STR("${")))
        mw_mistake(self, text->raw, "write ${NAME} or ${NAME:-default}",
                   "this \"${\" starts no variable");
}

void mw_check_header_name(mw_manifest_reader *self, const char *name, mw_str at)
{
    static const char *const ours[] = {"Host",    "Content-Length", "Transfer-Encoding",
                                       "Upgrade", "Connection",     "Accept-Encoding"};
    if (!mw_http_is_token(mw_cstr(name)))
        mw_mistake(self, at, "a name has letters, digits and hyphens",
                   "\"%s\" is no name for a header", name);
    for (size_t i = 0; i < MW_COUNT(ours); i++)
        if (mw_str_equal_nocase(mw_cstr(name), mw_cstr(ours[i])))
            mw_mistake(self, at, NULL, "the header %s belongs to the transport", ours[i]);
}

static void check_constant(mw_manifest_reader *self, const mw_node *member)
{
    if (!mw_string(member) || mw_http_has_control(member->text)) {
        mw_mistake(self, member->raw, NULL, "\"%s\" must be a string of one line", member->key.ptr);
        return;
    }
    mw_check_template(self, member);
    mw_issue issue = {.rule = "manifest",
                      .severity = MCPW_SEVERITY_WARNING,
                      .place = {&self->source, member->raw},
                      .hint = "take it from a variable, as in \"${API_TOKEN}\""};
    if (mw_is_credential(member->key, member->text) && self->findings.count < MW_MOST_FINDINGS &&
        !mw_has_reference(member->text, MW_FORM_BRACED))
        mw_report(self->arena, &self->findings, &issue, "a credential is written in the manifest");
}

const mw_node *mw_fields(const mw_node *holder, const char *name)
{
    const mw_node *object = mw_get(holder, name);
    return mw_is(object, MW_OBJECT) && object->count <= MW_MOST_FIELDS ? object : NULL;
}

void mw_check_constants(mw_manifest_reader *self, const mw_node *holder)
{
    mw_each_child(header, mw_fields(holder, "headers")) {
        mw_check_header_name(self, header->key.ptr, header->raw_key);
        check_constant(self, header);
    }
    mw_each_child(pair, mw_fields(holder, "query"))
        check_constant(self, pair);
}
