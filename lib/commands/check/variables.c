/* Checks whether the client expands each variable, and whether the variable has a value. */
#include "clients/ai_client.h"
#include "clients/launch/wrapped.h"
#include "commands/check/internal.h"

#define ENVIRONMENT_FORMS (MW_FORM_BARE | MW_FORM_BRACED | MW_FORM_ENV | MW_FORM_PLAIN_ENV)

const char *mw_check_spell_variable(const mw_checker *self, mw_role role, mw_str name)
{
    unsigned forms = mw_dialect_forms(self->dialect, role);
    const char *opening = forms & MW_FORM_BRACED      ? "${"
                          : forms & MW_FORM_ENV       ? "${env:"
                          : forms & MW_FORM_PLAIN_ENV ? "{env:"
                                                      : NULL;
    return opening ? mw_format(self->arena, "%s%.*s}", opening, MW_STR_ARG(name)) : NULL;
}

static bool is_vital(const mw_entry_value *value, mw_str variable)
{
    return value->use != MW_USE_OTHER || mw_name_is_vital(value->name) ||
           mw_name_is_vital(variable);
}

/* Whether a shell expands the reference, or mcp-remote does so in a header. */
static bool is_for_child(const mw_entry_value *value, const mw_reference *reference)
{
    return reference->form & (MW_FORM_BARE | MW_FORM_BRACED) &&
           (value->for_shell ||
            (value->role == MW_ROLE_ARGS && mw_str_is(value->name, "--header")));
}

/* A $ inside a word is more often part of a password or a pattern. */
static bool is_accidental(const mw_reference *reference)
{
    mw_str before = reference->before;
    return reference->form == MW_FORM_BARE &&
           (!mw_is_conventional_name(reference->name) ||
            (before.len > 0 && !mw_is_one_of(before.ptr[before.len - 1], " =:/")));
}

static const char *advice_without_variables(const mw_checker *self, mw_role role)
{
    if (!self->dialect->keys[MW_ROLE_ENV_NAMES] || (role != MW_ROLE_ENV && role != MW_ROLE_HEADERS))
        return "write the value itself";
    return role == MW_ROLE_ENV ? "pass the variable on by naming it in env_vars"
                               : "name the variable in bearer_token_env_var or env_http_headers";
}

static void report_unexpanded(mw_checker *self, mw_entry_value *value,
                              const mw_reference *reference)
{
    /* This is probably a password that starts with a dollar sign. */
    if (reference->form == MW_FORM_BARE && mw_name_is_secret(value->name) &&
        mw_secret_part(reference->whole).len > 0)
        return;
    bool known = mw_dialect_verified(self->dialect, MW_FACT_VARIABLES);
    bool is_variable = reference->form & ENVIRONMENT_FORMS;
    const char *own =
        mw_check_spell_variable(self, value->role, is_variable ? reference->name : MW_STR("NAME"));
    /* A server may have templates of its own, and an editor may have variables unknown to us. */
    bool is_meant = reference->form != MW_FORM_BRACED || mw_is_conventional_name(reference->name);
    mw_issue issue = {.rule = MW_RULE_UNEXPANDED_VARIABLE,
                      .place = mw_value_part(value, reference->whole),
                      .hint = advice_without_variables(self, value->role)};
    if (own)
        issue.hint = mw_format(
            self->arena, is_variable ? "write %s" : "write the value itself, or a variable as %s",
            own);
    /* A bare $WORD that names no variable may be a password. */
    bool is_certain = reference->form != MW_FORM_BARE ||
                      mw_env_lookup(self->config->ctx->environment, reference->name);
    if (known && is_variable && is_meant && is_certain && !reference->fallback.ptr &&
        mw_may_expand(value, reference))
        issue.repair = mw_value_replace(self, value, reference->whole, own);
    mw_check_report(self, known && is_meant && is_vital(value, reference->name), issue,
                    "%s expand %.*s, which then stays literal text", mw_check_does_not(self, known),
                    MW_STR_ARG(reference->whole));
    value->explained = true;
}

static bool awaits_env_file(const mw_checker *self)
{
    const mw_entry *entry = self->entry;
    return self->dialect->env_files && entry->includes.count > 0 &&
           !entry->includes.items[0].contents.ptr;
}

static void report_unset(mw_checker *self, bool certain, mw_place place, mw_str name)
{
    const char *hint =
        mw_format(self->arena, "set it where %s is started", self->dialect->client->title);
    mw_check_report(self, certain,
                    (mw_issue){.rule = MW_RULE_UNSET_VARIABLE, .place = place, .hint = hint},
                    "the variable %.*s is not set", MW_STR_ARG(name));
}

