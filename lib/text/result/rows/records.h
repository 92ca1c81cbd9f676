/* Splits a table in text into records and fields. */
#pragma once

#include "core/base/arena.h"

typedef struct mw_csv_dialect {
    char separator;
    char point;     /* The decimal mark of its numbers. */
    bool is_drawn;  /* It has a rule under its header, as in Markdown, psql or mysql. */
    bool has_edges; /* Its lines start and end with a bar. */
    bool has_header;
    bool is_point_guessed; /* Its numbers, such as 1.500, can be read with either mark. */
} mw_csv_dialect;

typedef struct mw_records {
    mw_csv_dialect dialect;
    mw_str rest;

    /* The current record. Its fields have no quotes, escapes or spaces around them. */
    mw_str source;
    mw_list(mw_str) fields;
    size_t filled;    /* How many of them are not empty. */
    mw_arena scratch; /* It holds the fields that had escapes. */
} mw_records;

/* Read the next record that is not blank. A drawn table ends at the first line without a bar. */
bool mw_records_next(mw_records *records, mw_arena *arena);
void mw_records_cleanup(mw_records *records);
/* Whether a line is like "---+---" or "| :-- | --: |". */
bool mw_is_rule(mw_str line);

/* dialect.c */

/* Judge by the start of `text` whether it is a table, and set `records` to its first record. */
bool mw_records_open(mw_records *records, mw_arena *arena, mw_str text);
