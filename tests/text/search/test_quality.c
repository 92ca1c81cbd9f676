/* How often labelled queries find their tool among those of real servers. Needs outside data. */
#include "support/scratch.h"

#include "core/os/file.h"
#include "text/search/search.h"

enum {
    LARGEST_FILE = 1 << 24,
    FIRST_PERCENT = 73,
    IN_FIVE_PERCENT = 88,
};

typedef mw_list(mw_searchable) searchables;

static searchables read_corpus(scratch *box)
{
    mw_arena *arena = &box->arena;
    const char *folder = scratch_outside_data(box, "corpus");
    mw_strings files = mw_folder_list(arena, folder);
    searchables tools = {0};
    mw_each(file, &files) {
        mw_str name = mw_cstr(*file);
        if (!mw_ends_with(name, ".json"))
            continue;
        name.len -= strlen(".json");
        const char *server = mw_str_dup(arena, name).ptr;
        const char *path = mw_format(arena, "%s/%s", folder, *file);
        const mw_node *list = NULL;
        assert_ok(mw_json_load(&list, arena, path, LARGEST_FILE, NULL));
        mw_each_child(tool, mw_get(list, "tools"))
            mw_push(arena, &tools, (mw_searchable){server, tool});
    }
    return tools;
}

/* Of the best right answer, from 0; SIZE_MAX if there is none. */
static size_t place_of(mw_arena *arena, const searchables *tools, const mw_node *label)
{
    mw_hits hits = mw_search(arena, tools->items, tools->count, mw_string(mw_get(label, "query")));
    for (size_t place = 0; tools->items && place < hits.count; place++) {
        const mw_searchable *hit = &tools->items[hits.items[place].index];
        const char *name =
            mw_format(arena, "%s.%s", hit->server, mw_string(mw_get(hit->tool, "name")));
        mw_each_child(answer, mw_get(label, "answers"))
            if (mw_str_is(answer->text, name))
                return place;
    }
    return SIZE_MAX;
}

static void most_queries_find_their_tool(void **state)
{
    scratch *box = *state;
    searchables tools = read_corpus(box);
    const char *path = scratch_outside_data(box, "queries.jsonl");
    mw_str lines;
    assert_ok(mw_file_read(&lines, &box->arena, path, LARGEST_FILE, NULL));
    lines = mw_trim(lines);
    size_t count = 0;
    size_t first = 0;
    size_t in_five = 0;
    for (mw_str line; mw_split(&lines, '\n', &line); count++) {
        size_t place = place_of(&box->arena, &tools, mw_json_tree(&box->arena, line, 0));
        first += place == 0;
        in_five += place < 5;
    }
    assert_true(count > 0);
    assert_in_range(first * 100, count * FIRST_PERCENT, count * 100);
    assert_in_range(in_five * 100, count * IN_FIVE_PERCENT, count * 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(most_queries_find_their_tool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
