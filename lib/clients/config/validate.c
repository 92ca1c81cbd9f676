/* Checks whether an entry's client can use it as it is written, and reports every fault. */
#include "clients/config/internal.h"
#include "clients/config/shapes.h"
#include "core/doc/edit.h"

typedef struct validator {
    mcpw_config *config;
    mw_arena *arena;
    mw_entry *entry;
    const mw_dialect *dialect;
    const mw_setting *roles;
    mw_edit repair; /* This belongs to the fault that is being reported. */
} validator;

/* Returns a validator whose faults are repaired by `text` in place of `span`, unless it is NULL. */
static validator with_repair(const validator *self, mw_str span, const char *text)
{
    validator copy = *self;
    copy.repair = (mw_edit){span, text};
    return copy;
}

/* Report a fault in the entry's shape. Some clients then refuse the whole file. */
MW_PRINTF(6, 7)
static void fault(const validator *self, bool certain, const char *rule, mw_place place,
                  const char *hint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(self->arena, format, args);
    va_end(args);
    if (certain && mw_entry_drops_file(self->entry))
        message = mw_format(self->arena, "%s; this makes %s refuse the whole file", message,
                            self->dialect->client->title);
    mw_issue issue = {.rule = rule, .place = place, .hint = hint, .repair = self->repair};
    issue.severity = certain ? MCPW_SEVERITY_ERROR : MCPW_SEVERITY_WARNING;
    mw_entry_report(self->config, self->entry, issue, message);
}

/* Returns the client's usual key for a URL, or NULL if it has none. */
static const char *url_key_of(const mw_dialect *dialect)
{
    const char *const *keys = dialect->keys[MW_ROLE_URL];
    if (!keys)
        return NULL;
    return mw_equal(keys[0], "serverUrl") ? keys[0] : "url";
}

static void check_name(const validator *self)
{
    const mw_dialect *dialect = self->dialect;
    const char *name = self->entry->base.name;
    mw_issue issue = {.rule = MW_RULE_REFUSED_NAME, .severity = MCPW_SEVERITY_ERROR};
    if (mw_strv_has(dialect->reserved_names, name)) {
        issue.hint = "give the server another name";
        mw_entry_report(self->config, self->entry, issue,
                        mw_format(self->arena, "%s reserves the name \"%s\", and skips the entry",
                                  dialect->client->title, name));
    }
    if (!dialect->name_symbols ||
        (*name && !name[mw_span(mw_cstr(name), mw_is_alnum, dialect->name_symbols).len]))
        return;
    issue.hint = mw_format(self->arena, "use only letters, digits and %s", dialect->name_symbols);
    mw_entry_report(self->config, self->entry, issue,
                    mw_format(self->arena, "%s never starts a server with the name \"%s\"",
                              dialect->client->title, name));
}

static const char *transport_hint(const validator *self, const char *url_key)
{
    mw_each_child(member, self->entry->node)
        if (!mw_str_is(member->key, "command") &&
            mw_edit_distance(member->key, MW_STR("command")) <= 1)
            return mw_format(self->arena, "rename \"%s\" to \"command\"", member->key.ptr);
    return url_key ? mw_format(self->arena, "add \"command\" or \"%s\"", url_key)
                   : "add \"command\"";
}

static void report_no_transport(const validator *self)
{
    const mw_entry *entry = self->entry;
    const char *title = self->dialect->client->title;
    const char *url_key = url_key_of(self->dialect);
    mw_each_child(member, entry->node) {
        mw_place place = {&entry->file->source, member->raw_key};
        const char *key = member->key.ptr;
        bool is_url = mw_strv_has(mw_generic_client.config.keys[MW_ROLE_URL], key);
        if (is_url && !url_key)
            fault(self, true, MW_RULE_NO_TRANSPORT, place,
                  "add it as a connector in the app, or run a bridge such as mcp-remote",
                  "%s starts only local commands from this file, and skips an entry with \"%s\"",
                  title, key);
        else if (is_url && member->kind != MW_NULL)
            fault(self, true, MW_RULE_NO_TRANSPORT, place,
                  mw_format(self->arena, "rename it to \"%s\"", url_key),
                  "%s does not read \"%s\", so the entry has no URL", title, key);
        else if (mw_looks_like_server(member) || mw_strv_has(mw_generic_client.config.roots, key))
            fault(self, true, MW_RULE_NESTED_ENTRY, place,
                  "move the inner entry up, beside the others",
                  "the entry has no command or URL, as \"%s\" is nested one level too deep", key);
        else
            continue;
        return;
    }
    fault(self, true, MW_RULE_NO_TRANSPORT, (mw_place){0}, transport_hint(self, url_key),
          "the entry has neither a command nor a URL");
}

