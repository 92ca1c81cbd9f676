/* Rates the columns of a table by their use to a model that has to act on the result. */
#include "core/base/unicode.h"
#include "text/result/json/outline.h"
#include "text/result/json/weights.h"

enum {
    SAMPLED_BYTES = 200,
    MOST_ID_BYTES = 160,
    MOST_HANDY_ID_BYTES = 48,
    MOST_ATOMIC_BYTES = 1024,
    MOST_COUNTED_DEPTH = 3,
    LEAST_REPEATED_BYTES = 8, /* Shorter constants are equal by chance. */
    RARE_PERCENT = 5,
    ID_DISTINCT_PERCENT = 90,
    KEY_DISTINCT_PERCENT = 80,
    LEAST_OPAQUE_BYTES = 16,
    LEAST_OPAQUE_TURNS = 4,
    MOST_TIME_BYTES = 35,
};

static const int form_worth[MW_FORMS] = {
    [MW_FORM_PROSE] = WORTH_FOR_PROSE,   [MW_FORM_LINK] = WORTH_FOR_LINK,
    [MW_FORM_OPAQUE] = WORTH_FOR_OPAQUE, [MW_FORM_TIME] = WORTH_FOR_TIME,
    [MW_FORM_FLAG] = WORTH_FOR_FLAG,
};

static bool is_readable(mw_value_form form)
{
    return form == MW_FORM_WORD || form == MW_FORM_PROSE;
}

static mw_value_form form_of(mw_str text, bool is_string)
{
    if (!is_string)
        return mw_is_alpha(text.ptr[0]) ? MW_FORM_FLAG : MW_FORM_NUMBER;
    text = mw_utf8_prefix(text, SAMPLED_BYTES);
    size_t spaces = 0;
    size_t letters = 0;
    size_t turns = 0; /* between letters and digits */
    for (size_t i = 0; i < text.len; i++) {
        /* Characters of three or more bytes are mostly of scripts that have no spaces. */
        spaces += text.ptr[i] == ' ' || (uint8_t)text.ptr[i] >= 0xe0;
        letters += mw_is_alpha(text.ptr[i]) || (uint8_t)text.ptr[i] >= 0x80;
        turns += i > 0 && mw_is_alnum(text.ptr[i]) && mw_is_alnum(text.ptr[i - 1]) &&
                 mw_is_digit(text.ptr[i]) != mw_is_digit(text.ptr[i - 1]);
    }
    if (mw_starts_with(text, "data:") ||
        (!memchr(text.ptr, ' ', text.len) && mw_find(text, MW_STR("://"))))
        return MW_FORM_LINK;
    if (text.len <= MOST_TIME_BYTES && mw_is_date(text))
        return MW_FORM_TIME;
    if (spaces > 0)
        return letters > 0 ? MW_FORM_PROSE : MW_FORM_NUMBER;
    return text.len >= LEAST_OPAQUE_BYTES && turns >= LEAST_OPAQUE_TURNS ? MW_FORM_OPAQUE
                                                                         : MW_FORM_WORD;
}

static void survey_cells(mw_arena *arena, mw_json_column *column, size_t rows, bool by_first_line)
{
    mw_auto(mw_arena) scratch = MW_CHILD_OF(arena);
    mw_map seen = {0};
    size_t forms[MW_FORMS] = {0};
    size_t bytes = 0;
    mw_column_survey s = {0};
    column->by_first_line = by_first_line;
    for (size_t row = 0; row < rows; row++) {
        mw_str text = column->cells[row].text;
        for (size_t i = 0; i < MW_MIN(text.len, SAMPLED_BYTES); i++)
            s.digest = s.digest * 131 + (uint8_t)text.ptr[i];
        s.digest = s.digest * 131 + text.len;
        if (text.len == 0)
            continue;
        column->longest = MW_MAX(column->longest, text.len);
        s.bytes += text.len;
        text = by_first_line ? mw_first_line(text) : text;
        column->headline = MW_MAX(column->headline, text.len);
        s.filled++;
        bytes += text.len;
        s.has_fractions |= !column->is_string && memchr(text.ptr, '.', text.len);
        mw_value_form form = form_of(text, column->is_string);
        s.form = ++forms[form] > forms[s.form] ? form : s.form;
        mw_map_put(&scratch, &seen, mw_utf8_prefix(text, SAMPLED_BYTES), column);
    }
    s.distinct = seen.count;
    s.mean_bytes = bytes / MW_MAX(s.filled, 1);
    column->survey = s;
}

