/* What a field is worth to a model that has to act on a result. */
#include "core/base/unicode.h"
#include "text/result/outline.h"

enum {
    SAMPLED_BYTES = 200,
    MOST_ID_BYTES = 160,
    MOST_HANDY_ID_BYTES = 48,
    MOST_COUNTED_COLUMNS = 3,
    MOST_STATE_BYTES = 24,
    MOST_ATOMIC_BYTES = 1024,
    MOST_COUNTED_DEPTH = 3,
    DEPTH_PENALTY = 14,
    PLAIN_WORTH = 50,
    LONG_NAME_WORTH = 56,
    NAME_WORTH = 80,
    ID_WORTH = 100,
};

typedef enum value_form {
    FORM_WORD,
    FORM_PROSE,
    FORM_LINK,
    FORM_OPAQUE,
    FORM_TIME,
    FORM_NUMBER,
    FORM_FLAG,
    FORMS,
} value_form;

static const int form_worth[FORMS] = {
    [FORM_PROSE] = 4, [FORM_LINK] = -55, [FORM_OPAQUE] = -22, [FORM_TIME] = 2, [FORM_FLAG] = -6};

static value_form form_of(mw_str text, bool is_string)
{
    if (!is_string)
        return mw_is_alpha(text.ptr[0]) ? FORM_FLAG : FORM_NUMBER;
    text = mw_utf8_prefix(text, SAMPLED_BYTES);
    size_t spaces = 0;
    size_t digits = 0;
    size_t letters = 0;
    size_t turns = 0; /* between letters and digits */
    for (size_t i = 0; i < text.len; i++) {
        spaces += text.ptr[i] == ' ' || (uint8_t)text.ptr[i] >= 0xe0; /* scripts without spaces */
        letters += mw_is_alpha(text.ptr[i]) || (uint8_t)text.ptr[i] >= 0x80;
        digits += mw_is_digit(text.ptr[i]);
        turns += i > 0 && mw_is_alnum(text.ptr[i]) && mw_is_alnum(text.ptr[i - 1]) &&
                 mw_is_digit(text.ptr[i]) != mw_is_digit(text.ptr[i - 1]);
    }
    if (mw_starts_with(text, "data:") ||
        (!memchr(text.ptr, ' ', text.len) && mw_find(text, MW_STR("://"))))
        return FORM_LINK;
    if (text.len >= 10 && text.len <= 35 && digits >= 8 && text.ptr[4] == '-' && text.ptr[7] == '-')
        return FORM_TIME;
    if (spaces > 0)
        return letters > 0 ? FORM_PROSE : FORM_NUMBER;
    return text.len >= 16 && turns >= 4 ? FORM_OPAQUE : FORM_WORD;
}

typedef struct survey {
    value_form form; /* the most common */
    size_t filled;
    size_t distinct;
    size_t mean_bytes;
    size_t hashes;
    bool has_fractions;
    uint64_t digest; /* of all cells, to find columns that repeat another */
} survey;

static bool is_hash(mw_str text)
{
    bool is_hex = text.len == 40 || text.len == 64;
    for (size_t i = 0; is_hex && i < text.len; i++)
        is_hex = mw_is_digit(text.ptr[i]) || mw_is_one_of(text.ptr[i], "abcdef");
    return is_hex;
}

static survey survey_cells(mw_arena *arena, mw_column *column, size_t rows, bool by_first_line)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_map seen = {0};
    size_t forms[FORMS] = {0};
    size_t bytes = 0;
    survey s = {0};
    column->by_first_line = by_first_line;
    for (size_t row = 0; row < rows; row++) {
        mw_str text = column->cells[row].text;
        for (size_t i = 0; i < MW_MIN(text.len, SAMPLED_BYTES); i++)
            s.digest = s.digest * 131 + (uint8_t)text.ptr[i];
        s.digest = s.digest * 131 + text.len;
        if (text.len == 0)
            continue;
        column->longest = MW_MAX(column->longest, text.len);
        text = by_first_line ? mw_first_line(text) : text;
        column->headline = MW_MAX(column->headline, text.len);
        s.filled++;
        bytes += text.len;
        s.hashes += is_hash(text);
        s.has_fractions |= !column->is_string && memchr(text.ptr, '.', text.len);
        value_form form = form_of(text, column->is_string);
        s.form = ++forms[form] > forms[s.form] ? form : s.form;
        mw_map_put(&scratch, &seen, mw_utf8_prefix(text, SAMPLED_BYTES), column);
    }
    s.distinct = seen.count;
    s.mean_bytes = bytes / MW_MAX(s.filled, 1);
    return s;
}