/* Whether the role belongs to the transport that the entry does not use. */
static bool is_foreign(const validator *self, mw_role role)
{
    unsigned local = MW_IN(COMMAND) | MW_IN(ARGS) | MW_IN(ENV) | MW_IN(ENV_NAMES) | MW_IN(CWD);
    unsigned remote = MW_IN(URL) | MW_IN(HEADERS) | MW_IN(HEADER_NAMES) | MW_IN(TOKEN_NAME);
    return (self->entry->base.remote ? local : remote) & (1U << role);
}

static bool is_unread(const validator *self, mw_role role)
{
    return self->dialect->one_sided && is_foreign(self, role);
}

static void refuse_foreign(const validator *self, mw_setting setting)
{
    if (setting.node)
        fault(self, true, MW_RULE_MIXED_TRANSPORTS, mw_setting_key_place(setting), "remove it",
              "\"%s\" is not allowed beside a %s", setting.node->key.ptr,
              self->entry->base.remote ? "URL" : "command");
}

static void check_unmixed(const validator *self)
{
    for (mw_role role = 0; role < MW_ROLE_COUNT; role++)
        if (is_foreign(self, role))
            refuse_foreign(self, self->roles[role]);
    for (const mw_typed_key *row = self->dialect->typed_keys; row && row->path; row++)
        if (row->remote && !self->entry->base.remote)
            refuse_foreign(self, mw_entry_get(self->entry, row->path));
}

static void check_transport(const validator *self)
{
    mw_setting command = self->roles[MW_ROLE_COMMAND];
    mw_setting url = self->roles[MW_ROLE_URL];
    if (!command.node && !url.node) {
        report_no_transport(self);
    } else if (command.node && url.node) {
        bool is_decided = self->dialect->one_sided ||
                          mw_dialect_type(self->dialect, mw_string(self->roles[MW_ROLE_TYPE].node));
        fault(self, !is_decided || self->dialect->unmixed, MW_RULE_TWO_TRANSPORTS,
              mw_setting_key_place(self->entry->base.remote ? command : url), "remove one of them",
              "the entry has both \"%s\" and \"%s\"", command.node->key.ptr, url.node->key.ptr);
    } else if (self->dialect->unmixed) {
        check_unmixed(self);
    }
}

static mcpw_transport kind_of(const mw_transport_type *type)
{
    return type->transport == MCPW_TRANSPORT_AUTO ? MCPW_TRANSPORT_HTTP : type->transport;
}

/* Returns this client's quoted word for the transport that another calls `name`, or NULL. */
static const char *own_type_for(const validator *self, const char *name)
{
    const mw_transport_type *meant = mw_dialect_type(&mw_generic_client.config, name);
    for (const mw_transport_type *type = self->dialect->types; meant && type->name; type++)
        if (kind_of(type) == kind_of(meant) && !type->unsupported && !meant->unsupported)
            return mw_quoted(self->arena, mw_cstr(type->name));
    return NULL;
}

/* Returns the advice for `type`, given the transport that the entry has. */
static const char *type_hint(const validator *self)
{
    bool is_sse = mw_ends_with(mw_string_bytes(self->roles[MW_ROLE_URL].node), "/sse");
    if (is_sse && mw_dialect_type(self->dialect, "sse"))
        return "write \"type\": \"sse\"";
    for (const mw_transport_type *type = self->dialect->types; type->name; type++)
        if ((type->transport != MCPW_TRANSPORT_STDIO) == self->entry->base.remote)
            return mw_format(self->arena, "write \"type\": \"%s\"", type->name);
    return NULL;
}

