/*
 * Time one feature through the C interface, from its input file to its report in JSON.
 * usage: in_process ROUNDS FEATURE FILE. Prints the milliseconds of each round.
 */
#include <mcpw/mcpw.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const mcpw_render_options as_json = {.size = sizeof as_json, .format = MCPW_FORMAT_JSON};

typedef struct job {
    mcpw_context *ctx;
    const char *const *files;
    mcpw_config *config;
    char *report;
    mcpw_error *error;
} job;

static void count_with(job *self, const char *name)
{
    mcpw_tokenizer *tokenizer = NULL;
    mcpw_tally *tally = NULL;
    if (!mcpw_tokenizer_open(&tokenizer, name, &self->error) &&
        !mcpw_tally_files(&tally, self->ctx, tokenizer, self->files, false, &self->error))
        mcpw_tally_render(&self->report, tally, &as_json, &self->error);
    mcpw_tally_free(tally);
    mcpw_tokenizer_free(tokenizer);
}

static void count(job *self)
{
    count_with(self, NULL);
}

static void estimate(job *self)
{
    count_with(self, "claude");
}

static void check(job *self)
{
    mcpw_check *result = NULL;
    if (!mcpw_check_run(&result, self->config, NULL, &self->error))
        mcpw_check_render(&self->report, result, &as_json, &self->error);
    mcpw_check_free(result);
}

static void fix(job *self)
{
    mcpw_fix *result = NULL;
    if (!mcpw_fix_plan(&result, self->config, NULL, &self->error))
        mcpw_fix_render(&self->report, result, &as_json, &self->error);
    mcpw_fix_free(result);
}

static void scan(job *self)
{
    mcpw_snapshot *result = NULL;
    if (!mcpw_scan_run(&result, self->ctx, self->config, NULL, &self->error))
        mcpw_snapshot_render(&self->report, result, &as_json, &self->error);
    mcpw_snapshot_free(result);
}

static void diff(job *self)
{
    mcpw_snapshot *before = NULL;
    mcpw_snapshot *after = NULL;
    mcpw_diff *result = NULL;
    if (!mcpw_snapshot_load(&before, self->ctx, self->files[0], &self->error) &&
        !mcpw_snapshot_load(&after, self->ctx, self->files[0], &self->error) &&
        !mcpw_diff_new(&result, before, after, &self->error))
        mcpw_diff_render(&self->report, result, &as_json, &self->error);
    mcpw_diff_free(result);
    mcpw_snapshot_free(after);
    mcpw_snapshot_free(before);
}

static void lint(job *self)
{
    mcpw_lint *result = NULL;
    if (!mcpw_lint_run(&result, self->ctx, self->config, NULL, &self->error))
        mcpw_lint_render(&self->report, result, &as_json, &self->error);
    mcpw_lint_free(result);
}

static void search(job *self)
{
    const mcpw_catalog_options options = {.size = sizeof options, .query = "comment on an issue"};
    mcpw_catalog *result = NULL;
    if (!mcpw_catalog_load(&result, self->ctx, self->config, &options, &self->error))
        mcpw_catalog_render(&self->report, result, &as_json, &self->error);
    mcpw_catalog_free(result);
}

static void call(job *self)
{
    mcpw_answer *result = NULL;
    if (!mcpw_call_tool(&result, self->ctx, self->config, "s0.ping", NULL, &self->error))
        mcpw_answer_render(&self->report, result, &as_json, &self->error);
    mcpw_answer_free(result);
}

static void plan(job *self, mcpw_slim_options options)
{
    options.size = sizeof options;
    mcpw_slim *result = NULL;
    if (!mcpw_slim_plan(&result, self->config, &options, &self->error))
        mcpw_slim_render(&self->report, result, &as_json, &self->error);
    mcpw_slim_free(result);
}

static void slim(job *self)
{
    plan(self, (mcpw_slim_options){.mode = MCPW_MODE_BRIEF});
}

static void prune(job *self)
{
    plan(self, (mcpw_slim_options){.prune = true});
}

