/*
 * Finds the separator and the header of a table from its first records. Logs, code and prose also
 * hold commas, so a table must be regular and have either clear names or a column of numbers.
 */
#include "core/base/unicode.h"
#include "text/result/rows/cell.h"
#include "text/result/rows/records.h"

enum {
    SAMPLE_BYTES = 1 << 17,
    SAMPLE_RECORDS = 48,
    MOST_TITLE_RECORDS = 16,
    FOOTER_RECORDS = 1,
    MOST_NAME_BYTES = 48,
    REGULAR_PERCENT = 85,
    LEAST_FILLED_PERCENT = 20,
    LEAST_HEADLESS_WIDTH = 3,
};

typedef struct record {
    const char *start;
    mw_str *fields;
    size_t width;
    size_t filled;
} record;

typedef struct sample {
    mw_csv_dialect dialect;
    record records[SAMPLE_RECORDS];
    size_t count;
    size_t first; /* The header, or else the first row. */
    size_t width; /* The commonest. */
} sample;

static void read_sample(sample *s, mw_arena *arena, mw_str text)
{
    mw_auto(mw_records) r = {.dialect = s->dialect, .rest = text};
    while (s->count < SAMPLE_RECORDS && mw_records_next(&r, arena)) {
        mw_str *fields = mw_new_array(arena, mw_str, r.fields.count);
        if (!fields)
            return;
        for (size_t i = 0; i < r.fields.count; i++)
            fields[i] = mw_str_dup(arena, mw_utf8_prefix(r.fields.items[i], 2UL * MOST_NAME_BYTES));
        s->records[s->count++] = (record){r.source.ptr, fields, r.fields.count, r.filled};
    }
}

/* A line of code that ends in a comma or a semicolon has two fields, but it fills only one. */
static size_t count_of_width(const sample *s, size_t least, size_t most)
{
    size_t count = 0;
    for (const record *r = s->records + s->first; r < s->records + s->count; r++)
        count += (r->filled > 1 || r->width > 2) && r->width >= least && r->width <= most;
    return count;
}

static bool is_number(mw_str field, char point)
{
    return mw_cell_of(field, point).kind != MW_CELL_TEXT;
}

static bool is_number_at(const record *r, size_t column)
{
    return column < r->width &&
           (is_number(r->fields[column], '.') || is_number(r->fields[column], ','));
}

/* A name over several columns leaves gaps. Under a gap is the column's own name, then a number. */
static bool names_groups(const sample *s, const record *r)
{
    if (r + 2 >= s->records + s->count || r[1].width != r->width)
        return false;
    bool has_gap = false;
    for (size_t i = 0; i < r->width; i++) {
        if (is_number_at(r, i) || is_number_at(r + 1, i) || mw_is_missing(r[1].fields[i]))
            return false;
        has_gap |= i > 0 && r->fields[i].len == 0 && is_number_at(r + 2, i);
    }
    return has_gap;
}

/* A spreadsheet pads its title rows with separators, so it is the filled fields that count. */
static bool find_first(sample *s)
{
    size_t most = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t width = s->records[i].width;
        size_t count = width > 1 ? count_of_width(s, width, width) : 0;
        s->width = count > most ? width : s->width;
        most = MW_MAX(most, count);
    }
    for (; s->first + 1 < s->count && s->first <= MOST_TITLE_RECORDS; s->first++) {
        const record *r = &s->records[s->first];
        if (r->width > 1 && r->width + 1 >= s->width && r->filled * 2 > s->width &&
            !names_groups(s, r))
            return true;
        /* A table that was saved with its index has no name for that. */
        if (r->width == 2 && s->width == 2 && r->fields[0].len == 0)
            return true;
    }
    return false;
}

/* Whether it is one number with a decimal point, and another with a decimal comma, as 1.500 is. */
static bool has_two_readings(mw_str field)
{
    return is_number(field, '.') && is_number(field, ',') && mw_until(field, ".,").len < field.len;
}

/*
 * Spreadsheets use semicolons where the comma is the decimal mark. So "1,500" has decimals there,
 * and "1.500" has none if its column also holds whole numbers.
 */
static void guess_point(sample *s)
{
    for (size_t column = 0; column < s->width; column++) {
        bool has_comma = false, has_point = false, has_whole = false;
        for (const record *r = s->records + s->first; r < s->records + s->count; r++) {
            mw_str field = column < r->width ? r->fields[column] : MW_STR("");
            if (!has_two_readings(field))
                has_whole |= is_number(field, '.');
            else if (memchr(field.ptr, ',', field.len))
                has_comma = true;
            else
                has_point = true;
        }
        s->dialect.is_point_guessed |= has_comma || has_point;
        if (has_comma || (has_point && has_whole))
            s->dialect.point = ',';
    }
}

