/* Reads a file, finds its maps of servers, and reports what its client would refuse. */
#include "clients/config/internal.h"
#include "clients/config/keys.h"
#include "core/base/error.h"
#include "core/doc/edit.h"
#include "core/doc/json.h"
#include "core/doc/mend.h"
#include "core/doc/toml.h"
#include "core/os/file.h"

static mw_issue file_issue(mw_config_file *file, const char *rule, mw_str span, const char *hint)
{
    return (mw_issue){.rule = rule,
                      .severity = MCPW_SEVERITY_ERROR,
                      .client = file->client,
                      .place = {&file->source, span},
                      .hint = hint};
}

static bool is_site(const mw_config_file *file, mw_site_kind kind)
{
    return file->site && file->site->kind == kind;
}

/* A broken file is reported once, and only if it is meant for servers or the caller named it. */
static bool reports_failure(const mcpw_config *config, const mw_config_file *file)
{
    mw_each(other, &config->files)
        if (mw_equal((*other)->source.path, file->source.path))
            return false;
    return file->named || !(is_site(file, MW_SITE_SETTINGS) || is_site(file, MW_SITE_UNCONFIRMED) ||
                            is_site(file, MW_SITE_MISTAKEN));
}

static bool load(mcpw_config *config, mw_config_file *file)
{
    const char *path = file->source.path;
    mw_auto(mcpw_error) *error = NULL;
    mcpw_status status = MCPW_OK;
    /* A pipe or a device could keep us waiting, so it is read only when the caller names it. */
    if (!file->named && mw_file_kind_of(path) == MW_FILE_OTHER)
        status = mw_fail(&error, MCPW_ERR_IO, "cannot read %s: not a regular file", path);
    else
        status = mw_file_read(&file->source.text, &config->arena, path, config->ctx->max_file_bytes,
                              &error);
    config->arena.failed |= status == MCPW_ERR_MEMORY || (error && error->status != status);
    if (error && reports_failure(config, file)) {
        mw_issue issue = file_issue(file, MW_RULE_UNREADABLE, (mw_str){0}, error->hint);
        mw_report(&config->arena, &config->findings, &issue, "%s", error->message);
    }
    return status == MCPW_OK;
}

static bool parse(mcpw_config *config, mw_config_file *file)
{
    mw_arena *arena = &config->arena;
    mw_str text = file->source.text;
    mcpw_status status = file->toml ? mw_toml_read(&file->doc, arena, text)
                                    : mw_json_read(&file->doc, arena, text, MW_JSON_FILE);
    arena->failed |= status == MCPW_ERR_MEMORY;
    if (status == MCPW_OK || arena->failed)
        return !arena->failed;
    const mw_syntax_error *error = &file->doc.error;
    /* Some clients leave an empty file where they have no servers. */
    bool is_blank = mw_equal(error->rule, MW_RULE_EMPTY_FILE);
    mw_issue issue = file_issue(file, error->rule, error->at, error->hint);
    if (status == MCPW_ERR_SYNTAX)
        issue.repair = (mw_edit){text, mw_mend_syntax(arena, text, file->toml).text.ptr};
    if (reports_failure(config, file) && (file->named || !is_blank))
        mw_report(arena, &config->findings, &issue, "%s", error->message);
    return false;
}

static mw_issue removable(mw_issue issue, size_t len)
{
    issue.repair = (mw_edit){{issue.place.span.ptr, len}, ""};
    return issue;
}

static void check_extension(mcpw_config *config, mw_config_file *file, mw_acceptance support,
                            mw_issue issue, const char *what)
{
    if (support == MW_ACCEPTS || (support == MW_UNKNOWN && file->server_count == 0))
        return;
    issue.severity = support == MW_REFUSES ? MCPW_SEVERITY_ERROR : MCPW_SEVERITY_WARNING;
    file->refused |= support == MW_REFUSES;
    mw_report(&config->arena, &config->findings, &issue, "%s %s a file with %s",
              file->dialect->client->title, support == MW_REFUSES ? "refuses" : "may refuse", what);
}

/* Report the extensions of JSON that we accept and the client may not. */
static void check_syntax(mcpw_config *config, mw_config_file *file)
{
    const mw_dialect *dialect = file->dialect;
    const mw_doc *doc = &file->doc;
    if (doc->has_bom)
        check_extension(config, file, dialect->bom,
                        removable(file_issue(file, MW_RULE_BOM, (mw_str){file->source.text.ptr, 0},
                                             "save the file as UTF-8 without a BOM"),
                                  strlen("\ufeff")),
                        "a byte order mark (BOM)");
    if (file->toml)
        return;
    mw_each(comment, &doc->comments)
        check_extension(config, file, dialect->comments,
                        file_issue(file, MW_RULE_COMMENT, *comment, "remove the comment"),
                        "a comment");
    mw_each(comma, &doc->trailing_commas)
        check_extension(
            config, file, dialect->trailing_commas,
            removable(file_issue(file, MW_RULE_TRAILING_COMMA, *comma, "remove the comma"), 1),
            "a trailing comma");
}