static void check_set(mw_checker *self, mw_entry_value *value, const mw_reference *reference)
{
    const mw_entry *entry = self->entry;
    if (reference->fallback.ptr || !mw_map_get(&entry->unset, reference->name))
        return;
    value->explained = true;
    if (awaits_env_file(self) || mw_is_plugin_variable(reference->name) ||
        (is_for_child(value, reference) &&
         (value->for_shell || mw_env_lookup(entry->launch.environment, reference->name))))
        return;
    if (is_accidental(reference) && mw_name_is_secret(value->name))
        mw_check_report(self, false,
                        mw_value_issue(MW_RULE_UNSET_VARIABLE, value,
                                       "keep a value with a $ in the environment"),
                        "%s takes the $ in this value for a variable, which is not set",
                        self->dialect->client->title);
    else
        report_unset(self,
                     mw_check_knows(self, MW_FACT_VARIABLES) && is_vital(value, reference->name),
                     mw_value_part(value, reference->whole), reference->name);
}

static void check_input(mw_checker *self, mw_entry_value *value, const mw_reference *reference)
{
    const mw_node *root = value->setting.file->doc.root;
    const mw_node *inputs = mw_get(root, "inputs");
    mw_each_child(input, inputs ? inputs : mw_get_path(root, "mcp.inputs"))
        if (mw_str_equal(mw_string_bytes(mw_get(input, "id")), reference->name))
            return;
    mw_check_report(self, mw_dialect_verified(self->dialect, MW_FACT_VARIABLES),
                    (mw_issue){.rule = MW_RULE_UNDECLARED_INPUT,
                               .place = mw_value_part(value, reference->whole),
                               .hint = "add an item with this \"id\" to \"inputs\""},
                    "the input \"%.*s\" is not declared", MW_STR_ARG(reference->name));
}

static void check_reference(mw_checker *self, mw_entry_value *value, const mw_reference *reference)
{
    if (mw_plugin_supplies(self->ctx, value->setting.file->plugin, reference))
        return;
    if (!(reference->form & mw_dialect_forms(self->dialect, value->role))) {
        if (!is_for_child(value, reference) && !is_accidental(reference))
            report_unexpanded(self, value, reference);
    } else if (reference->fallback.ptr && mw_find(reference->fallback, MW_STR("${"))) {
        mw_check_report(
            self, false,
            mw_value_issue(MW_RULE_UNEXPANDED_VARIABLE, value, "write the default as plain text"),
            "%s expand a variable inside a default", mw_check_does_not(self, false));
        value->explained = true;
    } else if (reference->form & ENVIRONMENT_FORMS) {
        check_set(self, value, reference);
    } else if (reference->form == MW_FORM_INPUT) {
        check_input(self, value, reference);
    }
}

/* Only cmd.exe expands %NAME%. The escapes of a URL are too short to match. */
static void check_percent(mw_checker *self, mw_entry_value *value)
{
    mw_str text = value->setting.written;
    mw_str rest = mw_str_skip(text, mw_until(text, "%").len + 1);
    mw_str name = mw_until(rest, "%");
    if (value->for_shell || name.len == rest.len || name.len < 4 ||
        !mw_is_conventional_name(name) || mw_is_digit(name.ptr[1]))
        return;
    mw_str whole = {name.ptr - 1, name.len + 2};
    const char *own = mw_check_spell_variable(self, value->role, name);
    mw_check_report(self, false,
                    (mw_issue){.rule = MW_RULE_UNEXPANDED_VARIABLE,
                               .place = mw_value_part(value, whole),
                               .hint = own ? mw_format(self->arena, "write %s", own)
                                           : advice_without_variables(self, value->role)},
                    "%s expand %.*s", mw_check_does_not(self, false), MW_STR_ARG(whole));
    value->explained = true;
}

/* `text` holds no reference, so a ${...} in it is one that no client can read. */
static void check_malformed(mw_checker *self, mw_entry_value *value, mw_str text)
{
    const char *open = mw_find(text, MW_STR("${"));
    mw_str rest = open ? mw_str_between(open, text.ptr + text.len) : MW_STR("");
    /* The installer of a plugin fills in its settings. */
    if (!mw_find(rest, MW_STR("}")) || value->for_shell || value->explained ||
        mw_starts_with(rest, "${user_config."))
        return;
    const char *own = mw_check_spell_variable(self, value->role, MW_STR("NAME"));
    const char *hint =
        own ? mw_format(self->arena, "write the value itself, or a variable as %s", own)
            : advice_without_variables(self, value->role);
    mw_check_report(
        self, false, mw_value_issue(MW_RULE_UNEXPANDED_VARIABLE, value, hint),
        "what stands in ${...} is not the name of a variable, so it stays literal text");
    value->explained = true;
}

