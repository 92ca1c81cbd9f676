/* Walks JSON and fills the columns of its tables. */
#include "text/result/json/outline.h"

#include "text/result/payload.h"
#include "text/result/selector.h"

enum {
    MOST_TABLES = 32,
    MOST_PATHS = 4000,
    DEPTHS = 12,
    MOST_COLUMNS_OF_A_DEPTH = 160, /* so that one nested object cannot crowd out the rest */
    MOST_CELLS = 1 << 20,
    MOST_JOINED_VALUES = 24,
    MOST_GROUPS = 4,
    LEAST_GROUP_ITEMS = 8,
    MOST_GROUP_DEPTH = 3,
};

typedef struct outliner {
    mw_arena *arena;
    const char *path;
    const mw_node *root;
    size_t most_rows;
    size_t cells;
    mw_json_tables tables;
    mw_strings root_names;
} outliner;

/* One table while it is being filled. */
typedef struct filler {
    outliner *outliner;
    mw_json_table *table;
    size_t row; /* all items past the table's rows share one spare row */
    mw_array_position position;
    mw_list(mw_json_column *) touched; /* by this item */
    const mw_node *item;
    mw_strings names; /* of the columns, if the items are arrays */
    size_t paths;
    size_t filled[DEPTHS + 1];
} filler;

static void fill(filler *f, mw_json_column *column, const mw_node *node, unsigned depth,
                 bool joined);

static void put(filler *f, mw_json_column *column, mw_str value, bool is_string, unsigned depth)
{
    outliner *o = f->outliner;
    if (!column->is_listed)
        mw_push(o->arena, &f->table->columns, column);
    column->is_listed = true;
    column->has_values |= value.len > 0;
    if (value.len == 0)
        return;
    if (!column->cells && f->filled[depth] < MOST_COLUMNS_OF_A_DEPTH &&
        (o->cells < MOST_CELLS || depth <= 1)) {
        column->cells = mw_new_array(o->arena, mw_json_cell, f->table->rows + 1);
        o->cells += f->table->rows;
        f->filled[depth]++;
    }
    if (!column->cells)
        return;
    column->is_string |= is_string;
    mw_json_cell *cell = &column->cells[f->row];
    column->is_joined |= f->position.outers > 0;
    if (cell->text.len == 0)
        mw_push(o->arena, &f->touched, column);
    mw_cell_add(o->arena, cell, value, f->position);
}

static void end_row(filler *f)
{
    mw_each(column, &f->touched) {
        mw_json_cell *cell = &(*column)->cells[f->row];
        mw_cell_finish(f->outliner->arena, cell);
        mw_row_cell value = mw_cell_of(cell->text, '.');
        (*column)->summary.is_varied |= cell->has_more;
        mw_summary_add(f->outliner->arena, &(*column)->summary, &value);
        if (f->row == f->table->rows)
            *cell = (mw_json_cell){0};
    }
    f->touched.count = 0;
    f->row += f->row < f->table->rows;
}

static void mark_more(mw_json_column *column, size_t row)
{
    if (column->cells && column->cells[row].text.len > 0)
        column->cells[row].has_more = true;
    mw_each(child, &column->children)
        mark_more(*child, row);
}

/* Fill the column for `key`, which is a whole step such as "[2]" if `is_index`. */
static void fill_child(filler *f, mw_json_column *parent, mw_str key, bool is_index,
                       const mw_node *node, unsigned depth, bool joined)
{
    mw_arena *arena = f->outliner->arena;
    mw_json_column *child = mw_map_get(&parent->by_key, key);
    if (!child) {
        bool has_room =
            f->paths < MOST_PATHS || (depth == 0 && parent->children.count < MOST_PATHS);
        child = has_room ? mw_new(arena, mw_json_column) : NULL;
        f->paths++;
        if (!child)
            return;
        key = mw_str_dup(arena, key);
        child->path = is_index ? mw_format(arena, "%s%s", parent->path, key.ptr)
                               : mw_selector_join(arena, parent->path, key);
        mw_column_name(child, parent, is_index ? MW_STR("item") : key);
        if (depth == 0 && f->item)
            mw_column_unwrap(child, f->item, node);
        mw_map_put(arena, &parent->by_key, key, child);
        mw_push(arena, &parent->children, child);
    }
    fill(f, child, node, depth + 1, joined);
}

