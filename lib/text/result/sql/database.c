/* Confines a query: it may only read, it has no files, and its time and memory are bounded. */
#include "core/base/error.h"
#include "core/os/clock.h"
#include "text/result/sql/internal.h"

enum {
    STEPS_BETWEEN_LOOKS = 100,
    MOST_PATTERN_BYTES = 256,
    MOST_PROGRAM_STEPS = 50000,
    BYTES_OF_A_STEP = 24,
    MOST_VALUE_BYTES = 1 << 20,
    ROW_HEADER_BYTES = 16 << 10,
};

#define ONLY_SELECT "only one SELECT statement can run, and it cannot write or open files"

/* These compute a value from their arguments, and do nothing else. */
static const char functions[] =
    "abs char coalesce concat concat_ws format glob hex if ifnull iif instr length like lower "
    "ltrim max min nullif octet_length printf quote random replace round rtrim sign substr "
    "substring trim typeof unhex unicode upper "
    "avg count group_concat median percentile string_agg sum total "
    "cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank "
    "row_number "
    "current_date current_time current_timestamp date datetime julianday strftime time timediff "
    "unixepoch "
    "acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 log2 mod pi pow power "
    "radians sin sqrt tan trunc "
    "-> ->> json json_array json_array_length json_extract json_group_array json_group_object "
    "json_insert json_object json_patch json_quote json_remove json_replace json_set json_type "
    "json_valid";

static int authorize(void *data, int action, const char *table MW_UNUSED, const char *name,
                     const char *schema MW_UNUSED, const char *view MW_UNUSED)
{
    mw_database *db = data;
    if (action == SQLITE_READ && name && !mw_map_get(&db->read_columns, mw_cstr(name)))
        mw_map_put(db->arena, &db->read_columns, mw_str_dup(db->arena, mw_cstr(name)), db);
    if (action == SQLITE_READ || action == SQLITE_SELECT || action == SQLITE_RECURSIVE ||
        (action == SQLITE_FUNCTION && mw_is_listed_nocase(mw_cstr(name), functions)))
        return SQLITE_OK;
    db->refusal = action == SQLITE_FUNCTION
                      ? mw_format(db->arena, "the function %s is not available", name)
                      : ONLY_SELECT;
    return SQLITE_DENY;
}

/* SQLite's own limit on memory would bind the host too, so we watch how much its use grows. */
static int should_stop(void *data)
{
    mw_database *db = data;
    if (mw_monotonic_ms() > db->deadline)
        db->refusal = "the query ran for more than " MW_TEXT_OF(MW_SQL_MOST_SECONDS) " seconds";
    else if (db->sqlite->memory_used() > db->most_memory)
        db->refusal = "the query needs more than " MW_TEXT_OF(MW_SQL_MOST_MIB) " MiB of memory";
    return db->refusal || mw_check_cancelled(db->ctx, NULL) != MCPW_OK;
}

mcpw_status mw_database_fail(const mw_database *db, mcpw_error **error)
{
    MW_TRY(mw_check_cancelled(db->ctx, error));
    MW_TRY(mw_arena_status(db->arena, error));
    int code = db->sqlite->errcode(db->handle);
    if (code == SQLITE_NOMEM)
        return mw_fail_memory(error);
    mcpw_status status =
        code == SQLITE_INTERRUPT || code == SQLITE_TOOBIG ? MCPW_ERR_LIMIT : MCPW_ERR_ARGUMENT;
    return mw_fail(error, status, "%s", db->refusal ? db->refusal : db->sqlite->errmsg(db->handle));
}

