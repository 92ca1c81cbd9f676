/* Reads transcripts into a usage, and answers questions about it. */
#include "commands/usage/usage.h"

#include "clients/ai_client.h"
#include "commands/usage/names.h"
#include "commands/usage/reader.h"
#include "commands/weigh/snapshot.h"
#include "core/base/date.h"
#include "core/base/error.h"
#include "core/os/clock.h"
#include "text/tokenizer/tokenizer.h"

void mw_reader_cleanup(mw_reader *reader)
{
    mw_call_log_cleanup(&reader->log);
    mw_arena_cleanup(&reader->scratch);
    mw_buf_cleanup(&reader->buffer);
    mw_buf_cleanup(&reader->session);
    mcpw_error_free(reader->failure);
}

static mcpw_status prepare(mcpw_usage *usage, const mcpw_usage_options *options, mcpw_error **error)
{
    mw_arena *arena = &usage->arena;
    if ((unsigned)options->format >= MW_WRITER_COUNT)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "unknown transcript format %d",
                       (int)options->format);
    for (const char *const *client = options->clients; client && *client; client++)
        if (!mw_dialect_find(*client) && !mw_equal(*client, mw_writer_name(MCPW_TRANSCRIPT_SIMPLE)))
            return mw_fail(error, MCPW_ERR_ARGUMENT, "unknown client \"%s\"", *client);
    usage->read_at_ms = mw_unix_ms();
    usage->since_ms = -1;
    if (options->since)
        MW_TRY(mw_parse_since(&usage->since_ms, options->since, usage->read_at_ms, error));
    usage->paths = mw_strv_count(options->paths) > 0 ? mw_strv_dup(arena, options->paths) : NULL;
    usage->tokenizer = mw_strdup(arena, mcpw_tokenizer_name(options->tokenizer));
    usage->any_client = usage->paths && options->snapshot;
    if (options->snapshot) {
        usage->scanner_name = mw_strdup(arena, options->snapshot->tool_name);
        usage->scanner_version = mw_strdup(arena, options->snapshot->tool_version);
    }
    for (size_t i = 0; i < MW_WRITER_COUNT; i++)
        usage->periods[i] = (mcpw_usage_period){.client = mw_writer_name((mw_writer)i),
                                                .first_ms = -1,
                                                .last_ms = -1,
                                                .complete = true};
    return mw_arena_status(arena, error);
}

static void note_gaps(mcpw_usage *usage)
{
    mw_each_writer(writer) {
        mcpw_usage_period *period = &usage->periods[writer];
        const mw_ai_client *client = mw_writer_client(writer);
        if (!client || period->conversations == 0)
            continue;
        if (client->transcripts.hides_results)
            period->note = "they hold no results, so sizes, errors and refusals are not known";
        if (client->transcripts.is_second_hand && !usage->has_mcp_calls[writer]) {
            period->note =
                "they show no MCP call that mcpw recognises, so nothing counts as unused";
            period->complete = usage->periods[MCPW_TRANSCRIPT_AUTO].complete = false;
        }
    }
}

mcpw_status mcpw_usage_run(mcpw_usage **out, mcpw_context *ctx, const mcpw_usage_options *options,
                           mcpw_error **error)
{
    *out = NULL;
    mcpw_usage_options chosen;
    MW_TRY(mw_options_copy(&chosen, sizeof chosen, options, error));
    mw_auto(mcpw_tokenizer) *usual = NULL;
    if (!chosen.tokenizer) {
        MW_TRY(mcpw_tokenizer_open(&usual, NULL, error));
        chosen.tokenizer = usual;
    }
    mw_auto(mcpw_usage) *usage = calloc(1, sizeof *usage);
    if (!usage)
        return mw_fail_memory(error);
    MW_TRY(prepare(usage, &chosen, error));

    mw_auto(mw_reader) reader = {.usage = usage,
                                 .ctx = ctx,
                                 .tokenizer = chosen.tokenizer,
                                 .format = chosen.format,
                                 .session = MW_CHILD_OF(&reader.scratch)};
    MW_TRY(mw_read_paths(&reader, usage->paths, error));
    MW_TRY(mw_arena_status(&reader.scratch, error));
    note_gaps(usage);
    mw_usage_summarize(usage, &reader.log, &chosen);
    MW_TRY(mw_arena_status(&reader.log.arena, error));
    MW_TRY(mw_arena_status(&usage->arena, error));
    *out = mw_take(&usage);
    return MCPW_OK;
}

