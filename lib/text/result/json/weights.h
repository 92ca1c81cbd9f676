/*
 * The weights by which judge.c rates a column. They are points, and only their sums are compared.
 * What the name of a field adds is in the table of role.c.
 */
#pragma once

/* A column's worth decides in which order the columns get room. A negative worth hides it. */
enum {
    WORTH_OF_ID = 100,
    WORTH_OF_NAME = 80,
    WORTH_ESSENTIAL = 68, /* From here on, a field gets room before the rows of any list do. */
    WORTH_OF_LONG_NAME = 56,
    WORTH_AT_START = 50,

    WORTH_FOR_PROSE = 4,
    WORTH_FOR_TIME = 2,
    WORTH_FOR_FLAG = -6,
    WORTH_FOR_OPAQUE = -22,
    WORTH_FOR_LINK = -55,

    COST_PER_DEPTH = 14,
    COST_IF_ALL_EMPTY = 20,
    COST_IF_RARE = 35,
    COST_IF_REPEATED = 35, /* Another column has the same cells. */
    COST_IF_CONSTANT = 8,
    COST_OF_LENGTH_AT_MOST = 16,
    BYTES_PER_COST = 5,
};

/* The column with the highest score becomes the id of the rows. */
enum {
    ID_SCORE_OF_NAMED = 60, /* From here on, the name of the field says that it is an id. */
    ID_BONUS_IF_FIRST = 12,
    ID_COST_PER_DEPTH = 35,
    ID_COST_IF_FOREIGN_AND_OPAQUE = 35,
    ID_BYTES_PER_COST = 8,
};

/* The column with the highest score becomes the name of the rows. */
enum {
    NAME_SCORE_OF_UNNAMED = 30, /* Above this, the name of the field says that it is a name. */
    NAME_BONUS_IF_PROSE = 15,
    NAME_COST_IF_UNREADABLE = 40,
    NAME_COST_IF_JOINED = 30,
    NAME_COST_PER_DEPTH = 30,
    NAME_COST_IF_ALL_EQUAL = 60,
    NAME_COST_IF_ALL_EMPTY = 40,
    NAME_COST_OF_LENGTH_AT_MOST = 40,
    NAME_BYTES_PER_COST = 10,
};

/* Rows that have neither a name nor a readable id are named by the best of all columns. */
enum {
    FALLBACK_BONUS_IF_DISTINCT = 40,
    FALLBACK_COST_IF_JOINED = 40,
    FALLBACK_COST_IF_UNREADABLE = 15,
};

/* Columns are summed up in the order of their worth, with this added. */
enum {
    SUMMARY_BONUS_IF_STATE = 100,
};
