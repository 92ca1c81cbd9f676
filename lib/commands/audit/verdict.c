/* Turns a registry's answer into a package's health and findings. */
#include "commands/audit/internal.h"
#include "core/base/unicode.h"
#include "core/doc/json.h"
#include "core/os/clock.h"
#include "core/os/path.h"

#define CANNOT_TELL "cannot tell whether %s is alive: "
#define YEAR_MS (365LL * 24 * 60 * 60 * 1000)

enum {
    LONGEST_NOTICE = 1000
};

typedef enum audit_rule {
    MISSING_PACKAGE,
    MISSING_VERSION,
    DEPRECATED,
    YANKED,
    UNKNOWN,
    STALE,
    BEHIND,
    UNPINNED,
    UNREAD,
    UNREAD_CONFIG,
} audit_rule;

static const struct {
    mcpw_rule base;
    mcpw_health health;
} rules[] = {
    [MISSING_PACKAGE] = {{"package-missing", "The registry does not have the package"},
                         MCPW_HEALTH_MISSING},
    [MISSING_VERSION] = {{"version-missing", "No release fits what the entry asks for"},
                         MCPW_HEALTH_MISSING},
    [DEPRECATED] = {{"package-deprecated", "The release is deprecated, or the project archived"},
                    MCPW_HEALTH_DEPRECATED},
    [YANKED] = {{"version-yanked", "The release was withdrawn"}, MCPW_HEALTH_YANKED},
    [UNKNOWN] = {{"package-unknown", "No registry gave a usable answer"}, MCPW_HEALTH_UNKNOWN},
    [STALE] = {{"package-stale", "There has been no release for a year"}, MCPW_HEALTH_STALE},
    [BEHIND] = {{"version-behind", "The entry is held to a release before the latest"},
                MCPW_HEALTH_BEHIND},
    [UNPINNED] = {{"version-unpinned", "The next start may run another release"}, MCPW_HEALTH_OK},
    [UNREAD] = {{"entry-unread", "The packages of an entry could not be worked out"},
                MCPW_HEALTH_UNKNOWN},
    [UNREAD_CONFIG] = {{"config-unread",
                        "A config could not be read, so its servers were not audited"},
                       MCPW_HEALTH_UNKNOWN},
};

const mcpw_rule *mcpw_audit_rule_at(size_t index)
{
    return index < MW_COUNT(rules) ? &rules[index].base : NULL;
}

static mcpw_severity severity_of(mcpw_health health)
{
    if (health >= MCPW_HEALTH_DEPRECATED)
        return MCPW_SEVERITY_ERROR;
    return health == MCPW_HEALTH_OK ? MCPW_SEVERITY_NOTE : MCPW_SEVERITY_WARNING;
}

typedef struct judge {
    mcpw_audit *audit;
    mw_arena *scratch;
    const mw_finding_filter *filter;
    const mw_package *package;
    const mw_audit_subject *subject;
    const char *install;
    mw_secrets secrets;
    mcpw_package_health record;
    mw_findings findings;
} judge;

/* Returns a masked copy of `text` that lives as long as the audit. */
static const char *keep(judge *self, const char *text)
{
    return text && *text ? mw_redact(&self->audit->arena, &self->secrets, mw_cstr(text)) : NULL;
}

MW_PRINTF(4, 5)
static void report(judge *self, audit_rule rule, const char *hint, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = mw_vformat(self->scratch, format, args);
    va_end(args);
    mw_issue issue = {
        .rule = rules[rule].base.id,
        .severity = severity_of(rules[rule].health),
        .client = self->record.entry->client,
        .server = self->record.entry->name,
        .place = {self->subject->source, mw_setting_place(self->package->setting).span},
        .hint = hint ? mw_redact(self->scratch, &self->secrets, mw_cstr(hint)) : NULL,
    };
    mcpw_audit *audit = self->audit;
    const mcpw_finding *finding =
        mw_report(self->scratch, NULL, &issue, "%s",
                  mw_redact(self->scratch, &self->secrets, mw_cstr(message)));
    self->record.health = MW_MAX(self->record.health, rules[rule].health);
    finding =
        finding ? mw_filter_add(self->filter, &audit->arena, &audit->findings, finding) : NULL;
    if (!finding)
        return;
    mw_push(&audit->arena, &self->findings, finding);
    if (issue.severity == MCPW_SEVERITY_ERROR)
        audit->outcome = MCPW_AUDIT_DEAD;
    else if (rules[rule].health == MCPW_HEALTH_UNKNOWN)
        audit->outcome = MW_MAX(audit->outcome, MCPW_AUDIT_UNKNOWN);
}