static void check_type(const validator *self)
{
    const mw_dialect *dialect = self->dialect;
    mw_setting setting = self->roles[MW_ROLE_TYPE];
    mw_role role = self->entry->base.remote ? MW_ROLE_URL : MW_ROLE_COMMAND;
    const mw_node *target = self->roles[role].node;
    if (!target || !dialect->types)
        return;
    const char *name = mw_string(setting.node);
    const mw_transport_type *type = mw_dialect_type(dialect, name);
    const char *hint = type_hint(self);
    bool certain = mw_dialect_verified(dialect, MW_FACT_TYPES);
    const validator renaming = with_repair(self, mw_setting_place(setting).span,
                                           certain ? own_type_for(self, name) : NULL);
    if (!setting.node && dialect->type_required & (1U << role))
        fault(self, true, MW_RULE_MISSING_TYPE, mw_setting_key_place(self->roles[role]), hint,
              "%s needs \"type\" beside \"%s\"", dialect->client->title, target->key.ptr);
    else if (name && !type)
        fault(&renaming, certain && !dialect->lenient, MW_RULE_UNKNOWN_TYPE,
              mw_setting_place(setting), hint, "%s %s the type \"%s\"", dialect->client->title,
              certain ? "does not know" : "may not know", name);
    else if (type && (type->transport != MCPW_TRANSPORT_STDIO) != self->entry->base.remote)
        fault(self, !dialect->lenient, MW_RULE_TYPE_MISMATCH, mw_setting_place(setting), hint,
              "the type \"%s\" does not go with \"%s\"", name, target->key.ptr);
}

static void check_kind(const validator *self, mw_role role, mw_kind kind, const char *expected,
                       const char *hint)
{
    mw_setting setting = self->roles[role];
    if (!setting.node || setting.node->kind == kind || is_unread(self, role) ||
        mw_typed_key_find(self->dialect, setting.node->key.ptr))
        return;
    /* The later roles do not affect the launch, so only a strict client is known to mind. */
    bool certain = role < MW_ROLE_ENABLED || self->dialect->scalars == MW_REFUSES;
    fault(self, certain, MW_RULE_WRONG_TYPE, mw_setting_place(setting), hint,
          "\"%s\" must be %s, not %s", setting.node->key.ptr, expected, mw_kind_name(setting.node));
}

static void check_command(const validator *self)
{
    mw_setting command = self->roles[MW_ROLE_COMMAND];
    mw_command_shape shape = self->dialect->command;
    if (shape == MW_COMMAND_ARRAY || (shape == MW_COMMAND_EITHER && mw_is(command.node, MW_ARRAY)))
        check_kind(self, MW_ROLE_COMMAND, MW_ARRAY, "an array",
                   "list the program and its arguments: [\"npx\", \"-y\", \"server\"]");
    else
        check_kind(self, MW_ROLE_COMMAND, MW_STRING, "a string",
                   "name the program here, and list its arguments in \"args\"");
    const mw_node *program = mw_is(command.node, MW_ARRAY) ? command.node->first : command.node;
    if (command.node && !self->entry->base.remote &&
        (!program || (program->kind == MW_STRING && mw_trim(program->text).len == 0)))
        mw_entry_report(self->config, self->entry,
                        (mw_issue){.rule = MW_RULE_EMPTY_COMMAND,
                                   .severity = MCPW_SEVERITY_ERROR,
                                   .place = mw_setting_place(command),
                                   .hint = "name the program to run"},
                        "the command is empty");
}

static void check_kinds(const validator *self)
{
    static const struct {
        mw_role role;
        mw_kind kind;
        const char *expected;
        const char *hint;
    } shapes[] = {
        {MW_ROLE_TYPE, MW_STRING, "a string", NULL},
        {MW_ROLE_ARGS, MW_ARRAY, "an array of strings", "write each argument as an item: [\"-y\"]"},
        {MW_ROLE_ENV, MW_OBJECT, "a map of names to strings", "give each variable its own key"},
        {MW_ROLE_ENV_FILE, MW_STRING, "a string", NULL},
        {MW_ROLE_ENV_NAMES, MW_ARRAY, "an array of names", "put the names in [ ]"},
        {MW_ROLE_CWD, MW_STRING, "a string", NULL},
        {MW_ROLE_URL, MW_STRING, "a string", NULL},
        {MW_ROLE_HEADERS, MW_OBJECT, "a map of names to strings", "give each header its own key"},
        {MW_ROLE_HEADER_NAMES, MW_OBJECT, "a map of headers to variables", NULL},
        {MW_ROLE_TOKEN_NAME, MW_STRING, "a string", NULL},
        {MW_ROLE_ENABLED, MW_BOOL, "true or false", "write it without quotes"},
        {MW_ROLE_DISABLED, MW_BOOL, "true or false", "write it without quotes"},
        {MW_ROLE_ALLOW_TOOLS, MW_ARRAY, "an array of names", "put the names in [ ]"},
        {MW_ROLE_DENY_TOOLS, MW_ARRAY, "an array of names", "put the names in [ ]"},
    };
    for (size_t i = 0; i < MW_COUNT(shapes); i++)
        check_kind(self, shapes[i].role, shapes[i].kind, shapes[i].expected, shapes[i].hint);
}

