/* What the parts of an SQL query share. */
#pragma once

#include "core/os/sqlite.h"
#include "text/result/rows/rows.h"
#include "text/result/sql.h"

#define MW_SQL_MOST_SECONDS 5
#define MW_SQL_MOST_MIB 256

enum {
    MW_SQL_MOST_BYTES = MW_SQL_MOST_MIB << 20,
};

/* database.c: a database in memory that confines the query. */

typedef struct mw_database {
    const mw_sqlite *sqlite;
    const mcpw_context *ctx;
    mw_arena *arena;
    sqlite3 *handle;
    sqlite3_stmt *statement; /* The last one that was prepared. */
    mw_map read_columns;     /* The names of the columns that the query reads. */
    const char *refusal;     /* Why we refused or stopped the query. */
    size_t real_digits;      /* The most digits that a real in the table was written with. */
    int64_t deadline;
    int64_t most_memory;
} mw_database;

mcpw_status mw_database_open(mw_database *db, mw_arena *arena, const mcpw_context *ctx,
                             mcpw_error **error);
void mw_database_cleanup(mw_database *db);
/* Run, or prepare, statements of our own. */
mcpw_status mw_database_run(mw_database *db, const char *sql, mcpw_error **error);
mcpw_status mw_database_prepare(mw_database *db, const char *sql, mcpw_error **error);
/* Prepare the user's query, if it is one statement that only reads. */
mcpw_status mw_database_admit(mw_database *db, const char *sql, mcpw_error **error);
/* Start the limits of the prepared query. Values may always be as long as `longest_row`. */
void mw_database_limit(mw_database *db, size_t longest_row);
/* Fail with the cause of SQLite's last error. */
mcpw_status mw_database_fail(const mw_database *db, mcpw_error **error);

/* table.c */

/* Make the table `t` of `rows`, and leave `sql` ready to run. `remark` is for the answer's note. */
mcpw_status mw_sql_load(const char **remark, mw_database *db, mw_rows *rows, const char *sql,
                        mcpw_error **error);

/* answer.c */

/* Run the prepared query and write its rows. `remark` follows their count in the note. */
mcpw_status mw_sql_answer(mw_excerpt *out, mw_database *db, const mw_meter *meter, int64_t budget,
                          const char *remark, mcpw_error **error);