static void fill_by_index(filler *f, mw_json_column *column, const mw_node *array, unsigned depth)
{
    size_t index = 0;
    for (const mw_node *item = array->first; item && index < MOST_PATHS; item = item->next) {
        mw_auto(mw_buf) step = MW_CHILD_OF(f->outliner->arena);
        bool is_named = index < f->names.count;
        if (!is_named)
            mw_buf_printf(&step, "[%zu]", index);
        mw_str key = is_named ? mw_cstr(f->names.items[index]) : mw_buf_str(&step);
        fill_child(f, column, key, !is_named, item, depth, false);
        index++;
    }
}

/* The position of the item at `index` of an array, given the array's own position. */
static mw_array_position position_within(mw_array_position position, const mw_node *array,
                                         size_t index)
{
    position.is_nested = position.outers > 0;
    if (array->count == 1 || position.has_inner)
        return position;
    if (!position.is_nested)
        return (mw_array_position){.outers = (uint8_t)MW_MIN(array->count, MOST_JOINED_VALUES),
                                   .outer = (uint8_t)index};
    position.inner = (uint8_t)index;
    position.has_inner = true;
    return position;
}

static bool is_pairs(const mw_node *array)
{
    mw_str name;
    size_t pairs = 0;
    mw_each_child(item, array)
        pairs += mw_pair_value(item, &name) != NULL;
    return pairs * 2 > array->count;
}

static void fill_joined(filler *f, mw_json_column *column, const mw_node *array, unsigned depth)
{
    mw_array_position position = f->position;
    bool has_pairs = is_pairs(array);
    size_t values = 0;
    mw_each_child(item, array) {
        mw_str name;
        const mw_node *value = has_pairs ? mw_pair_value(item, &name) : NULL;
        if (value) {
            fill_child(f, column, name, false, value, depth, true);
        } else if (values < MOST_JOINED_VALUES) {
            f->position = has_pairs ? position : position_within(position, array, values);
            fill(f, column, item, depth + (item->kind == MW_ARRAY), true);
            f->position = position;
            values++;
        } else {
            mark_more(column, f->row);
            return;
        }
    }
}

static bool holds_long_list(const mw_node *node, unsigned depth)
{
    const mw_node *bulk = mw_bulk_of(node);
    if (mw_has_items(bulk) && bulk->count >= LEAST_GROUP_ITEMS)
        return true;
    return bulk && depth > 0 && holds_long_list(bulk, depth - 1);
}

/* A few items that each deserve tables of their own. */
static bool is_groups(const mw_node *array)
{
    if (array->kind != MW_ARRAY || array->count > MOST_GROUPS)
        return false;
    mw_each_child(item, array)
        if (holds_long_list(item, MOST_GROUP_DEPTH) || item->count > MOST_COLUMNS_OF_A_DEPTH)
            return true;
    return array->count == 1 && mw_is_container(array->first);
}

static bool deserves_table(const outliner *o, const mw_node *node)
{
    if (o->tables.count >= MOST_TABLES || !mw_has_items(node) || node->count < 2)
        return false;
    if (node->raw.len > o->root->raw.len / 4)
        return true;
    if (node->kind == MW_OBJECT)
        return node->count > MOST_JOINED_VALUES;
    return node->count > (mw_is_container(node->first) ? 2 : MOST_JOINED_VALUES);
}

static mw_json_table *add_table(outliner *o, const char *path, size_t total, size_t rows)
{
    mw_json_table *table = mw_new(o->arena, mw_json_table);
    if (!table)
        return NULL;
    *table =
        (mw_json_table){.path = path, .is_list = o->tables.count > 0, .total = total, .rows = rows};
    mw_push(o->arena, &o->tables, table);
    return table;
}

static void add_list(outliner *o, const char *within, const mw_node *items)
{
    const char *joint = *o->path && *within && *within != '[' ? "." : "";
    /* Each further table can expect a smaller share of the budget. */
    size_t rows = MW_MIN(items->count, o->most_rows / (1 + o->tables.count / 4) + 1);
    const char *path = mw_format(o->arena, "%s%s%s", o->path, joint, within);
    filler f = {.outliner = o, .table = add_table(o, path, items->count, rows)};
    mw_json_column *key = mw_new(o->arena, mw_json_column);
    mw_json_column *root = mw_new(o->arena, mw_json_column);
    if (!f.table || !key || !root)
        return;
    *key = (mw_json_column){.path = "(key)", .role = MW_ROLE_HANDLE};
    *root = (mw_json_column){.path = "", .key = items->key, .role = MW_ROLE_WRAPPER};
    f.table->root = root;
    f.names = items == o->root ? o->root_names : mw_names_beside(o->arena, items, o->root);
    /* A query may give two columns one name, and then only their indexes tell them apart. */
    mw_map seen = {0};
    mw_each(name, &f.names)
        mw_map_put(o->arena, &seen, mw_cstr(*name), *name);
    f.names.count = seen.count == f.names.count ? seen.count : 0;
    for (const mw_node *item = items->first; item && !o->arena->failed; item = item->next) {
        f.item = item;
        if (items->kind == MW_OBJECT)
            put(&f, key, item->key, true, 0);
        if (item->kind == MW_ARRAY && !mw_is(item->first, MW_OBJECT))
            fill_by_index(&f, root, item, 0);
        else
            fill(&f, root, item, 0, false);
        end_row(&f);
    }
    f.table->is_map = key->cells != NULL;
    f.table->id = key->cells ? key : NULL;
    mw_table_judge(o->arena, f.table);
}