static bool has_role(const mw_node *node, mw_role role)
{
    for (const char *const *key = mw_generic_client.config.keys[role]; *key; key++) {
        const mw_node *value = mw_get_path(node, *key);
        if (value && value->kind != MW_OBJECT)
            return true;
    }
    return false;
}

bool mw_looks_like_server(const mw_node *node)
{
    return has_role(node, MW_ROLE_COMMAND) || has_role(node, MW_ROLE_URL);
}

static bool holds_servers(const mw_node *map)
{
    mw_each_child(member, map)
        if (mw_looks_like_server(member))
            return map->kind == MW_OBJECT;
    return false;
}

static void learn_string(mw_arena *arena, mw_source *source, mw_str name, const mw_node *node)
{
    mw_str rest = node->text;
    for (mw_reference found; mw_next_reference(&rest, MW_FORM_ANY & ~MW_FORM_BARE, &found);) {
        /* If the form takes no default, a default that was written anyway ends up in the name. */
        mw_str variable = mw_until(found.name, ":");
        mw_str after_name = mw_str_skip(found.name, variable.len);
        if (mw_starts_with(after_name, ":-"))
            found.fallback = mw_str_skip(after_name, strlen(":-"));
        if (found.fallback.ptr)
            mw_secrets_learn_value(arena, &source->secrets, variable, found.fallback);
    }
    if (rest.ptr == node->text.ptr)
        mw_secrets_learn(arena, &source->secrets, name, node->text);
}

/* Only servers are searched: elsewhere, a secret name more often holds an ordinary word. */
static void learn_secrets(mw_arena *arena, mw_source *source, const mw_node *node,
                          const char *command, bool in_server)
{
    const mw_dialect *generic = &mw_generic_client.config;
    if (mw_strv_has(generic->keys[MW_ROLE_TOKEN_NAME], node->key.ptr) ||
        mw_strv_has(generic->keys[MW_ROLE_HEADER_NAMES], node->key.ptr))
        return;
    in_server = in_server || mw_looks_like_server(node) ||
                mw_strv_has(generic->keys[MW_ROLE_ENV], node->key.ptr) ||
                mw_strv_has(generic->keys[MW_ROLE_HEADERS], node->key.ptr);
    if (in_server && node->key.ptr && (node->kind == MW_STRING || node->kind == MW_NUMBER))
        learn_string(arena, source, node->key, node);
    mw_strings words = {0};
    /* What a flag means depends on the program. */
    if (command && mw_equal(node->key.ptr, "args"))
        mw_push(arena, &words, command);
    const char *own_command = in_server ? mw_string(mw_get(node, "command")) : NULL;
    mw_each_child(child, node) {
        if (in_server && node->kind == MW_ARRAY && child->kind == MW_STRING)
            mw_push(arena, &words, child->text.ptr);
        learn_secrets(arena, source, child, own_command, in_server);
    }
    mw_secrets_learn_argv(arena, &source->secrets, mw_strv(&words));
}

/* Returns the map of servers at one of a dialect's roots, or NULL. */
static const mw_node *map_at(const mw_config_file *file, const char *root)
{
    if (!*root)
        return holds_servers(file->doc.root) ? file->doc.root : NULL;
    const mw_node *map = mw_get_path(file->doc.root, root);
    /* A server may be called "servers". */
    bool is_server = strchr(root, '.') && mw_looks_like_server(map);
    return mw_is(map, MW_OBJECT) && !is_server ? map : NULL;
}

static bool is_own_map(const mw_config_file *file, const mw_node *node)
{
    for (const char *const *root = file->dialect->roots; *root; root++)
        if (node == map_at(file, *root))
            return true;
    return false;
}

static void add_entries(mcpw_config *config, mw_config_file *file, const mw_node *map,
                        const mw_dialect *dialect)
{
    mw_entry model = mw_entry_model(config, file, dialect);
    /* Beside the servers, such a map may hold anything. */
    bool is_mixed = map == file->doc.root ||
                    (dialect == &mw_generic_client.config && mw_str_is(map->key, "mcp"));
    /* In a profile that is not in use, a part of an entry has nothing to be merged with. */
    is_mixed |= file->dormant && dialect->deep_merge;
    mw_each_child(node, map)
        if (is_mixed ? mw_looks_like_server(node) : !is_own_map(file, node))
            mw_add_entry(config, &model, node);
}