static survey survey_column(mw_arena *arena, mw_column *column, const mw_table *table)
{
    const mw_tallies *tallies = &column->tallies;
    column->is_constant =
        table->total == 1 || (!tallies->gave_up && tallies->of[0].items == table->total);
    survey s = survey_cells(arena, column, table->rows, table->is_list);
    /* Texts that all open with one heading. */
    if (column->headline < column->longest && s.distinct * 2 <= s.filled)
        s = survey_cells(arena, column, table->rows, false);
    column->by_first_line &= column->headline < column->longest;
    column->is_hash = s.hashes == table->rows;
    return s;
}

static int share(int points, size_t part, size_t whole)
{
    return (int)((size_t)points * part / MW_MAX(whole, 1));
}

static int worth_of(const mw_table *table, const mw_column *column, const survey *s)
{
    const mw_role_facts *role = &mw_roles[column->role];
    int worth = PLAIN_WORTH - DEPTH_PENALTY * (int)MW_MIN(column->depth, MOST_COUNTED_DEPTH);
    /* The link of the thing itself is of use, but not those of all that it mentions. */
    if (column->role == MW_ROLE_ADDRESS && column->depth > 0)
        role = &mw_roles[MW_ROLE_NONE];
    if (!table->is_list) {
        bool is_needed = column->role == MW_ROLE_PAGING || column->role == MW_ROLE_ID;
        return worth + role->alone + (is_needed ? 0 : form_worth[s->form]);
    }
    worth += role->in_list + form_worth[s->form] - share(20, table->rows - s->filled, table->rows);
    /* A rare field is mostly empty cells, but a rare error is what the model is looking for. */
    if (s->filled * 20 < table->rows && column->role != MW_ROLE_STATE)
        worth -= 35;
    return worth - (column->is_constant ? 8 : (int)MW_MIN(s->mean_bytes / 5, 16));
}

static int merit_as_id(const mw_table *table, const mw_column *column, const survey *s)
{
    int merit = mw_roles[column->role].as_id;
    if (merit == 0 || s->distinct * 10 < table->rows * 9 || s->mean_bytes > MOST_ID_BYTES ||
        s->form == FORM_FLAG || (s->form == FORM_PROSE && merit < 60))
        return 0;
    bool is_first = column == table->columns.items[0];
    /* Measurements differ too. */
    if (s->form == FORM_NUMBER && merit < 60 &&
        (s->has_fractions || column->is_joined || !is_first))
        return 0;
    if (s->form == FORM_LINK && column->role != MW_ROLE_ADDRESS)
        merit /= 2;
    /* Among fields whose names say nothing, the first is most often the key. */
    merit += is_first ? 12 : 0;
    return merit - 35 * (int)column->depth - (merit >= 60 ? (int)s->mean_bytes / 8 : 0);
}

static int merit_as_name(const mw_table *table, const mw_column *column, const survey *s)
{
    int merit = mw_roles[column->role].as_name;
    bool is_named = merit > 30;
    if (merit == 0 || !column->is_string || (s->form > FORM_PROSE && !is_named))
        return 0;
    merit += s->form == FORM_PROSE ? 15 : s->form == FORM_WORD ? 0 : -40;
    merit -= (int)MW_MIN(s->mean_bytes / 10, 40) + (column->is_joined ? 30 : 0);
    return merit - 30 * (int)column->depth - share(60, table->rows - s->distinct, table->rows) -
           share(40, table->rows - s->filled, table->rows);
}

static mw_column *best_by(int (*merit)(const mw_table *, const mw_column *, const survey *),
                          const mw_table *table, const survey *surveys)
{
    mw_column *best = NULL;
    int most = 0;
    for (size_t i = 0; i < table->columns.count; i++) {
        mw_column *column = table->columns.items[i];
        if (!column->cells || column->is_constant || column == table->id || column == table->name)
            continue;
        int points = merit(table, column, &surveys[i]);
        if (points > most) {
            most = points;
            best = column;
        }
    }
    return best;
}

static int merit_at_all(const mw_table *table, const mw_column *column, const survey *s)
{
    int merit = column->worth + share(40, s->distinct, table->rows);
    return MW_MAX(merit - (column->is_joined ? 40 : 0) - (s->form > FORM_PROSE ? 15 : 0), 1);
}

