/* Cuts a file into records: one on each line, or one document that spans many lines. */
#include "commands/usage/reader.h"
#include "core/base/encoding.h"
#include "core/base/error.h"
#include "core/base/unicode.h"
#include "core/os/file.h"
#include "core/os/input.h"

#include <inttypes.h>

enum {
    READ_SIZE = 128 << 10, /* A piece is scanned while it is still in the cache. */
    MOST_ERRORS = 1000,
};

typedef struct stream {
    mw_reader *reader;
    mw_input input;
    mw_buf *buffer;
    size_t taken; /* How many bytes of `buffer` were taken. */
    bool ended;
    int64_t line; /* The number of the last line that was taken. */
} stream;

static void stream_cleanup(stream *self)
{
    mw_input_cleanup(&self->input);
}

static mw_str waiting(const stream *self)
{
    return mw_str_skip(mw_buf_str(self->buffer), self->taken);
}

static mcpw_status read_more(stream *self, mcpw_error **error)
{
    if (self->taken > 0)
        mw_buf_consume(self->buffer, self->taken);
    self->taken = 0;
    size_t before = self->buffer->len;
    MW_TRY(mw_input_read(&self->input, self->reader->ctx, self->buffer, READ_SIZE, error));
    self->ended = self->buffer->len == before;
    return MCPW_OK;
}

/* Reads until more than `count` bytes are waiting, or the file ends. */
static mcpw_status read_past(stream *self, size_t count, mcpw_error **error)
{
    while (!self->ended && waiting(self).len <= count)
        MW_TRY(read_more(self, error));
    return MCPW_OK;
}

/* The reason is always our own text: the scanner's messages quote what they found. */
static void note_malformed(mw_reader *reader, int64_t line, const char *reason)
{
    mcpw_usage *usage = reader->usage;
    /* With no good record beside it, the line may be of a format that is not JSON. */
    reader->has_strange_record |= !reader->in_open_line;
    mw_each_writer(writer)
        if (!reader->in_open_line && !usage->damaged[writer] &&
            (!reader->client || mw_equal(reader->client, mw_writer_name(writer))))
            usage->damaged[writer] = mw_strdup(&usage->arena, reader->path);
    if (usage->malformed_lines++ < MOST_ERRORS)
        mw_push(&usage->arena, &usage->errors,
                mw_format(&usage->arena, "%s:%" PRId64 ": %s", reader->path, line, reason));
}

static const char *reason_for(mcpw_status status, const mw_doc *doc)
{
    return status == MCPW_ERR_LIMIT ? mw_json_excess(doc) : "not valid JSON";
}

static int64_t line_at(mw_str text, const char *at)
{
    int64_t line = 1;
    for (const char *c = text.ptr; at && c < at; c++)
        line += *c == '\n';
    return line;
}

static void read_root(mw_reader *reader, const mw_node *root, mw_str text, int64_t first_line)
{
    reader->faulty = NULL;
    mw_read_record(reader, root);
    if (reader->faulty)
        note_malformed(reader, first_line - 1 + line_at(text, reader->faulty),
                       "a call does not name a tool");
}

mcpw_status mw_finish_record(mw_reader *reader, mcpw_error **error)
{
    if (reader->failure)
        return mw_fail_with(error, reader->failure);
    MW_TRY(mw_arena_status(&reader->scratch, error));
    mw_arena_reset(&reader->scratch);
    return mw_arena_status(&reader->log.arena, error);
}

static mcpw_status read_line(stream *self, mw_str line, mcpw_error **error)
{
    mw_reader *reader = self->reader;
    if (mw_trim(mw_skip_bom(line)).len == 0)
        return MCPW_OK;
    mw_doc doc;
    mcpw_status status = mw_json_read(&doc, &reader->scratch, line, MW_JSON_SKIM);
    if (status != MCPW_OK)
        note_malformed(reader, self->line, reason_for(status, &doc));
    else if (!mw_is(doc.root, MW_OBJECT) && !mw_is(doc.root, MW_ARRAY))
        note_malformed(reader, self->line, "not a JSON object");
    else
        read_root(reader, doc.root, line, self->line);
    return mw_finish_record(reader, error);
}