static void read_own_maps(mcpw_config *config, mw_config_file *file)
{
    const mw_dialect *dialect = file->dialect;
    for (const char *const *root = dialect->roots; *root; root++) {
        const mw_node *map = map_at(file, *root);
        if (map)
            add_entries(config, file, map, dialect);
        if (dialect == &mw_generic_client.config && file->server_count > 0)
            break;
    }
    if (dialect->collect)
        dialect->collect(config, file);
}

/* Find servers that stand under another client's key, a misspelt key, or no key. */
static const mw_node *find_misplaced_map(const mw_config_file *file, const char **key)
{
    const mw_node *top = file->doc.root;
    bool reads_any = !is_site(file, MW_SITE_SETTINGS);
    for (const char *const *root = mw_generic_client.config.roots; *root; root++) {
        const mw_node *map = map_at(file, *key = *root);
        if (holds_servers(map) && !(reads_any && is_own_map(file, map)))
            return map;
    }
    if (!reads_any || file->server_count > 0)
        return NULL;
    mw_each_child(member, top) {
        *key = member->key.ptr;
        if (holds_servers(member) && *key && mw_nearest(*key, mw_generic_client.config.roots))
            return member;
    }
    *key = NULL;
    bool general = file->dialect->general_file || is_site(file, MW_SITE_UNCONFIRMED);
    return (file->named || !general) && holds_servers(top) ? top : NULL;
}

static const char *own_root(const mw_config_file *file)
{
    const char *const *roots = file->dialect->roots;
    if (file->dialect == &mw_generic_client.config || file->plugin)
        return file->toml ? "mcp_servers" : "mcpServers";
    /* Of two roots, the second is the one that all versions read. */
    return roots[1] && *roots[1] ? roots[1] : roots[0];
}

/* Renaming the key starts all its servers, so it is offered only for a typo that grants nothing. */
static bool may_rename_root(const mw_config_file *file, const mw_node *map, const char *key,
                            const char *own)
{
    /* A TOML table has a header for each server, and a dotted key is more than a name. */
    if (!key || file->toml || strchr(key, '.') || strchr(own, '.') || file->server_count > 0 ||
        mw_get(file->doc.root, own))
        return false;
    mw_each_child(entry, map) {
        if (mw_ignores_restriction(file->dialect, entry))
            return false;
        mw_each_child(member, entry)
            if (mw_member_grants(member))
                return false;
    }
    return mw_strv_has(mw_generic_client.config.roots, key) || mw_is_typo(map->key, own);
}

static bool is_set_aside(const mw_node *map)
{
    for (const char *const *root = mw_generic_client.config.roots; map->key.ptr && *root; root++)
        if (mw_is_typo(map->key, *root))
            return false;
    for (const char *const *root = mw_generic_client.config.roots; map->key.ptr && *root; root++)
        if (mw_is_commented_out(map->key, *root) && mw_nearest(map->key.ptr, MW_WORDS(*root)))
            return true;
    return false;
}

static void report_wrong_root(mcpw_config *config, mw_config_file *file, const mw_node *map,
                              const char *key)
{
    mw_arena *arena = &config->arena;
    const char *own = own_root(file);
    const char *hint = key ? mw_format(arena, "move the servers under \"%s\"", own)
                           : mw_format(arena, "wrap the servers in \"%s\"", own);
    mw_issue issue =
        file_issue(file, MW_RULE_WRONG_ROOT_KEY, (key ? map : map->first)->raw_key, hint);
    if (may_rename_root(file, map, key, own))
        issue.repair = (mw_edit){map->raw_key, mw_quoted(arena, mw_cstr(own))};
    if (file->server_count > 0 || is_set_aside(map))
        issue.severity = MCPW_SEVERITY_WARNING;
    else
        file->refused = true;
    mw_report(arena, &config->findings, &issue,
              "%s reads servers from the root key \"%s\", and ignores those %s",
              file->dialect->client->title, own,
              key ? mw_format(arena, "under \"%s\"", key) : "at the top level");
}

static void report_wrong_file(mcpw_config *config, mw_config_file *file, const mw_node *map)
{
    const mw_dialect *dialect = file->dialect;
    const char *right = "";
    for (const mw_site *site = dialect->sites; site->paths; site++)
        if (site->kind == MW_SITE_SERVERS && site->scope == file->scope && !*right)
            right = site->paths[site->paths[0][0] == '$' && site->paths[1]];
    if (*right == '@')
        right = mw_short_path(
            config, mw_cstr(mw_expected_path(&config->arena, config->ctx, MW_WORDS(right))).ptr);
    bool certain = is_site(file, MW_SITE_SETTINGS);
    mw_issue issue = file_issue(file, MW_RULE_WRONG_FILE, map->raw_key,
                                mw_format(&config->arena, "move the servers to %s", right));
    issue.severity = certain ? MCPW_SEVERITY_ERROR : MCPW_SEVERITY_WARNING;
    file->refused |= certain;
    mw_report(&config->arena, &config->findings, &issue, "%s %s servers from this file",
              dialect->client->title, certain ? "does not read" : "is not known to read");
}