static const survey *survey_of(const mw_table *table, const mw_column *column,
                               const survey *surveys)
{
    static const survey none = {.form = FORM_OPAQUE};
    for (size_t i = 0; i < table->columns.count; i++)
        if (table->columns.items[i] == column)
            return &surveys[i];
    return &none;
}

static void choose_identity(mw_table *table, const survey *surveys)
{
    mw_column *best_id = best_by(merit_as_id, table, surveys);
    if (!table->id && best_id && best_id->role == MW_ROLE_HANDLE)
        table->id = best_id;
    table->name = best_by(merit_as_name, table, surveys);
    if (!table->id)
        table->id = best_by(merit_as_id, table, surveys);
    const survey *id = survey_of(table, table->id, surveys);
    bool is_id_readable = id->form <= FORM_PROSE;
    if (!table->name && !is_id_readable)
        table->name = best_by(merit_at_all, table, surveys);
    if (table->id)
        table->id->worth = ID_WORTH;
    if (!table->name)
        return;
    const survey *name = survey_of(table, table->name, surveys);
    bool is_title = table->name->role == MW_ROLE_TITLE;
    table->name->worth = table->name->headline > MOST_ID_BYTES ? LONG_NAME_WORTH : NAME_WORTH;
    /* A path or a name is often a key of its own; a sentence is not. */
    bool is_key =
        name->form != FORM_PROSE || (mw_str_equal_nocase(table->name->key, MW_STR("name")) &&
                                     table->id && table->id->role != MW_ROLE_HANDLE);
    bool name_suffices = is_title && is_key && name->distinct * 10 >= table->rows * 8;
    if (name_suffices && table->id && table->id->is_hash && table->id->role != MW_ROLE_HANDLE) {
        table->id->worth = PLAIN_WORTH; /* it stands for the contents, as a file's does */
        table->id = NULL;
    } else if (name_suffices || id->form == FORM_TIME ||
               (!is_id_readable && id->mean_bytes > MOST_HANDY_ID_BYTES)) {
        table->spare = table->id;
    } else if (is_id_readable && !is_title && table->name->role != MW_ROLE_TEXT) {
        table->spare = table->name;
    }
}

static int merit_as_state(MW_UNUSED const mw_table *table, const mw_column *column, const survey *s)
{
    if (column->tallies.gave_up || column->is_counted)
        return 0;
    if (column->role == MW_ROLE_STATE)
        return MW_MAX(ID_WORTH + column->worth, 1);
    bool is_unnamed = column->role == MW_ROLE_NONE || column->role == MW_ROLE_WRAPPER;
    return is_unnamed && column->depth == 0 && !column->is_joined &&
                   column->longest <= MOST_STATE_BYTES &&
                   (s->form == FORM_WORD || s->form == FORM_FLAG)
               ? column->worth
               : 0;
}

static void choose_counted(mw_table *table, const survey *surveys)
{
    for (size_t i = 0; i < MOST_COUNTED_COLUMNS; i++) {
        mw_column *state = best_by(merit_as_state, table, surveys);
        if (state)
            state->is_counted = true;
    }
}

void mw_table_judge(mw_arena *arena, mw_table *table)
{
    survey *surveys = mw_new_array(arena, survey, table->columns.count + 1);
    mw_map digests = {0};
    for (size_t i = 0; surveys && i < table->columns.count; i++) {
        mw_column *column = table->columns.items[i];
        if (!column->cells)
            continue;
        survey *s = &surveys[i];
        *s = survey_column(arena, column, table);
        column->worth = worth_of(table, column, s);
        column->is_atomic = s->form != FORM_PROSE && column->headline == column->longest &&
                            column->longest <= MOST_ATOMIC_BYTES &&
                            (column->longest <= MOST_ID_BYTES || column->role == MW_ROLE_PAGING ||
                             s->form == FORM_LINK);

        /* Short constants are equal by chance. */
        if (column->is_constant && s->mean_bytes < 8)
            continue;
        mw_str digest = {(const char *)&s->digest, sizeof s->digest};
        mw_column *twin = mw_map_get(&digests, digest);
        if (!twin || twin->worth < column->worth)
            mw_map_put(arena, &digests, digest, column);
        if (twin)
            (twin->worth < column->worth ? twin : column)->worth -= 35;
    }
    if (!surveys || !table->is_list)
        return;
    choose_counted(table, surveys);
    choose_identity(table, surveys);
}
