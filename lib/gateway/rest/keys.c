/* The keys of a manifest and their kinds. docs/schemas/manifest.schema.json says the same. */
#include "clients/config/reference.h"
#include "gateway/rest/reader_internal.h"
#include "gateway/rest/value.h"
#include "protocol/http/http.h"

const char *const mw_param_places[] = {"path", "query", "header", "cookie", "body", NULL};
const char *const mw_param_styles[] = {"simple",         "label",         "matrix",     "form",
                                       "spaceDelimited", "pipeDelimited", "deepObject", NULL};
const char *const mw_body_formats[] = {"json", "form", "multipart", NULL};
static const char *const methods[] = {"GET",    "HEAD",    "POST",  "PUT", "PATCH",
                                      "DELETE", "OPTIONS", "TRACE", NULL};
static const char *const types[] = {"string", "integer", "number", "boolean",
                                    "array",  "object",  NULL};
static const char *const styles[] = {"link", "cursor", "offset", "page", NULL};

static bool is_media_type(const mw_node *value)
{
    return mw_is_media_type(value->text);
}

/* clang-format off */
#define TEXT (&mw_grammar_text)
#define COUNT(from, to) (&(const mw_grammar){"a whole number from " #from " to " #to, MW_NUMBER, .least = (from), .most = (to)})
#define ONE_OF(words) (&(const mw_grammar)MW_GRAMMAR_CHOICE(words))

static const mw_grammar flag = {"true or false", .kind = MW_BOOL};
static const mw_grammar number = {"a number", .kind = MW_NUMBER};
static const mw_grammar object = {"an object of up to 256 members", MW_OBJECT, .most = MW_MOST_FIELDS};
static const mw_grammar params = {"an object of up to 4096 members", MW_OBJECT, .most = MW_MOST_PARAMS};
static const mw_grammar any_object = {"an object", .kind = MW_OBJECT};
static const mw_grammar media_type = {"a media type, such as \"text/plain\"", MW_STRING, .accepts = is_media_type};
static const mw_grammar list = {"an array that is not empty", MW_ARRAY, .least = 1};
static const mw_grammar texts = {"an array of one or more strings", MW_ARRAY, .least = 1, .items = TEXT};

static const struct {
    const char *name;
    mw_grammar grammar;
} parts[] = {
    [MW_PART_ROOT] = {"a manifest", MW_GRAMMAR_OBJECT(
        MW_OPTIONAL("$schema", TEXT),
        MW_OPTIONAL("version", COUNT(1, 1)),
        MW_OPTIONAL("instructions", TEXT),
        MW_REQUIRED("baseUrl", TEXT),
        MW_OPTIONAL("headers", &object),
        MW_OPTIONAL("query", &object),
        MW_OPTIONAL("secrets", &texts),
        MW_OPTIONAL("timeoutMs", COUNT(1, 3600000)),
        MW_OPTIONAL("retries", COUNT(0, 10)),
        MW_REQUIRED("operations", &list))},
    [MW_PART_OPERATION] = {"an operation", MW_GRAMMAR_OBJECT(
        MW_REQUIRED("name", TEXT),
        MW_OPTIONAL("description", TEXT),
        MW_OPTIONAL("method", ONE_OF(methods)),
        MW_REQUIRED("path", TEXT),
        MW_OPTIONAL("headers", &object),
        MW_OPTIONAL("query", &object),
        MW_OPTIONAL("credentials", &flag),
        MW_OPTIONAL("params", &params),
        MW_OPTIONAL("defs", &any_object),
        MW_OPTIONAL("body", ONE_OF(mw_body_formats)),
        MW_OPTIONAL("contentType", &media_type),
        MW_OPTIONAL("readOnly", &flag),
        MW_OPTIONAL("keep", &texts),
        MW_OPTIONAL("cacheKey", &texts),
        MW_OPTIONAL("pagination", &object),
        MW_OPTIONAL("download", &object))},
    [MW_PART_PARAM] = {"a parameter", MW_GRAMMAR_OBJECT(
        MW_REQUIRED("in", ONE_OF(mw_param_places)),
        MW_OPTIONAL("type", ONE_OF(types)),
        MW_OPTIONAL("schema", &any_object),
        MW_OPTIONAL("description", TEXT),
        MW_OPTIONAL("required", &flag),
        MW_OPTIONAL("default", NULL),
        MW_OPTIONAL("enum", &list),
        MW_OPTIONAL("minimum", &number),
        MW_OPTIONAL("maximum", &number),
        MW_OPTIONAL("items", &object),
        MW_OPTIONAL("as", TEXT),
        MW_OPTIONAL("style", ONE_OF(mw_param_styles)),
        MW_OPTIONAL("explode", &flag),
        MW_OPTIONAL("separator", TEXT),
        MW_OPTIONAL("allowReserved", &flag),
        MW_OPTIONAL("json", &flag),
        MW_OPTIONAL("file", &flag),
        MW_OPTIONAL("contentType", &media_type),
        MW_OPTIONAL("nullable", &flag),
        MW_OPTIONAL("whole", &flag))},
    [MW_PART_ITEMS] = {"\"items\"", MW_GRAMMAR_OBJECT(
        MW_REQUIRED("type", ONE_OF(types)),
        MW_OPTIONAL("enum", &list))},
    [MW_PART_PAGINATION] = {"\"pagination\"", MW_GRAMMAR_OBJECT(
        MW_REQUIRED("style", ONE_OF(styles)),
        MW_OPTIONAL("items", TEXT),
        MW_OPTIONAL("param", TEXT),
        MW_OPTIONAL("next", TEXT),
        MW_OPTIONAL("more", TEXT),
        MW_OPTIONAL("total", TEXT),
        MW_OPTIONAL("maxPages", COUNT(1, 1000)))},
    [MW_PART_DOWNLOAD] = {"\"download\"", MW_GRAMMAR_OBJECT(
        MW_OPTIONAL("folder", TEXT),
        MW_OPTIONAL("sha256", TEXT),
        MW_OPTIONAL("maxBytes", COUNT(1, 1125899906842624)))},
};
/* clang-format on */