static mcpw_status read_lines(stream *self, mcpw_error **error)
{
    size_t limit = self->reader->ctx->max_message_bytes;
    size_t searched = 0;
    size_t dropped = 0; /* This counts the bytes of a line that is too long. */
    for (;;) {
        mw_str rest = waiting(self);
        const char *end = memchr(rest.ptr + searched, '\n', rest.len - searched);
        if (!end && !self->ended) {
            searched = rest.len;
            if (dropped + searched > limit) {
                dropped += searched;
                self->taken += searched;
                searched = 0;
            }
            MW_TRY(read_more(self, error));
            continue;
        }
        mw_str line = end ? mw_str_between(rest.ptr, end) : rest;
        self->line++;
        self->reader->in_open_line = !end;
        if (dropped + line.len > limit)
            note_malformed(
                self->reader, self->line,
                mw_format(&self->reader->scratch, "longer than the limit of %zu bytes", limit));
        else
            MW_TRY(read_line(self, line, error));
        if (!end)
            return MCPW_OK;
        self->taken += line.len + 1;
        searched = dropped = 0;
    }
}

/* Whether text starts like JSON that was laid out for people, not like a line that was cut off. */
static bool opens_document(mw_str text)
{
    mw_str rest = mw_trim(mw_skip_bom(text));
    mw_str first = {0};
    mw_split(&rest, '\n', &first);
    first = mw_trim(first);
    if (rest.len == 0)
        return false;
    if (mw_starts_with(first, "["))
        return !mw_ends_with(first, "]");
    return mw_starts_with(first, "{") && mw_is_one_of(first.ptr[first.len - 1], "{[,") &&
           (mw_ends_with(first, "[") || rest.ptr[0] != '{');
}

static mcpw_status read_document(stream *self, mcpw_error **error)
{
    mw_reader *reader = self->reader;
    size_t limit = reader->ctx->max_file_bytes;
    MW_TRY(read_past(self, limit, error));
    mw_str text = waiting(self);
    mw_doc doc = {0};
    mcpw_status status = text.len > limit
                             ? MCPW_ERR_LIMIT
                             : mw_json_read(&doc, &reader->scratch, text, MW_JSON_SKIM);
    if (status == MCPW_OK) {
        read_root(reader, doc.root, text, 1);
    } else if (status != MCPW_ERR_MEMORY &&
               (mw_find(text, MW_STR("\n{\"")) || mw_find(text, MW_STR("\n[{")))) {
        /* The file has a record on each line after all, and the first is damaged. */
        MW_TRY(mw_finish_record(reader, error));
        return read_lines(self, error);
    } else {
        const char *reason = reason_for(status, &doc);
        if (text.len > limit)
            reason = mw_format(&reader->scratch, "larger than the limit of %zu bytes", limit);
        else
            note_malformed(reader, line_at(text, doc.error.at.ptr), reason);
        mw_note_unread(reader, "it is one document, which is %s", reason);
    }
    return mw_finish_record(reader, error);
}

/* Whether the file is of a kind that may hold transcripts, but not as text that we can read. */
static bool refuse_packed(mw_reader *reader, mw_str start)
{
    static const struct {
        const char *magic;
        const char *suffix;
        const char *reason;
    } kinds[] = {
        {"\x28\xb5\x2f\xfd", ".zst", "it is compressed; pipe it through `zstd -dc`"},
        {"\x1f\x8b", ".gz", "it is compressed; pipe it through `gzip -dc`"},
    };
    for (size_t i = 0; i < MW_COUNT(kinds); i++) {
        if (mw_starts_with(start, kinds[i].magic) ||
            (kinds[i].suffix && mw_ends_with(mw_cstr(reader->path), kinds[i].suffix))) {
            mw_note_unread(reader, "%s", kinds[i].reason);
            return true;
        }
    }
    const char *wide = mw_wide_encoding(start);
    if (wide)
        mw_note_unread(reader, "it is %s; save it as UTF-8", wide);
    return wide != NULL;
}

mcpw_status mw_read_stream(mw_reader *reader, const char *path, mcpw_error **error)
{
    mw_auto(stream) self = {.reader = reader, .buffer = &reader->buffer};
    reader->is_understood = reader->has_strange_record = false;
    reader->doubt = NULL;
    MW_TRY(mw_input_open(&self.input, path, error));
    mw_buf_resize(self.buffer, 0);
    MW_TRY(read_past(&self, READ_SIZE - 1, error));
    if (refuse_packed(reader, waiting(&self)))
        return MCPW_OK;
    bool is_database = mw_starts_with(waiting(&self), "SQLite format 3");
    if (is_database && (!path || mw_file_kind_of(path) != MW_FILE_REGULAR)) {
        mw_note_unread(reader, "it is a database; name its file");
        return MCPW_OK;
    }
    reader->usage->files++;
    reader->writer = MCPW_TRANSCRIPT_AUTO;
    reader->time_ms = -1;
    reader->folder = reader->folder_digest = NULL;
    reader->in_open_line = false;
    reader->id_scope = 0;
    mw_enter_section(reader);
    if (is_database)
        return mw_read_database(reader, path, error);
    return opens_document(waiting(&self)) ? read_document(&self, error) : read_lines(&self, error);
}
