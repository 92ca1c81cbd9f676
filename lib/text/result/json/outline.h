/*
 * Turns JSON into tables. Each large array becomes a table, with a column for each path to a scalar
 * in its items. All other values go into the first table, which has a single row.
 */
#pragma once

#include "core/base/map.h"
#include "core/doc/node.h"
#include "text/result/json/cell.h"
#include "text/result/json/summary.h"
#include "text/result/rows/rows.h"

/* What the name of a field suggests. */
typedef enum mw_field_role {
    MW_ROLE_NONE,
    MW_ROLE_HANDLE, /* an id that people use */
    MW_ROLE_ID,
    MW_ROLE_FOREIGN_ID,
    MW_ROLE_TITLE,
    MW_ROLE_NAME,
    MW_ROLE_TEXT,
    MW_ROLE_STATE,
    MW_ROLE_PAGING,
    MW_ROLE_ADDRESS,
    MW_ROLE_WRAPPER,
    MW_ROLE_NOISE,
} mw_field_role;

typedef enum mw_value_form {
    MW_FORM_WORD,
    MW_FORM_PROSE,
    MW_FORM_LINK,
    MW_FORM_OPAQUE,
    MW_FORM_TIME,
    MW_FORM_NUMBER,
    MW_FORM_FLAG,
    MW_FORMS,
} mw_value_form;

/* What the cells of a column are like. */
typedef struct mw_column_survey {
    mw_value_form form; /* The most common form. */
    size_t filled;
    size_t distinct;
    size_t bytes;
    size_t mean_bytes; /* Of what is shown of a filled cell at first. */
    bool has_fractions;
    uint64_t digest; /* Columns with equal digests repeat each other. */
} mw_column_survey;

typedef struct mw_json_column {
    const char *path; /* Its path within an item. */
    mw_str key;
    mw_field_role role;
    unsigned depth; /* how many objects enclose it, not counting mere wrappers */
    mw_map by_key;
    mw_list(struct mw_json_column *) children;
    bool is_listed; /* It is among the columns of its table. */
    bool is_string;
    bool is_joined;
    mw_json_cell *cells; /* one for each row, and a spare; NULL if all are empty */
    mw_summary summary;  /* Of all items, also of those past the rows. */
    bool has_values;

    /* mw_table_judge() sets these. */
    mw_column_survey survey;
    int worth;
    bool is_constant;   /* All items have one value, even those past the rows. */
    bool is_atomic;     /* useless if it is cut, like an id or a link */
    bool by_first_line; /* only first lines are shown while `width` is at most `headline` */
    size_t longest;
    size_t headline; /* the longest first line, if those tell the rows apart; else `longest` */

    /* mw_fit() sets these. */
    size_t width;       /* the bytes of each cell that are shown; 0 hides the column */
    const char *summed; /* Its summary in words, if that is shown. */
    int64_t tokens;
    int priority; /* The column with the highest priority grows next. */
} mw_json_column;

typedef struct mw_json_table {
    const char *path;
    bool is_list; /* false for the first table */
    bool is_map;  /* Its items have keys, which are its `id`. */
    size_t total; /* The number of items. */
    size_t rows;  /* How many of them have cells. */
    size_t shown;
    size_t row_bytes;     /* The mean length of a whole row. */
    bool is_whole;        /* Its rows are shown with all their columns. */
    const char **starts;  /* Of the rows of a table in text, and of the one after them. */
    mw_json_column *root; /* Its children are the columns at the top of an item. */
    mw_list(mw_json_column *) columns;
    mw_json_column *id; /* these two tell the items apart; each may be NULL */
    mw_json_column *name;
    mw_json_column *spare; /* `id` or `name`, if it may be dropped to show more rows; or NULL */
} mw_json_table;

typedef mw_list(mw_json_table *) mw_json_tables;

/*
 * Reads at most `most_rows` items of each array. The paths of the tables start with `path`. With
 * `as_list`, the children of `root` become a single table, whatever they hold. `names` are those
 * of its columns, if it is a list of arrays whose names stand outside it.
 */
mw_json_tables mw_outline(mw_arena *arena, const mw_node *root, const char *path, size_t most_rows,
                          bool as_list, mw_strings names);
/* The same for a table in text, which makes a single list. */
mw_json_tables mw_outline_rows(mw_arena *arena, mw_rows *rows, size_t most_rows);

/* role.c */

/* Set the role and depth of the column for `key` within `parent`. */
void mw_column_name(mw_json_column *column, const mw_json_column *parent, mw_str key);
/* Treat `array`, a member of `item`, as a wrapper if it holds what the item is about. */
void mw_column_unwrap(mw_json_column *column, const mw_node *item, const mw_node *array);
/* Whether a key only wraps what matters, as "data" does. */
bool mw_is_wrapper_key(mw_str key);
/* Whether a member is likely to identify its object, or say what state it is in. */
bool mw_member_is_important(const mw_node *member);

typedef struct mw_role_facts {
    const char *any_words;  /* anywhere in a key; these come first */
    const char *keys;       /* whole keys, in lower case and without _ or - */
    const char *last_words; /* of any other key */
    int worth_in_list;      /* what the role adds to the worth of a column */
    int worth_alone;        /* what it adds to the worth of a field of a single object */
    int id_score;   /* the score with which a column starts as the id of its rows; 0 rules it out */
    int name_score; /* the same, as the name of its rows */
} mw_role_facts;

extern const mw_role_facts mw_roles[];

/* judge.c */

/* Rate each column by its name and its values, and choose those that identify an item. */
void mw_table_judge(mw_arena *arena, mw_json_table *table);