/* No process can be given a NUL, and cutting the text there would run something else. */
static void check_nul(const validator *self, mw_setting setting)
{
    mw_str nul = MW_STR("\0");
    if (setting.node && (mw_find(setting.written, nul) || mw_find(setting.node->key, nul)))
        fault(self, true, MW_RULE_NUL_CHARACTER, mw_setting_place(setting), "remove the \\u0000",
              "a NUL character cannot be passed to a server");
}

static void check_strings(const validator *self, const mw_settings *values, mw_role role)
{
    mw_acceptance support = self->dialect->scalars;
    if (is_unread(self, role))
        return;
    mw_each(value, values) {
        const mw_node *node = value->node;
        bool is_scalar = node->kind != MW_ARRAY && node->kind != MW_OBJECT;
        check_nul(self, *value);
        if (node->kind == MW_STRING || (is_scalar && role == MW_ROLE_ENV && support == MW_ACCEPTS))
            continue;
        const char *what = node->key.ptr ? mw_format(self->arena, "\"%s\" in \"%s\"", node->key.ptr,
                                                     self->roles[role].node->key.ptr)
                                         : "an argument";
        /* The repair quotes the text as it was written, since 1.10 is not 1.1. */
        const validator quoting = with_repair(
            self, node->raw,
            is_scalar && node->kind != MW_NULL ? mw_quoted(self->arena, node->raw) : NULL);
        bool becomes_text = self->dialect->lenient && role == MW_ROLE_ARGS && node->kind != MW_NULL;
        fault(&quoting, !is_scalar || (support == MW_REFUSES && !becomes_text), MW_RULE_WRONG_TYPE,
              mw_setting_place(*value),
              is_scalar ? "put the value in quotes" : "write the value as one string",
              "%s must be a string, not %s", what, mw_kind_name(node));
    }
}

static void report_mistyped(const validator *self, const mw_typed_key *row, mw_setting value)
{
    const mw_node *node = value.node;
    const char *key = node->key.ptr;
    mw_str outer = mw_until(mw_cstr(row->path), ".");
    const char *what = key ? mw_format(self->arena, "\"%s\"", key) : "an item";
    if (!mw_str_is(outer, row->path))
        what = mw_format(self->arena, "%s in \"%.*s\"", what, MW_STR_ARG(outer));
    const char *hint = NULL;
    if (node->kind == MW_STRING && row->shapes & MW_TAKES_LIST)
        hint = "put it in [ ]";
    else if (node->kind == MW_STRING && row->shapes & MW_TAKES_NUMBERS)
        hint = "write a number, without quotes or a unit";
    else if (node->kind == MW_STRING && row->shapes & MW_TAKES_BOOL)
        hint = "write it without quotes";
    /* A string is shown only where a word is expected, as another may be a secret. */
    const char *found = node->kind == MW_STRING && row->words ? mw_quoted(self->arena, node->text)
                                                              : mw_kind_name(node);
    bool is_plain =
        node->kind == MW_BOOL || (node->kind == MW_NUMBER && row->shapes & MW_TAKES_NUMBERS);
    /* The client refuses this too, but we can sign in at such an issuer, so the entry stays usable.
     */
    bool is_plain_http = row->shapes & MW_TAKES_HTTPS_URL && node->kind == MW_STRING &&
                         mw_starts_with(node->text, "http://");
    if (is_plain_http) {
        found = "an http:// one";
        hint = mw_format(self->arena, "%s drops this entry", self->dialect->client->title);
    }
    fault(self, !row->tolerated && !is_plain_http, MW_RULE_WRONG_TYPE, mw_setting_place(value),
          hint, "%s must be %s, not %s", what, mw_typed_key_describe(self->arena, row),
          is_plain ? node->text.ptr : found);
}