static void find_point(sample *s)
{
    int for_comma = 0;
    for (size_t row = s->first; row < s->count; row++)
        for (size_t i = 0; i < s->records[row].width; i++)
            for_comma += is_number(s->records[row].fields[i], ',') -
                         is_number(s->records[row].fields[i], '.');
    s->dialect.point = for_comma > 0 ? ',' : '.';
    if (for_comma == 0 && s->dialect.separator == ';')
        guess_point(s);
}

static bool is_value(const sample *s, mw_str field)
{
    return is_number(field, s->dialect.point) || mw_is_code(field) || mw_is_date(field);
}

/* Whether the rows after the first have numbers or dates in this column. */
static bool holds_values(const sample *s, size_t column)
{
    size_t values = 0;
    size_t filled = 0;
    for (const record *r = s->records + s->first + 1; r < s->records + s->count; r++) {
        if (column >= r->width || mw_is_missing(r->fields[column]))
            continue;
        filled++;
        values += is_value(s, r->fields[column]);
    }
    return values * 100 >= (s->count - s->first) * LEAST_FILLED_PERCENT &&
           values * 100 >= filled * REGULAR_PERCENT;
}

/* Whether the first record has a short name in this column that no row repeats. */
static bool is_named(const sample *s, size_t column)
{
    mw_str name = s->records[s->first].fields[column];
    for (const record *r = s->records + s->first + 1; r < s->records + s->count; r++)
        if (name.len > 0 && column < r->width && mw_str_equal(r->fields[column], name))
            return false;
    return name.len == 0 || (name.len <= MOST_NAME_BYTES && !mw_is_digit(name.ptr[0]) &&
                             mw_until(name, "=:;,{}<>\"'").len == name.len);
}

/* Decide whether the first record is a header. Returns false if this is no table at all. */
static bool judge(sample *s)
{
    const record *first = &s->records[s->first];
    size_t names = 0;
    size_t of_values = 0;
    size_t named_values = 0;
    size_t of_numbers = 0;
    size_t years = 0;
    for (size_t i = 0; i < first->width; i++) {
        mw_str field = first->fields[i];
        bool has_values = holds_values(s, i);
        names += is_named(s, i);
        of_values += has_values;
        named_values += has_values && !is_value(s, field) && !mw_is_missing(field);
        of_numbers += has_values && is_number(field, s->dialect.point);
        years += field.len == 4 && mw_prefix_length(field, MW_WORDS("19", "20")) > 0;
    }
    bool names_years = years > 1 && names + years == first->width && names > 0;
    /* Tabs are rare in other text, so a table with them needs fewer plain names. */
    bool has_tabs = s->dialect.separator == '\t' && first->width >= LEAST_HEADLESS_WIDTH;
    s->dialect.has_header = named_values > 0 || names == first->width || names_years ||
                            (has_tabs && names * 2 > first->width && of_values == 0);
    size_t rows = s->count - s->first;
    if (named_values > 0 && names * 2 >= first->width)
        return (count_of_width(s, 2, SIZE_MAX) + FOOTER_RECORDS) * 100 >= rows * REGULAR_PERCENT;
    if (count_of_width(s, s->width, s->width) * 100 < rows * REGULAR_PERCENT)
        return false;
    return s->dialect.has_header || of_values == first->width ||
           (of_numbers > 0 && first->width >= LEAST_HEADLESS_WIDTH);
}

/* The text from a line with a bar that has a rule under it; `ptr` is NULL if there is none. */
static mw_str drawn_table(mw_str text)
{
    mw_str rest = text;
    mw_str above = MW_STR("");
    mw_str line;
    for (size_t i = 0; i <= MOST_TITLE_RECORDS && mw_split(&rest, '\n', &line); i++, above = line)
        if (memchr(above.ptr, '|', above.len) && mw_is_rule(line))
            return mw_str_between(above.ptr, text.ptr + text.len);
    return (mw_str){0};
}

bool mw_records_open(mw_records *records, mw_arena *arena, mw_str text)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    text = mw_skip_bom(text);
    mw_str start = mw_utf8_prefix(text, SAMPLE_BYTES);
    mw_str drawn = drawn_table(start);
    if (drawn.ptr) {
        sample s = {.dialect = {.separator = '|',
                                .is_drawn = true,
                                .has_edges = mw_starts_with(mw_trim(drawn), "|"),
                                .has_header = true}};
        read_sample(&s, &scratch, drawn);
        find_point(&s);
        records->dialect = s.dialect;
        records->rest = mw_str_between(drawn.ptr, text.ptr + text.len);
        return true;
    }
    size_t best = 0;
    for (const char *separator = "\t;|,"; *separator; separator++) {
        sample s = {.dialect.separator = *separator};
        if (memchr(start.ptr, *separator, start.len))
            read_sample(&s, &scratch, start);
        if (!find_first(&s))
            continue;
        find_point(&s);
        size_t regular = count_of_width(&s, s.width, s.width);
        if (regular <= best || !judge(&s))
            continue;
        best = regular;
        records->dialect = s.dialect;
        records->rest = mw_str_between(s.records[s.first].start, text.ptr + text.len);
    }
    return best > 0;
}
