/* Finds transcripts in the paths that were named, or where the clients keep them. */
#include "clients/ai_client.h"
#include "clients/config/paths.h"
#include "commands/usage/reader.h"
#include "core/base/error.h"
#include "core/os/clock.h"
#include "core/os/file.h"
#include "core/os/input.h"
#include "core/os/path.h"

/* Some file systems round times down to the second. */
#define FILE_TIME_SLACK_MS 1000
#define NOT_UNDERSTOOD "it has a format that mcpw does not know"

typedef struct walk {
    mw_reader *reader;
    mw_arena arena;
    mw_map visited;             /* Keyed by identity, so that links neither loop nor count twice. */
    const mw_ai_client *client; /* This is NULL for a named path. */
    const mw_transcript_place *place;
    const char *root;
} walk;

static void walk_cleanup(walk *self)
{
    mw_arena_cleanup(&self->arena);
}

static void mark_incomplete(mw_reader *reader)
{
    mcpw_usage_period *periods = reader->usage->periods;
    periods[MCPW_TRANSCRIPT_AUTO].complete = false;
    mw_each_writer(writer)
        if (!reader->client || reader->usage->any_client ||
            mw_equal(reader->client, periods[writer].client))
            periods[writer].complete = false;
}

void mw_note_unread(mw_reader *reader, const char *format, ...)
{
    mcpw_usage *usage = reader->usage;
    va_list args;
    va_start(args, format);
    const char *reason = mw_vformat(&usage->arena, format, args);
    va_end(args);
    mw_push(&usage->arena, &usage->unread,
            mw_format(&usage->arena, "did not read %s: %s", reader->path, reason));
    mark_incomplete(reader);
}

/* The client whose transcripts have such names, or NULL. */
static const mw_ai_client *client_by_file_name(const char *path)
{
    mw_each_ai_client(client)
        if (client->transcripts.file_name &&
            mw_glob_match(client->transcripts.file_name, mw_path_name(path)))
            return client;
    return NULL;
}

static bool is_database(const walk *self, const char *path)
{
    const mw_ai_client *client = self->client ? self->client : client_by_file_name(path);
    return client && client->transcripts.format == MCPW_TRANSCRIPT_OPENCODE;
}

static bool is_transcript(const walk *self, const char *path)
{
    const char *below = mw_cstr(mw_path_below(path, self->root)).ptr;
    if (self->place && !mw_glob_match(self->place->pattern, below))
        return false;
    mw_each_ai_client(client)
        if (client->transcripts.not_transcripts &&
            mw_glob_match(client->transcripts.not_transcripts, below))
            return false;
    /* A history that we cannot read counts too, so that the report says what it lacks. */
    return (self->place && self->place->is_unreadable) || is_database(self, path) ||
           mw_strv_matches(MW_WORDS("*.jsonl", "*.ndjson", "*.json", "*.jsonl.zst", "*.jsonl.gz"),
                           mw_path_name(path));
}

/* An editor keeps much else beside its transcripts. */
static bool may_hold_transcripts(const walk *self, const char *folder)
{
    if (!self->place || !self->place->within)
        return true;
    const char *slash = strchr(mw_cstr(mw_path_below(folder, self->root)).ptr, '/');
    return !slash || strchr(slash + 1, '/') || mw_equal(slash + 1, self->place->within);
}

static bool is_first_visit(walk *self, const mw_file_facts *facts)
{
    /* Two places may look for different files in one folder. */
    uint64_t key[] = {facts->identity[0], facts->identity[1],
                      facts->is_folder ? (uintptr_t)self->place : 0};
    mw_str identity = {(const char *)key, sizeof key};
    if (mw_map_get(&self->visited, identity))
        return false;
    mw_map_put(&self->arena, &self->visited, mw_str_dup(&self->arena, identity), self);
    return true;
}

/* Outside the clients' folders, only a file's name can tell its client before it is read. */
static const char *client_of(const walk *self, const char *path)
{
    const mw_ai_client *client = self->client ? self->client : client_by_file_name(path);
    return client ? client->id : NULL;
}

static mcpw_status read_file(walk *self, const char *path, const char *shown, int64_t modified_ms,
                             mcpw_error **error)
{
    mw_reader *reader = self->reader;
    reader->path = shown;
    reader->file++;
    reader->modified_ms = modified_ms;
    size_t unread = reader->usage->unread.count;
    if (self->place && self->place->is_unreadable) {
        mw_note_unread(reader, NOT_UNDERSTOOD);
        return MCPW_OK;
    }
    MW_TRY(mw_read_stream(reader, path, error));
    if (reader->usage->unread.count > unread)
        return MCPW_OK;
    /* A folder that the user named may have any JSON documents beside its transcripts. */
    bool is_bystander = !reader->client && path && !mw_equal(path, self->root) &&
                        mw_ends_with(mw_cstr(path), ".json");
    if (reader->doubt)
        mw_note_unread(reader, "%s", reader->doubt);
    else if (reader->has_strange_record && !reader->is_understood && !is_bystander)
        mw_note_unread(reader, NOT_UNDERSTOOD);
    return MCPW_OK;
}