/* Checks each value that `path`, the rest of the row's path, leads to from `value`. */
static void check_typed(const validator *self, const mw_typed_key *row, mw_setting value,
                        mw_str path)
{
    if (path.len == 0) {
        if (!mw_typed_key_takes(row, value.node))
            report_mistyped(self, row, value);
        return;
    }
    mw_str step = mw_until(path, ".");
    mw_str rest = mw_str_skip(path, MW_MIN(step.len + 1, path.len));
    if (value.node->kind != (mw_str_is(step, "#") ? MW_ARRAY : MW_OBJECT))
        return;
    mw_each_child(child, value.node)
        if (!child->key.ptr || mw_str_is(step, "*") || mw_str_equal(step, child->key))
            check_typed(self, row, (mw_setting){.node = child, .file = value.file}, rest);
}

static void check_typed_keys(const validator *self)
{
    for (const mw_typed_key *row = self->dialect->typed_keys; row && row->path; row++) {
        if (row->remote && !self->entry->base.remote)
            continue;
        for (const mw_entry *layer = self->entry; layer; layer = layer->extends)
            if (mw_get_str(layer->node, mw_until(mw_cstr(row->path), "."))) {
                check_typed(self, row, (mw_setting){.node = layer->node, .file = layer->file},
                            mw_cstr(row->path));
                break;
            }
    }
}

static void check_refused_keys(const validator *self)
{
    for (const char *const *key = self->dialect->refused_keys; key && *key; key++) {
        mw_setting setting = mw_entry_get(self->entry, *key);
        if (setting.node)
            fault(self, true, MW_RULE_REFUSED_KEY, mw_setting_key_place(setting),
                  self->dialect->refused_hint, "\"%s\" is not allowed", *key);
    }
}

/* Returns why the client accepts an entry that names nothing to launch, or NULL. */
static const char *why_incomplete(const validator *self)
{
    const mw_node *node = self->entry->node;
    if (self->roles[MW_ROLE_COMMAND].node || self->roles[MW_ROLE_URL].node)
        return NULL;
    bool is_switch = self->roles[MW_ROLE_ENABLED].node || self->roles[MW_ROLE_DISABLED].node;
    /* The server may be defined in a file that we were not asked to read. */
    bool may_stand = !self->config->discovered || !mw_entry_drops_file(self->entry) ||
                     self->entry->approval == MW_APPROVAL_FOLDER_UNTRUSTED;
    if (self->dialect->deep_merge && is_switch && node->count == 1 && may_stand)
        return "it only switches a server that no file here defines";
    if (self->dialect->extensions && (is_switch || node->count == 0 || mw_get(node, "settings") ||
                                      mw_equal(mw_string(mw_get(node, "source")), "extension")))
        return "an extension starts this server, and the file does not say how";
    return NULL;
}

void mw_validate(mcpw_config *config, mw_entry *entry)
{
    const validator self = {config,         &config->arena, entry,
                            entry->dialect, entry->roles,   {{0}, NULL}};
    if (entry->base.state == MCPW_ENTRY_DISABLED &&
        (!mw_entry_drops_file(entry) || entry->approval == MW_APPROVAL_REJECTED))
        return;
    if (entry->node->kind != MW_OBJECT) {
        fault(&self, true, MW_RULE_WRONG_TYPE, (mw_place){0},
              "give the server a name, and put its settings below that",
              "the entry \"%s\" must be an object, not %s", entry->base.name,
              mw_kind_name(entry->node));
        return;
    }
    const char *reason = why_incomplete(&self);
    if (reason) {
        mw_entry_stop(config, entry, MCPW_ENTRY_INVALID, NULL, "%s", reason);
        return;
    }
    if (entry->base.state != MCPW_ENTRY_DISABLED)
        check_name(&self);
    check_transport(&self);
    check_type(&self);
    check_command(&self);
    check_kinds(&self);
    check_typed_keys(&self);
    check_strings(&self, &entry->argv, MW_ROLE_ARGS);
    check_strings(&self, &entry->env, MW_ROLE_ENV);
    check_strings(&self, &entry->headers, MW_ROLE_HEADERS);
    check_strings(&self, &entry->header_names, MW_ROLE_HEADER_NAMES);
    check_nul(&self, entry->roles[MW_ROLE_URL]);
    check_nul(&self, entry->roles[MW_ROLE_CWD]);
    check_refused_keys(&self);
}