static void check_root_type(mcpw_config *config, mw_config_file *file)
{
    const char *own = own_root(file);
    const mw_node *top = file->doc.root;
    const mw_node *wrong = top->kind == MW_OBJECT ? mw_get(top, own) : top;
    if (!wrong || wrong->kind == MW_OBJECT || (wrong != top && wrong->kind == MW_NULL))
        return;
    mw_arena *arena = &config->arena;
    const char *hint = file->toml ? mw_format(arena, "start each server with [%s.NAME]", own)
                                  : mw_format(arena, "write {\"%s\": {\"NAME\": {...}}}", own);
    mw_issue issue = file_issue(file, MW_RULE_WRONG_ROOT_TYPE, wrong->raw, hint);
    file->refused = true;
    mw_report(arena, &config->findings, &issue, "%s must be an object, not %s",
              wrong == top ? "the top level" : mw_format(arena, "\"%s\"", own),
              mw_kind_name(wrong));
}

/* People paste one server's keys as the whole file. */
static void check_bare_entry(mcpw_config *config, mw_config_file *file)
{
    const mw_node *top = file->doc.root;
    bool is_for_servers =
        file->named || (is_site(file, MW_SITE_SERVERS) && !file->dialect->general_file);
    if (file->refused || file->toml || !is_for_servers || !mw_looks_like_server(top))
        return;
    mw_issue issue =
        file_issue(file, MW_RULE_WRONG_ROOT_KEY, top->first->raw_key,
                   mw_format(&config->arena, "write {\"%s\": {\"NAME\": {...}}}", own_root(file)));
    file->refused = true;
    mw_report(
        &config->arena, &config->findings, &issue,
        "the file is one server without a name, and %s reads servers from the root key \"%s\"",
        file->dialect->client->title, own_root(file));
}

static void read_servers(mcpw_config *config, mw_config_file *file)
{
    bool is_settings = is_site(file, MW_SITE_SETTINGS);
    if (!is_settings) {
        read_own_maps(config, file);
        check_syntax(config, file);
    }
    if (!is_settings && file->server_count == 0)
        check_root_type(config, file);
    if (is_site(file, MW_SITE_UNCONFIRMED) && file->server_count > 0)
        report_wrong_file(config, file, map_at(file, file->dialect->roots[0]));

    const char *key = NULL;
    const mw_node *misplaced = find_misplaced_map(file, &key);
    if (!misplaced && !is_settings && file->server_count == 0)
        check_bare_entry(config, file);
    if (!misplaced)
        return;
    if (is_settings)
        report_wrong_file(config, file, misplaced);
    else if (!is_site(file, MW_SITE_BORROWED) || file->named)
        report_wrong_root(config, file, misplaced, key);
    /* A user who names a file wants its servers, unless they were set aside on purpose. */
    if (file->named && file->server_count == 0 && !is_set_aside(misplaced))
        add_entries(config, file, misplaced, &mw_generic_client.config);
}

void mw_read_file(mcpw_config *config, mw_config_file *file)
{
    if ((!file->source.text.ptr && !load(config, file)) || !parse(config, file)) {
        file->refused = true;
        return;
    }
    learn_secrets(&config->arena, &file->source, file->doc.root, NULL, false);
    const mw_node *usual = mw_get(file->doc.root, own_root(file));
    if (file->plugin)
        check_syntax(config, file);
    else if (!is_site(file, MW_SITE_MISTAKEN))
        read_servers(config, file);
    else if (holds_servers(usual))
        report_wrong_file(config, file, usual);
}

void mw_explain_no_servers(mcpw_config *config, mw_config_file *file)
{
    check_root_type(config, file);
    const char *key = NULL;
    const mw_node *misplaced = find_misplaced_map(file, &key);
    if (misplaced)
        report_wrong_root(config, file, misplaced, key);
    else
        check_bare_entry(config, file);
}

const mw_node *mw_read_state(mcpw_config *config, const char *const *paths)
{
    const char *path =
        config->discovered ? mw_first_path(&config->arena, config->ctx, paths, NULL) : NULL;
    const mw_node *root = NULL;
    if (path && mw_file_kind_of(path) == MW_FILE_REGULAR)
        config->arena.failed |= mw_json_load(&root, &config->arena, path,
                                             config->ctx->max_file_bytes, NULL) == MCPW_ERR_MEMORY;
    return root;
}
