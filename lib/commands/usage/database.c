/* Reads OpenCode's SQLite database, which may be in use, and leaves no trace of it. */
#include "commands/usage/fields.h"
#include "core/base/error.h"
#include "core/os/file.h"
#include "core/os/input.h"
#include "core/os/sqlite.h"

/* Each batch is a transaction of its own, so that OpenCode's checkpoints never wait for long. */
#define NEXT_PARTS                                                                              \
    "select p.rowid, coalesce(s.parent_id, p.session_id), s.directory, p.time_created, p.data " \
    "from part p left join session s on s.id = p.session_id "                                   \
    "where p.rowid > ? order by p.rowid limit 256"
/* Later releases keep their conversations in this table, in another form. */
#define LATER_MESSAGES                                        \
    "select 1 from session_message where type = 'assistant' " \
    "and session_id not in (select session_id from part) limit 1"
/* Only the tools whose names have an underscore could be taken for SERVER_TOOL. */
#define OWN_TOOLS "apply_patch plan_enter plan_exit"

enum {
    ROW,
    SESSION,
    FOLDER,
    TIME,
    DATA
};

typedef struct database {
    mw_reader *reader;
    mw_arena arena;
    const mw_sqlite *sqlite;
    sqlite3 *handle;
    sqlite3_stmt *parts;
} database;

static void database_cleanup(database *self)
{
    if (self->handle) {
        self->sqlite->finalize(self->parts);
        self->sqlite->close(self->handle);
    }
    mw_arena_cleanup(&self->arena);
}

static mw_str column(const database *self, int index)
{
    const char *text = (const char *)self->sqlite->column_text(self->parts, index);
    return text ? (mw_str){text, (size_t)self->sqlite->column_bytes(self->parts, index)}
                : MW_STR("");
}

static void read_tool(mw_reader *reader, const mw_node *part)
{
    const mw_node *id = get(part, "callID");
    const mw_node *state = get(part, "state");
    const mw_node *input = get(state, "input");
    mw_str name = text_at(reader, part, "tool");
    /* Providers may repeat an id. A fork copies a call with both its id and its time. */
    const mw_node *start = get(get(state, "time"), "start");
    reader->id_scope = start ? mw_call_id(start->raw, 0) : reader->conversation;
    if (name.len == 0 || mw_str_is(name, "execute"))
        reader->doubt = "it has a call that mcpw cannot trace to a server";
    else if (!mw_note_built_in(reader, id, name, input) && mw_find(name, MW_STR("_")) &&
             !mw_is_listed(name, OWN_TOOLS))
        mw_note_call(reader, id, (mw_logged_name){.name = name}, input);
    mw_note_result(reader, mw_noted_call(reader, id), either(state, "output", "error"),
                   has(state, "status", "error") ? MW_OUTCOME_ERROR : MW_OUTCOME_FINE);
}

static void read_row(const database *self)
{
    mw_reader *reader = self->reader;
    mw_str folder = column(self, FOLDER);
    if (!mw_str_equal(folder, mw_cstr(reader->folder)))
        reader->folder = folder.len > 0 ? mw_str_dup(&reader->usage->arena, folder).ptr : NULL;
    mw_note_time(reader, mw_json_tree(&reader->scratch, column(self, TIME), 0));
    mw_enter_session(reader, column(self, SESSION));
    mw_enter_record(reader, MCPW_TRANSCRIPT_OPENCODE);

    mw_doc doc = {0};
    bool is_json =
        mw_json_read(&doc, &reader->scratch, column(self, DATA), MW_JSON_SKIM) == MCPW_OK;
    const mw_node *part = is_json ? doc.root : NULL;
    const mw_node *source = get(part, "source");
    mw_str type = mw_string_bytes(get(part, "type"));
    reader->record = column(self, DATA).ptr;
    reader->faulty = NULL;
    if (mw_str_is(type, "tool"))
        read_tool(reader, part);
    else if (has(source, "type", "resource"))
        mw_note_mention(reader, text_at(reader, source, "clientName"),
                        text_at(reader, source, "uri"));
    if (reader->faulty || type.len == 0 ||
        (!mw_str_is(type, "tool") && mw_find(type, MW_STR("tool"))))
        reader->doubt = "it has a row that mcpw does not understand";
}