static void usage(job *self)
{
    const mcpw_usage_options options = {.size = sizeof options, .paths = self->files};
    mcpw_usage *result = NULL;
    if (!mcpw_usage_run(&result, self->ctx, &options, &self->error))
        mcpw_usage_render(&self->report, result, &as_json, &self->error);
    mcpw_usage_free(result);
}

static void read_ref(job *self, mcpw_ref_options options)
{
    options.size = sizeof options;
    size_t length = 0;
    mcpw_ref_read(&self->report, &length, self->ctx, self->files[0], &options, &self->error);
}

static void match(job *self)
{
    read_ref(self, (mcpw_ref_options){.match = "Row 77"});
}

static void pattern(job *self)
{
    read_ref(self, (mcpw_ref_options){.match = "ERROR.*id=[0-9a-f]+7 "});
}

static void sql(job *self)
{
    read_ref(self, (mcpw_ref_options){.sql = "select state, count(*), max(id) from t group by 1"});
}

static void view(job *self)
{
    const mcpw_trim_options options = {.size = sizeof options, .budget = 2000};
    FILE *file = fopen(self->files[0], "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *result = length >= 0 ? calloc((size_t)length + 1, 1) : NULL;
    if (!result || fseek(file, 0, SEEK_SET) != 0 || fread(result, (size_t)length, 1, file) != 1)
        abort();
    (void)fclose(file);
    mcpw_result_trim(&self->report, self->ctx, result, &options, &self->error);
    free(result);
}

/* Where the servers come from. */
typedef enum source {
    NO_SERVERS,
    NAMED_CONFIG,
    DISCOVERY,
    OPENAPI,
} source;

static const struct feature {
    const char *name;
    void (*run)(job *self);
    source servers;
} features[] = {
    {"count", count, NO_SERVERS},
    {"estimate", estimate, NO_SERVERS},
    {"check", check, NAMED_CONFIG},
    {"check_all", check, DISCOVERY},
    {"fix", fix, NAMED_CONFIG},
    {"scan", scan, NAMED_CONFIG},
    {"scan_all", scan, DISCOVERY},
    {"scan_api", scan, OPENAPI},
    {"diff", diff, NO_SERVERS},
    {"lint", lint, NAMED_CONFIG},
    {"search", search, NAMED_CONFIG},
    {"search_api", search, OPENAPI},
    {"call", call, NAMED_CONFIG},
    {"slim", slim, NAMED_CONFIG},
    {"prune", prune, DISCOVERY},
    {"usage", usage, NO_SERVERS},
    {"match", match, NO_SERVERS},
    {"pattern", pattern, NO_SERVERS},
    {"sql", sql, NO_SERVERS},
    {"view", view, NO_SERVERS},
    {0},
};

static mcpw_status load_servers(job *self, source servers)
{
    const mcpw_endpoint api = {.size = sizeof api, .openapi = self->files[0]};
    const mcpw_config_options options = {.size = sizeof options,
                                         .files = servers == NAMED_CONFIG ? self->files : NULL,
                                         .direct = servers == OPENAPI ? &api : NULL};
    return servers == NO_SERVERS
               ? MCPW_OK
               : mcpw_config_load(&self->config, self->ctx, &options, &self->error);
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    const struct feature *feature = features;
    while (argc == 4 && feature->name && strcmp(feature->name, argv[2]) != 0)
        feature++;
    if (argc != 4 || !feature->name)
        return 2;
    for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
        double start = now_ms();
        job self = {.files = (const char *const *)argv + 3};
        if (!mcpw_context_new(&self.ctx, NULL, &self.error) &&
            !load_servers(&self, feature->servers))
            feature->run(&self);
        if (self.error) {
            (void)fprintf(stderr, "%s\n", self.error->message);
            return 1;
        }
        mcpw_free(self.report);
        mcpw_config_free(self.config);
        mcpw_context_free(self.ctx);
        printf("%f\n", now_ms() - start);
    }
    return 0;
}
