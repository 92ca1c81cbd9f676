/* SQLite, which few commands need, and so is loaded at first use. */
#pragma once

#include "core/base/util.h"

#include <sqlite3.h>

#define MW_SQLITE_FUNCTIONS(X) \
    X(bind_double)             \
    X(bind_int64)              \
    X(bind_null)               \
    X(bind_parameter_count)    \
    X(bind_text)               \
    X(close)                   \
    X(column_bytes)            \
    X(column_count)            \
    X(column_double)           \
    X(column_name)             \
    X(column_text)             \
    X(column_type)             \
    X(db_config)               \
    X(errcode)                 \
    X(errmsg)                  \
    X(exec)                    \
    X(finalize)                \
    X(limit)                   \
    X(memory_used)             \
    X(open_v2)                 \
    X(prepare_v2)              \
    X(progress_handler)        \
    X(reset)                   \
    X(set_authorizer)          \
    X(step)                    \
    X(stmt_readonly)           \
    X(stmt_status)

/* `sqlite->step()` is sqlite3_step(). */
typedef struct mw_sqlite {
#define MW_SQLITE_MEMBER(name) __typeof__(sqlite3_##name) *(name);
    MW_SQLITE_FUNCTIONS(MW_SQLITE_MEMBER)
#undef MW_SQLITE_MEMBER
} mw_sqlite;

/* Safe from any thread. The host may use SQLite too, so leave its process-wide settings alone. */
mcpw_status mw_sqlite_load(const mw_sqlite **out, mcpw_error **error);