static mcpw_status visit_found(walk *self, const char *path, const char *shown, mcpw_error **error);

static mcpw_status visit_folder(walk *self, const char *path, const char *shown, mcpw_error **error)
{
    mw_auto(mw_arena) arena = {0};
    mw_strings names = mw_folder_list(&arena, path);
    mw_each(name, &names) {
        const char *child = mw_path_resolve(&arena, path, *name);
        const char *child_shown =
            mw_format(&arena, "%s%s%s", shown, mw_ends_with(mw_cstr(shown), "/") ? "" : "/", *name);
        MW_TRY(mw_arena_status(&arena, error));
        MW_TRY(visit_found(self, child, child_shown, error));
    }
    return mw_arena_status(&arena, error);
}

static mcpw_status visit(walk *self, const char *path, const char *shown, bool is_named,
                         mcpw_error **error)
{
    MW_TRY(mw_check_cancelled(self->reader->ctx, error));
    self->reader->client = client_of(self, path);
    mw_file_facts facts;
    MW_TRY(mw_file_examine(&facts, path, error));
    if (facts.is_folder)
        return may_hold_transcripts(self, path) && is_first_visit(self, &facts)
                   ? visit_folder(self, path, shown, error)
                   : MCPW_OK;
    /* A copy may have any time, but a client's own file is no older than its last line. */
    /* That does not hold for a database, whose latest rows may be in a log beside it. */
    bool is_too_old = self->place && !is_database(self, path) &&
                      facts.modified_ms + FILE_TIME_SLACK_MS < self->reader->usage->since_ms;
    bool is_wanted = is_named || (facts.is_regular && is_transcript(self, path) && !is_too_old);
    if (!is_wanted || !is_first_visit(self, &facts))
        return MCPW_OK;
    return read_file(self, path, shown, facts.modified_ms, error);
}

/* A file that the user did not name may be unreadable or gone without ending the run. */
static mcpw_status visit_found(walk *self, const char *path, const char *shown, mcpw_error **error)
{
    mw_auto(mcpw_error) *failure = NULL;
    mcpw_status status = visit(self, path, shown, false, &failure);
    if (status == MCPW_OK || (status == MCPW_ERR_NOT_FOUND && !self->reader->failure))
        return MCPW_OK;
    if (status != MCPW_ERR_IO || self->reader->failure)
        return mw_fail_with(error, failure);
    mcpw_usage *usage = self->reader->usage;
    mw_push(&usage->arena, &usage->unread, mw_strdup(&usage->arena, failure->message));
    usage->unreadable++;
    mark_incomplete(self->reader);
    return MCPW_OK;
}

static mcpw_status visit_place(walk *self, const mw_transcript_place *place, mcpw_error **error)
{
    const mcpw_context *ctx = self->reader->ctx;
    mw_arena *arena = &self->arena;
    self->place = place;
    self->root = mw_expected_path(arena, ctx, place->paths);
    if (!self->root)
        return MCPW_OK;
    const char *shown = mw_path_shorten(arena, self->root, NULL, ctx->home);
    MW_TRY(mw_arena_status(arena, error));
    return visit_found(self, self->root, shown, error);
}

static mcpw_status visit_named(walk *self, const char *path, mcpw_error **error)
{
    self->reader->client = NULL;
    if (mw_equal(path, "-"))
        return read_file(self, NULL, "stdin", mw_unix_ms(), error);
    if (!*path)
        return mw_fail(error, MCPW_ERR_ARGUMENT, "the path of a transcript is empty");
    self->root = mw_path_resolve(&self->arena, self->reader->ctx->directory, path);
    MW_TRY(mw_arena_status(&self->arena, error));
    return visit(self, self->root, path, true, error);
}

mcpw_status mw_read_paths(mw_reader *reader, const char *const *paths, mcpw_error **error)
{
    mw_auto(walk) self = {.reader = reader};
    mw_each_ai_client(client) {
        self.client = paths ? NULL : client;
        for (const mw_transcript_place *place = client->transcripts.places;
             !paths && place && place->paths; place++)
            MW_TRY(visit_place(&self, place, error));
    }
    for (; paths && *paths; paths++)
        MW_TRY(visit_named(&self, *paths, error));
    return mw_arena_status(&self.arena, error);
}