static void fill(filler *f, mw_json_column *column, const mw_node *node, unsigned depth,
                 bool joined)
{
    bool may_split = !f->table->is_list && !joined;
    if (!node->first || depth == DEPTHS) {
        bool is_empty = node->kind == MW_NULL || (mw_is_container(node) && !node->first);
        mw_str value = node->kind == MW_STRING ? node->text : node->raw;
        put(f, column, is_empty ? MW_STR("") : value, node->kind == MW_STRING, depth);
    } else if (may_split && is_groups(node)) {
        fill_by_index(f, column, node, depth);
    } else if (may_split && deserves_table(f->outliner, node)) {
        add_list(f->outliner, column->path, node);
    } else if (node->kind == MW_ARRAY) {
        fill_joined(f, column, node, depth);
    } else {
        size_t members = 0;
        for (const mw_node *at = node->first; at && members++ < MOST_PATHS; at = at->next)
            fill_child(f, column, at->key, false, at, depth, joined);
    }
}

mw_json_tables mw_outline(mw_arena *arena, const mw_node *root, const char *path, size_t most_rows,
                          bool as_list, mw_strings names)
{
    outliner o = {arena, path, root, most_rows, .root_names = names};
    filler f = {.outliner = &o, .table = add_table(&o, path, 1, 1)};
    mw_json_column *column = mw_new(arena, mw_json_column);
    if (!f.table || !column)
        return o.tables;
    *column = (mw_json_column){.path = "", .role = MW_ROLE_WRAPPER};
    f.table->root = column;
    if (as_list)
        add_list(&o, "", root);
    else
        fill(&f, column, root, 0, false);
    end_row(&f);
    mw_table_judge(arena, f.table);
    return o.tables;
}

static void put_cell(mw_arena *arena, mw_json_column *column, size_t row, mw_row_cell cell,
                     mw_str source)
{
    /* The reader reuses the memory of a cell that had escapes. */
    if ((uintptr_t)cell.text.ptr - (uintptr_t)source.ptr > source.len)
        cell.text = mw_str_dup(arena, cell.text);
    column->cells[row].text = cell.text;
    column->has_values |= cell.text.len > 0;
    if (cell.kind != MW_CELL_EMPTY)
        mw_summary_add(arena, &column->summary, &cell);
}

mw_json_tables mw_outline_rows(mw_arena *arena, mw_rows *rows, size_t most_rows)
{
    outliner o = {.arena = arena};
    size_t kept = MW_MIN(rows->count, MW_MIN(most_rows, MOST_CELLS / rows->columns.count));
    mw_json_table *table = add_table(&o, "", rows->count, kept);
    mw_json_column *columns = mw_new_array(arena, mw_json_column, rows->columns.count + 1);
    if (!table || !columns)
        return o.tables;
    table->is_list = true;
    table->starts = mw_new_array(arena, const char *, kept + 1);
    table->root = &columns[rows->columns.count];
    *table->root = (mw_json_column){.path = "", .role = MW_ROLE_WRAPPER};
    for (size_t i = 0; i < rows->columns.count; i++) {
        columns[i] = (mw_json_column){.path = rows->columns.items[i]->name,
                                      .is_listed = true,
                                      .is_string = !rows->columns.items[i]->is_numeric,
                                      .cells = mw_new_array(arena, mw_json_cell, kept + 1)};
        mw_column_name(&columns[i], table->root, mw_cstr(columns[i].path));
        mw_push(arena, &table->columns, &columns[i]);
        mw_push(arena, &table->root->children, &columns[i]);
    }
    for (size_t row = 0; !arena->failed && mw_rows_next(rows); row++) {
        if (row <= kept)
            table->starts[row] = rows->source.ptr;
        for (size_t i = 0; i < rows->columns.count; i++)
            put_cell(arena, &columns[i], MW_MIN(row, kept), rows->cells[i], rows->source);
    }
    if (!arena->failed)
        mw_table_judge(arena, table);
    return o.tables;
}