void mcpw_usage_free(mcpw_usage *usage)
{
    if (usage)
        mw_arena_cleanup(&usage->arena);
    free(usage);
}

static bool speaks_for(const mcpw_usage *usage, mw_writer writer, const char *client)
{
    return usage->periods[writer].conversations > 0 &&
           (usage->any_client || mw_equal(mw_writer_name(writer), client));
}

const mcpw_usage_period *mcpw_usage_period_of(const mcpw_usage *usage, const char *client)
{
    mw_each_writer(writer)
        if (speaks_for(usage, writer, client))
            return &usage->periods[usage->any_client ? MCPW_TRANSCRIPT_AUTO : writer];
    return NULL;
}

mcpw_use mw_usage_judge(const mcpw_usage *usage, mw_arena *scratch, const char *client,
                        const char *server, const char *tool, int64_t *calls)
{
    calls = calls ? calls : &(int64_t){0};
    *calls = 0;
    /* An empty tool name would have the key of the whole server. */
    if (tool && !*tool)
        return MCPW_USE_UNKNOWN;
    mw_each_writer(writer) {
        if (!speaks_for(usage, writer, client))
            continue;
        mw_strings keys = mw_keys_of(scratch, writer, server, tool);
        mw_each(key, &keys) {
            const int64_t *sum = mw_map_get(&usage->calls_by_key[writer], mw_cstr(*key));
            *calls += sum ? *sum : 0;
        }
    }
    if (scratch->failed)
        *calls = 0;
    if (*calls > 0)
        return MCPW_USE_USED;
    if (!tool &&
        mw_map_get(&usage->untraceable, mw_cstr(mw_format(scratch, "%s\n%s", client, server))))
        return MCPW_USE_UNKNOWN;
    const mcpw_usage_period *period = mcpw_usage_period_of(usage, client);
    return period && period->complete && !scratch->failed ? MCPW_USE_UNUSED : MCPW_USE_UNKNOWN;
}

mcpw_use mcpw_usage_of(const mcpw_usage *usage, const char *client, const char *server,
                       const char *tool, int64_t *calls)
{
    mw_auto(mw_arena) scratch = {0};
    return mw_usage_judge(usage, &scratch, client, server, tool, calls);
}

static const mcpw_usage_row *row_at(const mw_usage_rows *rows, size_t index)
{
    return index < rows->count ? rows->items[index] : NULL;
}

size_t mcpw_usage_row_count(const mcpw_usage *usage)
{
    return usage->rows.count;
}

const mcpw_usage_row *mcpw_usage_row_at(const mcpw_usage *usage, size_t index)
{
    return row_at(&usage->rows, index);
}

size_t mcpw_usage_unused_count(const mcpw_usage *usage)
{
    return usage->unused.count;
}

const mcpw_usage_row *mcpw_usage_unused_at(const mcpw_usage *usage, size_t index)
{
    return row_at(&usage->unused, index);
}

size_t mcpw_usage_server_count(const mcpw_usage *usage)
{
    return usage->servers.count;
}

const mcpw_usage_row *mcpw_usage_server_at(const mcpw_usage *usage, size_t index)
{
    return row_at(&usage->servers, index);
}

const char *const *mcpw_usage_errors(const mcpw_usage *usage)
{
    return mw_strv(&usage->errors);
}

const char *const *mcpw_usage_unread(const mcpw_usage *usage)
{
    return mw_strv(&usage->unread);
}

mcpw_status mcpw_usage_check_readable(const mcpw_usage *usage, mcpw_error **error)
{
    if (usage->unreadable == 0)
        return MCPW_OK;
    return mw_fail(error, MCPW_ERR_IO, "some transcripts could not be read");
}