/* Records the registry's notice, and returns it in quotes for the end of a message. */
static const char *quote(judge *self, const char *notice)
{
    mw_str masked = mw_cstr(mw_redact(self->scratch, &self->secrets, mw_trim(mw_cstr(notice))));
    mw_str start = mw_utf8_prefix(masked, LONGEST_NOTICE);
    if (start.len == 0)
        return "";
    self->record.notice = mw_format(&self->audit->arena, "%.*s%s", MW_STR_ARG(start),
                                    start.len < masked.len ? "..." : "");
    return mw_format(self->scratch, ": \"%s\"", self->record.notice);
}

static const char *with_version(const judge *self, const char *name, const mw_release *release)
{
    return mw_format(self->scratch, "%s%s%s", name,
                     self->package->ecosystem == MW_ECOSYSTEM_NPM ? "@" : "==", release->version);
}

static const char *spec_of(const judge *self, const mw_release *release)
{
    return with_version(self, self->package->name, release);
}

/* Says what to write into the entry, keeping the package's extras or alias. */
static const char *advice(const judge *self, const char *verb, const mw_release *release)
{
    return mw_format(self->scratch, "%s %s", verb,
                     with_version(self, self->package->stem, release));
}

/* People paste these commands into a shell, so what would need quoting is left out. */
static bool is_plain(mw_str word, const char *marks)
{
    return mw_span(word, mw_is_alnum, marks).len == word.len;
}

/* A file without such an extension may be a shell script, or native code. */
static bool is_node_script(mw_str path)
{
    return is_plain(path, "-_./") && !mw_find(path, MW_STR("..")) &&
           (mw_ends_with(path, ".js") || mw_ends_with(path, ".mjs") || mw_ends_with(path, ".cjs"));
}

/* npx runs the command that the entry names, or the only script, or that named as the package. */
static mw_str script_of(const mw_package *package, const mw_node *bin)
{
    const char *own = mw_path_name(package->name);
    const char *command = package->binary ? package->binary : own;
    if (mw_is(bin, MW_STRING))
        return mw_equal(command, own) ? bin->text : MW_STR("");
    bool is_only = !package->binary && mw_is(bin, MW_OBJECT);
    mw_each_child(script, bin)
        is_only &= mw_str_equal(mw_string_bytes(script), mw_string_bytes(bin->first));
    return mw_string_bytes(is_only ? bin->first : mw_get(bin, command));
}

static void suggest_direct_form(judge *self, const mw_release *release)
{
    const mw_package *package = self->package;
    const char *flag = self->subject->lookup.install_flag;
    mw_str path = script_of(package, mw_json_tree(self->scratch, release->bin, 1));
    path = mw_str_skip(path, mw_starts_with(path, "./") ? 2 : 0);
    /* A script for bunx may need Bun. */
    if (package->folder || !self->subject->is_alone || mw_equal(package->manager, "bun") ||
        !is_node_script(path) || !is_plain(mw_cstr(flag), "-_./:@=%~+"))
        return;
    self->record.direct =
        keep(self, mw_format(self->scratch, "node node_modules/%s/%s", package->name, path.ptr));
    self->install =
        keep(self, mw_format(self->scratch, "npm install %s%s%s", spec_of(self, release),
                             flag ? " " : "", mw_cstr(flag).ptr));
}

static void judge_absence(judge *self, mw_unknown if_absent)
{
    const char *name = self->package->name, *origin = self->record.registry;
    if (if_absent.reason)
        report(self, UNKNOWN, if_absent.hint, CANNOT_TELL "%s does not have it, but %s", name,
               origin, if_absent.reason);
    else
        report(self, MISSING_PACKAGE,
               *name == '@' ? "check the spelling; if it is private, log in to its registry"
                            : "check the spelling, or remove the entry",
               "%s has no package %s", origin, name);
}

/* `way_out` is a hint that names a usable release, or NULL. */
static void judge_no_release(judge *self, const mw_catalog *catalog, const char *way_out)
{
    const char *request = self->package->request;
    bool is_tag = self->package->ecosystem == MW_ECOSYSTEM_NPM && !strpbrk(request, "$%{<> ");
    if (!is_tag && catalog->versioning->match("0.0.0", request) == MW_MATCH_BAD_REQUEST)
        report(self, UNKNOWN, way_out, CANNOT_TELL "\"%s\" is no version", self->package->name,
               request);
    else
        report(self, MISSING_VERSION, way_out, "%s has no release that fits \"%s\"",
               self->package->name, *request ? request : "latest");
}

static void judge_upkeep(judge *self, const mw_catalog *catalog, const mw_release *release,
                         const char *way_out)
{
    const mw_package *package = self->package;
    const mw_release *latest = catalog->latest;
    if (*catalog->last_release &&
        strncmp(catalog->last_release, mw_format_time(self->scratch, mw_unix_ms() - YEAR_MS),
                strlen(catalog->last_release)) < 0)
        report(self, STALE, "check that it is still maintained", "%s has had no release since %s",
               package->name, catalog->last_release);
    if (latest && catalog->versioning->compare(release->version, latest->version) < 0)
        report(self, BEHIND, way_out, "%s is behind the latest release, %s%s%s",
               spec_of(self, release), latest->version,
               latest->notice ? ", which is deprecated" : "", quote(self, latest->notice));
    if (!package->pinned)
        report(self, UNPINNED, advice(self, "write", release),
               "%s is not pinned, so any start may run a new release", package->name);
    suggest_direct_form(self, release);
}