void mw_check_references(mw_checker *self, mw_entry_value *value)
{
    if (value->in_script)
        return;
    mw_str rest = value->setting.written;
    for (mw_reference reference; mw_next_reference(&rest, MW_FORM_ANY, &reference);) {
        check_malformed(self, value, reference.before);
        check_reference(self, value, &reference);
    }
    check_malformed(self, value, rest);
    check_percent(self, value);
}

static void check_named(mw_checker *self, mw_setting setting, bool needed)
{
    mw_str name = mw_string_bytes(setting.node);
    if (!mw_is(setting.node, MW_STRING) || mw_env_lookup(self->ctx->environment, name))
        return;
    if (mw_is_conventional_name(name) && !mw_shape_is_secret(name)) {
        report_unset(self, needed, mw_setting_place(setting), name);
        return;
    }
    /* The name may be the secret itself, so neither the message nor an excerpt shows it. */
    bool is_name = mw_is_variable_name(name) && !mw_shape_is_secret(name);
    mw_check_report(self, needed,
                    (mw_issue){.rule = is_name ? MW_RULE_UNSET_VARIABLE : MW_RULE_BAD_NAME,
                               .hint = "write only the name of a variable there, and set that"},
                    "\"%s\" takes the name of a variable, and no variable is set by this name",
                    setting.node->key.ptr ? setting.node->key.ptr : "env_vars");
}

/* `mcpw serve` does not start without the variable that one of its options names. */
static void check_served_variable(mw_checker *self, const char *option, mw_str name)
{
    const mw_entry *entry = self->entry;
    if (name.len == 0 || mw_cstr(mw_env_lookup(entry->launch.environment, name)).len > 0 ||
        mw_settings_env_of(entry, name) ||
        mw_has_string(entry->roles[MW_ROLE_ENV_NAMES].node, name))
        return;
    bool is_withheld = mw_cstr(mw_env_lookup(self->ctx->environment, name)).len > 0;
    bool known = !is_withheld || mw_dialect_verified(self->dialect, MW_FACT_ENVIRONMENT);
    /* The name may be the secret itself. No message has it, and an unusual one gets no excerpt. */
    bool may_show = mw_is_conventional_name(name) && !mw_shape_is_secret(name);
    mw_check_report(
        self, known,
        (mw_issue){.rule = MW_RULE_UNSET_VARIABLE,
                   .place = may_show ? mw_setting_place(entry->argv.items[0]) : (mw_place){0},
                   .hint = "give it a value in the entry's environment"},
        "%s needs a variable that %s", option,
        is_withheld ? mw_format(self->arena, "%s hand to servers", mw_check_does_not(self, known))
                    : "is not set");
}

static void check_served_variables(mw_checker *self)
{
    const mw_entry *entry = self->entry;
    mw_wrapping proxy = mw_entry_wrapping(entry);
    /* An env file may set the variable, and a reference that is not set has its own finding. */
    if (!proxy.wrapped || !entry->launch.environment || entry->includes.count > 0 ||
        entry->unset.count > 0)
        return;
    check_served_variable(self, MW_OPTION_URL_ENV, mw_cstr(proxy.url_env.text));
    check_served_variable(self, MW_OPTION_BEARER_ENV, mw_cstr(proxy.bearer_env.text));
    mw_passed_header header;
    for (size_t at = 0; mw_wrapping_next_header(&proxy, &at, &header);)
        check_served_variable(
            self, mw_format(self->arena, MW_OPTION_HEADER_ENV " %.*s", MW_STR_ARG(header.name)),
            header.variable);
}

void mw_check_named_variables(mw_checker *self)
{
    const mw_entry *entry = self->entry;
    mw_setting passed = entry->roles[MW_ROLE_ENV_NAMES];
    check_named(self, entry->roles[MW_ROLE_TOKEN_NAME], true);
    mw_each(header, &entry->header_names)
        check_named(self, *header, false);
    mw_each_child(item, passed.node)
        check_named(self, (mw_setting){.node = item, .file = passed.file}, false);
    check_served_variables(self);
}