static void survey_column(mw_arena *arena, mw_json_column *column, const mw_json_table *table)
{
    column->is_constant =
        table->total == 1 || mw_summary_is_constant(&column->summary, table->total);
    survey_cells(arena, column, table->rows, table->is_list);
    /* If most texts open with the same heading, their first lines do not tell them apart. */
    if (column->headline < column->longest && column->survey.distinct * 2 <= column->survey.filled)
        survey_cells(arena, column, table->rows, false);
    column->by_first_line &= column->headline < column->longest;
}

static int share(int points, size_t part, size_t whole)
{
    return (int)((size_t)points * part / MW_MAX(whole, 1));
}

static int worth_of(const mw_json_table *table, const mw_json_column *column)
{
    const mw_column_survey *s = &column->survey;
    const mw_role_facts *role = &mw_roles[column->role];
    int worth = WORTH_AT_START - COST_PER_DEPTH * (int)MW_MIN(column->depth, MOST_COUNTED_DEPTH);
    /* The link of the thing itself is of use, but not those of all that it mentions. */
    if (column->role == MW_ROLE_ADDRESS && column->depth > 0)
        role = &mw_roles[MW_ROLE_NONE];
    if (!table->is_list) {
        bool is_needed = column->role == MW_ROLE_PAGING || column->role == MW_ROLE_ID;
        return worth + role->worth_alone + (is_needed ? 0 : form_worth[s->form]);
    }
    worth += role->worth_in_list + form_worth[s->form] -
             share(COST_IF_ALL_EMPTY, table->rows - s->filled, table->rows);
    /* A rare field is mostly empty cells, but a rare error is what the model is looking for. */
    if (s->filled * 100 < table->rows * RARE_PERCENT && column->role != MW_ROLE_STATE)
        worth -= COST_IF_RARE;
    return worth - (column->is_constant
                        ? COST_IF_CONSTANT
                        : (int)MW_MIN(s->mean_bytes / BYTES_PER_COST, COST_OF_LENGTH_AT_MOST));
}

static int score_as_id(const mw_json_table *table, const mw_json_column *column)
{
    const mw_column_survey *s = &column->survey;
    int score = mw_roles[column->role].id_score;
    bool is_named = score >= ID_SCORE_OF_NAMED;
    if (score == 0 || s->distinct * 100 < table->rows * ID_DISTINCT_PERCENT ||
        s->mean_bytes > MOST_ID_BYTES || s->form == MW_FORM_FLAG ||
        (s->form == MW_FORM_PROSE && !is_named))
        return 0;
    bool is_first = column == table->columns.items[0];
    /* Measurements are distinct too, but they identify nothing. */
    if (s->form == MW_FORM_NUMBER && !is_named &&
        (s->has_fractions || column->is_joined || !is_first))
        return 0;
    if (s->form == MW_FORM_LINK && column->role != MW_ROLE_ADDRESS)
        score /= 2;
    if (s->form == MW_FORM_OPAQUE && column->role == MW_ROLE_FOREIGN_ID)
        score -= ID_COST_IF_FOREIGN_AND_OPAQUE;
    /* Among fields whose names say nothing, the first is most often the key. */
    score += is_first ? ID_BONUS_IF_FIRST : 0;
    score -= score >= ID_SCORE_OF_NAMED ? (int)s->mean_bytes / ID_BYTES_PER_COST : 0;
    return score - ID_COST_PER_DEPTH * (int)column->depth;
}

static int score_as_name(const mw_json_table *table, const mw_json_column *column)
{
    const mw_column_survey *s = &column->survey;
    int score = mw_roles[column->role].name_score;
    bool is_named = score > NAME_SCORE_OF_UNNAMED;
    if (score == 0 || !column->is_string || (!is_readable(s->form) && !is_named))
        return 0;
    score += s->form == MW_FORM_PROSE ? NAME_BONUS_IF_PROSE : 0;
    score -= is_readable(s->form) ? 0 : NAME_COST_IF_UNREADABLE;
    score -= column->is_joined ? NAME_COST_IF_JOINED : 0;
    score -= (int)MW_MIN(s->mean_bytes / NAME_BYTES_PER_COST, NAME_COST_OF_LENGTH_AT_MOST);
    score -= share(NAME_COST_IF_ALL_EQUAL, table->rows - s->distinct, table->rows);
    score -= share(NAME_COST_IF_ALL_EMPTY, table->rows - s->filled, table->rows);
    return score - NAME_COST_PER_DEPTH * (int)column->depth;
}