void mw_mistake(mw_manifest_reader *self, mw_str at, const char *hint, const char *format, ...)
{
    if (++self->mistakes > MW_MOST_FINDINGS)
        return;
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(self->arena, format, args);
    va_end(args);
    mw_issue issue = {.rule = MW_RULE_MANIFEST,
                      .severity = MCPW_SEVERITY_ERROR,
                      .place = {&self->source, at},
                      .hint = hint};
    mw_report(self->arena, &self->findings, &issue, "%s", message);
}

static bool note_mistake(void *data, mw_str at, const char *message, const char *hint)
{
    mw_manifest_reader *self = data;
    mw_mistake(self, at, hint, "%s", message);
    return self->mistakes < MW_MOST_FINDINGS;
}

bool mw_check_part(mw_manifest_reader *self, const mw_node *node, mw_manifest_part part)
{
    mw_grammar_checker checker = {self->arena, note_mistake, self};
    (void)mw_grammar_check(&checker, node, &parts[part].grammar, parts[part].name);
    return mw_is(node, MW_OBJECT);
}

void mw_check_only(mw_manifest_reader *self, const mw_node *holder, const char *key, bool allowed,
                   const char *where)
{
    const mw_node *member = mw_get(holder, key);
    if (member && !allowed)
        mw_mistake(self, member->raw_key, NULL, "\"%s\" is only for %s", key, where);
}

unsigned mw_choice_or(const mw_node *holder, const char *key, const char *const *words,
                      unsigned fallback)
{
    for (unsigned i = 0; words[i]; i++)
        if (mw_equal(words[i], mw_string(mw_get(holder, key))))
            return i;
    return fallback;
}

void mw_check_template(mw_manifest_reader *self, const mw_node *text)
{
    if (self->is_literal)
        return;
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
                                       "Upgrade", "Connection",     "Accept-Encoding",
                                       NULL};
    if (!mw_http_is_token(mw_cstr(name)))
        mw_mistake(self, at, "a name has letters, digits and hyphens",
                   "\"%s\" is no name for a header", mw_cstr(name).ptr);
    if (mw_strv_has_nocase(ours, mw_cstr(name)))
        mw_mistake(self, at, NULL, "the header %s belongs to the transport", name);
}

static void check_constant(mw_manifest_reader *self, const mw_node *member)
{
    if (!mw_string(member) || mw_http_has_control(member->text)) {
        mw_mistake(self, member->raw, NULL, "\"%s\" must be a string of one line", member->key.ptr);
        return;
    }
    mw_check_template(self, member);
    mw_issue issue = {.rule = MW_RULE_MANIFEST,
                      .severity = MCPW_SEVERITY_WARNING,
                      .place = {&self->source, member->raw},
                      .hint = "take it from a variable, as in \"${API_TOKEN}\""};
    if (!self->is_literal && mw_is_credential(member->key, member->text) &&
        self->findings.count < MW_MOST_FINDINGS && !mw_has_reference(member->text, MW_FORM_BRACED))
        mw_report(self->arena, &self->findings, &issue, "a credential is written in the manifest");
}

const mw_node *mw_fields(const mw_node *holder, const char *name)
{
    const mw_node *fields = mw_get(holder, name);
    return mw_is(fields, MW_OBJECT) && fields->count <= MW_MOST_FIELDS ? fields : NULL;
}

void mw_check_constants(mw_manifest_reader *self, const mw_node *holder)
{
    mw_each_child(header, mw_fields(holder, "headers")) {
        mw_check_header_name(self, header->key.ptr, header->raw_key);
        check_constant(self, header);
    }
    mw_each_child(pair, mw_fields(holder, "query"))
        if (!mw_is_true(pair))
            check_constant(self, pair);
}