static void judge_catalog(judge *self, const mw_catalog *catalog)
{
    static const char replace[] = "replace the server, or remove the entry";
    const mw_package *package = self->package;
    if (catalog->removal) {
        report(self, MISSING_PACKAGE, replace, "%s %s%s", package->name, catalog->removal,
               quote(self, catalog->notice));
        return;
    }
    const mw_release *latest = catalog->latest;
    const char *tag = *package->request ? NULL : self->subject->lookup.tag;
    const mw_release *release = tag ? mw_catalog_pick(catalog, tag) : NULL;
    /* npm ignores its default tag if the package does not have it. */
    release = release ? release : mw_catalog_pick(catalog, package->request);
    const char *way_out = latest && !latest->notice ? advice(self, "move to", latest) : replace;
    self->record.latest = keep(self, latest ? latest->version : NULL);
    self->record.version = keep(self, release ? release->version : NULL);
    self->record.last_release = keep(self, catalog->last_release);
    if (!release)
        judge_no_release(self, catalog, way_out);
    else if (release->notice && package->ecosystem == MW_ECOSYSTEM_PYTHON)
        report(self, YANKED, way_out, "%s was yanked%s", spec_of(self, release),
               quote(self, release->notice));
    else if (release->notice)
        report(self, DEPRECATED, way_out, "%s is deprecated%s", spec_of(self, release),
               quote(self, release->notice));
    else if (catalog->retirement)
        report(self, DEPRECATED, replace, "%s is %s%s", package->name, catalog->retirement,
               quote(self, catalog->notice));
    else
        judge_upkeep(self, catalog, release, way_out);
}

static void learn_secrets(judge *self, const mw_audit_subject *subject)
{
    for (const char *const *secret = subject->entry->launch.secrets; secret && *secret; secret++)
        mw_secrets_add(self->scratch, &self->secrets, mw_cstr(*secret));
    mw_each(registry, &subject->lookup.registries) {
        mw_secrets_learn(self->scratch, &self->secrets, MW_STR(""), mw_cstr(registry->url));
        mw_secrets_learn(self->scratch, &self->secrets, MW_STR("Authorization"),
                         mw_cstr(registry->authorization));
        if (registry->password)
            mw_secrets_add(self->scratch, &self->secrets, mw_cstr(registry->password));
    }
}

void mw_judge(mcpw_audit *audit, mw_arena *scratch, const mw_finding_filter *filter,
              const mw_audit_subject *subject)
{
    const mw_package *package = &subject->package;
    const mw_registry_query *query = subject->query;
    judge self = {audit, scratch, filter, package, .subject = subject};
    learn_secrets(&self, subject);
    if (subject->unread) {
        self.record.entry = &subject->entry->base;
        audit->unread_count++;
        report(&self, UNREAD,
               "audit an entry that has the launcher as its command, and the package written out",
               "not every package of this server was audited: %s", subject->unread);
        return;
    }
    self.record = (mcpw_package_health){
        .entry = &subject->entry->base,
        .ecosystem = package->ecosystem == MW_ECOSYSTEM_NPM ? "npm" : "python",
        .launcher = package->launcher,
        .name = keep(&self, package->name),
        .requested = keep(&self, package->request),
        .pinned = package->pinned,
        .registry = keep(&self, query ? query->url.origin : NULL),
    };
    mw_unknown unknown = query ? query->unknown : subject->lookup.unknown;
    if (!query || unknown.reason)
        report(&self, UNKNOWN, unknown.hint, CANNOT_TELL "%s", package->name, unknown.reason);
    else if (query->is_absent)
        judge_absence(&self, subject->if_absent);
    else
        judge_catalog(&self, &query->catalog);
    self.record.findings = mw_findings_array(&self.findings);
    mw_push(&audit->arena, &audit->packages, self.record);
    mw_push(&audit->arena, &audit->installs, self.install);
}

void mw_judge_configs(mcpw_audit *audit, const mcpw_config *config, const mw_finding_filter *filter)
{
    mw_each(item, &config->findings) {
        mcpw_finding finding = **item;
        finding.rule = rules[UNREAD_CONFIG].base.id;
        if (finding.severity == MCPW_SEVERITY_ERROR && !finding.server &&
            mw_filter_add(filter, &audit->arena, &audit->findings, &finding))
            audit->outcome = MCPW_AUDIT_UNKNOWN;
    }
    if (config->entries.count == 0)
        audit->outcome = MCPW_AUDIT_UNKNOWN;
}