static mw_json_column *best_by(int (*score)(const mw_json_table *, const mw_json_column *),
                               const mw_json_table *table)
{
    mw_json_column *best = NULL;
    int most = 0;
    mw_each(at, &table->columns) {
        mw_json_column *column = *at;
        if (!column->cells || column->is_constant || column == table->id || column == table->name)
            continue;
        int points = score(table, column);
        best = points > most ? column : best;
        most = MW_MAX(most, points);
    }
    return best;
}

static int score_as_fallback(const mw_json_table *table, const mw_json_column *column)
{
    const mw_column_survey *s = &column->survey;
    int score = column->worth + share(FALLBACK_BONUS_IF_DISTINCT, s->distinct, table->rows);
    score -= column->is_joined ? FALLBACK_COST_IF_JOINED : 0;
    score -= is_readable(s->form) ? 0 : FALLBACK_COST_IF_UNREADABLE;
    return MW_MAX(score, 1);
}

/* Of two numbers that both identify an item, people use the shorter. */
static int score_as_shorter_id(const mw_json_table *table, const mw_json_column *column)
{
    const mw_json_column *id = table->id;
    bool is_alike = id->role == MW_ROLE_ID && id->survey.form == MW_FORM_NUMBER &&
                    column->role == MW_ROLE_ID && column->survey.form == MW_FORM_NUMBER &&
                    column->depth == id->depth && column->survey.distinct == table->rows;
    return is_alike ? (int)id->survey.mean_bytes - (int)column->survey.mean_bytes : 0;
}

static void choose_identity(mw_json_table *table)
{
    mw_json_column *best_id = best_by(score_as_id, table);
    if (!table->id && best_id && best_id->role == MW_ROLE_HANDLE)
        table->id = best_id;
    table->name = best_by(score_as_name, table);
    if (!table->id)
        table->id = best_by(score_as_id, table);
    mw_json_column *shorter = table->id ? best_by(score_as_shorter_id, table) : NULL;
    table->id = shorter ? shorter : table->id;
    mw_column_survey id =
        table->id ? table->id->survey : (mw_column_survey){.form = MW_FORM_OPAQUE};
    bool is_id_readable = is_readable(id.form);
    if (!table->name && !is_id_readable)
        table->name = best_by(score_as_fallback, table);
    if (table->id)
        table->id->worth = WORTH_OF_ID;
    if (!table->name)
        return;
    const mw_column_survey *name = &table->name->survey;
    bool is_title = table->name->role == MW_ROLE_TITLE;
    table->name->worth = table->name->headline > MOST_ID_BYTES ? WORTH_OF_LONG_NAME : WORTH_OF_NAME;
    /* A path or a name is often a key of its own; a sentence is not. */
    bool is_key =
        name->form != MW_FORM_PROSE || (mw_str_equal_nocase(table->name->key, MW_STR("name")) &&
                                        table->id && table->id->role != MW_ROLE_HANDLE);
    bool name_suffices =
        is_title && is_key && name->distinct * 100 >= table->rows * KEY_DISTINCT_PERCENT;
    if (name_suffices || (!is_id_readable && id.mean_bytes > MOST_HANDY_ID_BYTES))
        table->spare = table->id;
    else if (is_id_readable && !is_title && table->name->role != MW_ROLE_TEXT)
        table->spare = table->name;
}

void mw_table_judge(mw_arena *arena, mw_json_table *table)
{
    mw_map digests = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        mw_json_column *column = table->columns.items[i];
        if (!column->cells)
            continue;
        const mw_column_survey *s = &column->survey;
        survey_column(arena, column, table);
        table->row_bytes += column->is_constant ? 0 : s->bytes / MW_MAX(table->rows, 1) + 1;
        column->worth = worth_of(table, column);
        column->is_atomic = s->form != MW_FORM_PROSE && column->headline == column->longest &&
                            column->longest <= MOST_ATOMIC_BYTES &&
                            (column->longest <= MOST_ID_BYTES || column->role == MW_ROLE_PAGING ||
                             s->form == MW_FORM_LINK);

        if (column->is_constant && s->mean_bytes < LEAST_REPEATED_BYTES)
            continue;
        mw_str digest = {(const char *)&s->digest, sizeof s->digest};
        mw_json_column *twin = mw_map_get(&digests, digest);
        if (!twin || twin->worth < column->worth)
            mw_map_put(arena, &digests, digest, column);
        if (twin)
            (twin->worth < column->worth ? twin : column)->worth -= COST_IF_REPEATED;
    }
    if (table->is_list)
        choose_identity(table);
}