mcpw_status mw_database_open(mw_database *db, mw_arena *arena, const mcpw_context *ctx,
                             mcpw_error **error)
{
    *db = (mw_database){.ctx = ctx, .arena = arena};
    MW_TRY(mw_sqlite_load(&db->sqlite, error));
    const mw_sqlite *sqlite = db->sqlite;
    if (sqlite->open_v2(":memory:", &db->handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
        return mw_database_fail(db, error);
    /* Otherwise a misspelt "column" would be taken for a string. */
    sqlite->db_config(db->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite->limit(db->handle, SQLITE_LIMIT_ATTACHED, 0);
    sqlite->limit(db->handle, SQLITE_LIMIT_LIKE_PATTERN_LENGTH, MOST_PATTERN_BYTES);
    sqlite->limit(db->handle, SQLITE_LIMIT_VDBE_OP, MOST_PROGRAM_STEPS);
    MW_TRY(mw_database_run(db, "pragma temp_store = memory; pragma journal_mode = off", error));
    /* Their first use looks like a write to the authorizer. An old SQLite may not have them. */
    sqlite->exec(db->handle, "select 1 from json_each(0), json_tree(0)", NULL, NULL, NULL);
    return MCPW_OK;
}

static void drop_statement(mw_database *db)
{
    db->sqlite->finalize(mw_take(&db->statement));
    db->sqlite->set_authorizer(db->handle, NULL, NULL);
}

void mw_database_cleanup(mw_database *db)
{
    if (!db->handle)
        return;
    db->sqlite->finalize(db->statement);
    db->sqlite->close(db->handle);
}

mcpw_status mw_database_run(mw_database *db, const char *sql, mcpw_error **error)
{
    drop_statement(db);
    bool failed = db->sqlite->exec(db->handle, sql, NULL, NULL, NULL) != SQLITE_OK;
    return failed ? mw_database_fail(db, error) : MCPW_OK;
}

mcpw_status mw_database_prepare(mw_database *db, const char *sql, mcpw_error **error)
{
    drop_statement(db);
    bool failed = db->sqlite->prepare_v2(db->handle, sql, -1, &db->statement, NULL) != SQLITE_OK;
    return failed ? mw_database_fail(db, error) : MCPW_OK;
}

mcpw_status mw_database_admit(mw_database *db, const char *sql, mcpw_error **error)
{
    const mw_sqlite *sqlite = db->sqlite;
    drop_statement(db);
    sqlite->set_authorizer(db->handle, authorize, db);
    const char *rest = NULL;
    if (sqlite->prepare_v2(db->handle, sql, -1, &db->statement, &rest) != SQLITE_OK)
        return mw_database_fail(db, error);
    sqlite3_stmt *second = NULL;
    int code = sqlite->prepare_v2(db->handle, rest, -1, &second, NULL);
    bool has_more = code != SQLITE_OK || second;
    sqlite->finalize(second);
    if (code == SQLITE_NOMEM)
        return mw_fail_memory(error);
    /* VACUUM does not ask the authorizer, but it is not read-only. */
    if (has_more || !db->statement || !sqlite->stmt_readonly(db->statement))
        return mw_fail(error, MCPW_ERR_ARGUMENT, ONLY_SELECT);
    if (sqlite->bind_parameter_count(db->statement) > 0)
        return mw_fail(error, MCPW_ERR_ARGUMENT,
                       "parameters such as ?, $a and @a have no values; quote such a name");
    return mw_arena_status(db->arena, error);
}

void mw_database_limit(mw_database *db, size_t longest_row)
{
    const mw_sqlite *sqlite = db->sqlite;
    /* Each step may make a value before we look again, so a long program gets shorter values. */
    int steps = sqlite->stmt_status(db->statement, SQLITE_STMTSTATUS_MEMUSED, 0) / BYTES_OF_A_STEP;
    size_t share = (size_t)MW_MIN(MW_SQL_MOST_BYTES / MW_MAX(steps, 1), MOST_VALUE_BYTES);
    size_t longest = MW_MIN(MW_MAX(share, 2 * longest_row + ROW_HEADER_BYTES), INT32_MAX);
    sqlite->limit(db->handle, SQLITE_LIMIT_LENGTH, (int)longest);
    db->deadline = mw_monotonic_ms() + MW_SQL_MOST_SECONDS * INT64_C(1000);
    db->most_memory = sqlite->memory_used() + MW_SQL_MOST_BYTES;
    sqlite->progress_handler(db->handle, STEPS_BETWEEN_LOOKS, should_stop, db);
}