static mcpw_status read_parts(database *self, mcpw_error **error)
{
    const mw_sqlite *sqlite = self->sqlite;
    uint64_t last = 0;
    int code = sqlite->prepare_v2(self->handle, NEXT_PARTS, -1, &self->parts, NULL);
    for (bool has_more = code == SQLITE_OK; has_more;) {
        MW_TRY(mw_check_cancelled(self->reader->ctx, error));
        uint64_t before = last;
        sqlite->bind_int64(self->parts, 1, (int64_t)last);
        while (sqlite->step(self->parts) == SQLITE_ROW) {
            mw_parse_u64(column(self, ROW), &last);
            read_row(self);
            MW_TRY(mw_finish_record(self->reader, error));
        }
        code = sqlite->reset(self->parts);
        has_more = code == SQLITE_OK && last > before;
    }
    if (code != SQLITE_OK)
        self->reader->doubt = code == SQLITE_ERROR
                                  ? "it is a database, but not as OpenCode writes it"
                                  : "it is a database that is damaged or locked";
    return MCPW_OK;
}

static bool has_later_messages(const database *self)
{
    sqlite3_stmt *query = NULL;
    bool found =
        self->sqlite->prepare_v2(self->handle, LATER_MESSAGES, -1, &query, NULL) == SQLITE_OK &&
        self->sqlite->step(query) == SQLITE_ROW;
    self->sqlite->finalize(query);
    return found;
}

static const char *uri_of(mw_arena *arena, const char *path, const char *query)
{
    mw_auto(mw_buf) uri = MW_CHILD_OF(arena);
    mw_buf_puts(&uri, "file:");
    for (; *path; path++)
        mw_buf_printf(&uri, "%%%02X", (unsigned)(uint8_t)*path);
    mw_buf_printf(&uri, "?%s", query);
    return mw_buf_keep(arena, &uri).ptr;
}

mcpw_status mw_read_database(mw_reader *reader, const char *path, mcpw_error **error)
{
    enum {
        BUSY_WAIT_MS = 1000
    };
    mw_auto(database) self = {.reader = reader};
    if (!mw_enter_format(reader, MCPW_TRANSCRIPT_OPENCODE))
        return MCPW_OK;
    if (mw_sqlite_load(&self.sqlite, NULL) != MCPW_OK) {
        reader->doubt = "it is a database, and the SQLite library is not installed";
        return MCPW_OK;
    }
    /*
     * Even a read-only connection creates a missing write-ahead log, and leaves it there. Without
     * a log nobody has the database open, so it is read as a plain file, which must not change.
     */
    path = mw_path_real(&self.arena, path);
    bool has_log = mw_file_kind_of(mw_format(&self.arena, "%s-wal", path)) != MW_FILE_MISSING;
    const char *uri = uri_of(&self.arena, path, has_log ? "readonly_shm=1" : "immutable=1");
    const char *settings = mw_format(
        &self.arena, "pragma busy_timeout = %d; pragma temp_store = memory", BUSY_WAIT_MS);
    MW_TRY(mw_arena_status(&self.arena, error));
    if (self.sqlite->open_v2(uri, &self.handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL)) {
        reader->doubt = "it is a database that cannot be opened";
        return MCPW_OK;
    }
    /* A view could make a query run forever. */
    self.sqlite->db_config(self.handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    self.sqlite->exec(self.handle, settings, NULL, NULL, NULL);
    MW_TRY(read_parts(&self, error));
    if (has_later_messages(&self))
        reader->doubt = "it has conversations in a later format";
    mw_file_facts now;
    MW_TRY(mw_file_examine(&now, path, error));
    if (!has_log && now.modified_ms != reader->modified_ms)
        reader->doubt = "it changed while it was read; try again";
    return MCPW_OK;
}
