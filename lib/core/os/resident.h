/* The memory that a child process and all its descendants hold. */
#pragma once

#include "core/base/map.h"
#include "core/os/process.h"

/*
 * What has been learnt about the machine's processes, so that measuring many trees does not look
 * at every process for each of them. Start it before the processes that you want to measure.
 */
typedef struct mw_process_table {
    mw_arena *arena;
    mw_map seen;                                /* by process id */
    mw_list(struct mw_counted_process *) newer; /* those that started after the table did */
    mw_str last_pid; /* the newest process id when we last looked, if the system tells */
} mw_process_table;

mw_process_table mw_process_table_start(mw_arena *arena);

typedef struct mw_process_tree {
    /* A page that two processes share counts twice, as in `ps`. 0 if the system does not tell. */
    int64_t resident_bytes;
    mw_strings programs; /* the name of each process, in the table's arena */
} mw_process_tree;

/* Measure a child and its descendants. A table measures each tree only once. */
mw_process_tree mw_measure_tree(mw_process_table *table, const mw_process *process);
