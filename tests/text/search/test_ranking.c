/* Each way in which a query can find a tool. */
#include "support/scratch.h"

#include "text/search/search.h"

static const struct {
    const char *server, *json;
} TOOLS[] = {
    {"forge", "{'name':'list_pull_requests','description':'Shows what awaits merging.'}"},
    {"forge", "{'name':'get_issues'}"},
    {"forge", "{'name':'get_issue'}"},
    {"forge", "{'name':'delete_issue'}"},
    {"forge", "{'name':'createRepository'}"},
    {"tracker", "{'name':'get_issue'}"},
    {"desk", "{'name':'old','description':'Polishes lenses. DEPRECATED.'}"},
    {"desk", "{'name':'other','description':'Thoroughly polishes lenses.'}"},
    {"desk", "{'name':'take_screenshot'}"},
    {"desk", "{'name':'a1','title':'Metronome','description':'Mentions a kettle and JavaScript.'}"},
    {"desk", "{'name':'kettle','annotations':{'title':'Samovar'}}"},
    {"desk", "{'name':'a2','description':'Résumé der Straße, ПОГОДА.'}"},
    {"desk", "{'name':'a3','inputSchema':{'type':'object','properties':{'zipCode':{'anyOf':"
             "[{'description':'Postal area'},{'enum':['celsius']}]}}}}"},
    {"desk", "{'name':'c1','title':'Wind the mantel clock','description':'Winds a clock.'}"},
    {"desk", "{'name':'c2','title':'Wind a clock','description':'Winds clocks and other things.'}"},
    {"desk", "{'name':'c3','title':'Get the authenticated user'}"},
    {"postgres", "{'name':'vacuum'}"},
    {"east", "{'name':'b1','description':'查询城市的天气和紫外线'}"},
    {"east", "{'name':'b2','description':'カレンダーに誕生日を登録します'}"},
    {NULL, "{'name':7,'description':[],'inputSchema':{'properties':[1],'enum':{}}}"},
    {"", "null"},
};

static const mw_node *parse(mw_arena *arena, const char *quoted)
{
    mw_auto(mw_buf) json = {0};
    for (; *quoted; quoted++)
        mw_buf_putc(&json, (char)(*quoted == '\'' ? '"' : *quoted));
    const mw_node *tree = mw_json_tree(arena, mw_buf_keep(arena, &json), 0);
    assert_non_null(tree);
    return tree;
}

/* The best few hits, as "server.tool server.tool". */
static const char *ranked(scratch *box, const char *query, size_t most)
{
    mw_searchable tools[MW_COUNT(TOOLS)];
    for (size_t i = 0; i < MW_COUNT(TOOLS); i++)
        tools[i] = (mw_searchable){TOOLS[i].server, parse(&box->arena, TOOLS[i].json)};
    mw_hits hits = mw_search(&box->arena, tools, MW_COUNT(tools), query);
    assert_false(box->arena.failed);
    mw_auto(mw_buf) names = {0};
    for (size_t i = 0; i < MW_MIN(hits.count, most); i++) {
        const mw_searchable *hit = &tools[hits.items[i].index];
        assert_true(i == 0 || hits.items[i].score <= hits.items[i - 1].score);
        mw_buf_printf(&names, "%s%s.%s", i ? " " : "", hit->server,
                      mw_string(mw_get(hit->tool, "name")));
    }
    return mw_buf_keep(&box->arena, &names).ptr;
}

#define assert_first(query, name) assert_string_equal(ranked(*state, query, 1), name)
#define assert_all(query, names) assert_string_equal(ranked(*state, query, SIZE_MAX), names)

static void every_field_is_searched(void **state)
{
    assert_all("repository", "forge.createRepository");
    assert_all("metronome", "desk.a1");
    assert_all("samovar", "desk.kettle");
    assert_all("awaits", "forge.list_pull_requests");
    assert_all("zip", "desk.a3");
    assert_all("postal", "desk.a3");
    assert_all("celsius", "desk.a3");
    assert_first("tracker issue", "tracker.get_issue");
}

static void a_name_outweighs_a_description(void **state)
{
    assert_all("kettles", "desk.kettle desk.a1");
}

static void a_title_that_is_asked_for_in_full_comes_first(void **state)
{
    assert_all("wind clock", "desk.c2 desk.c1");
}

static void words_are_stemmed_and_folded(void **state)
{
    assert_first("deleting issues", "forge.delete_issue");
    assert_all("resume", "desk.a2");
    assert_all("Re\u0301sume\u0301", "desk.a2");
    assert_all("STRASSE", "desk.a2");
    assert_all("погода", "desk.a2");
    assert_all("ｖａｃｕｕｍ", "postgres.vacuum");
}

static void synonyms_and_abbreviations_match(void **state)
{
    assert_first("remove a ticket", "forge.delete_issue");
    assert_first("new repo", "forge.createRepository");
    assert_all("PRs", "forge.list_pull_requests");
    assert_first("who am I", "desk.c3");
    assert_all("js", "desk.a1");
    assert_all("pg", "postgres.vacuum");
}

static void compounds_match_both_ways(void **state)
{
    assert_first("screen shot", "desk.take_screenshot");
    assert_first("pullrequest", "forge.list_pull_requests");
    assert_all("javascript", "desk.a1");
}

static void only_unknown_words_are_guessed_at(void **state)
{
    assert_all("vaccum", "postgres.vacuum");
    assert_all("metrnoome", "desk.a1");
    assert_all("metro", "desk.a1");
    assert_first("remvoe issue", "forge.delete_issue");
    assert_all("older", "");
    assert_all("folder", "");
}

static void chinese_and_japanese_match_across_languages(void **state)
{
    assert_all("紫外线指数", "east.b1");
    assert_all("紫", "east.b1");
    assert_all("誕生日", "east.b2");
    assert_first("创建仓库", "forge.createRepository");
    assert_first("課題を削除して", "forge.delete_issue");
    assert_first("ｽｸﾘｰﾝｼｮｯﾄ", "desk.take_screenshot");
    assert_all("weather", "east.b1");
    assert_all("calendar", "east.b2");
}

static void number_and_deprecation_break_ties(void **state)
{
    assert_first("forge get issue", "forge.get_issue");
    assert_first("forge issues", "forge.get_issues");
    assert_all("lenses", "desk.other desk.old");
}

static void exact_names_come_first_and_ties_keep_their_order(void **state)
{
    assert_string_equal(ranked(*state, "get_issue", 2), "forge.get_issue tracker.get_issue");
    assert_first(" Tracker.GET_ISSUE\n", "tracker.get_issue");
    assert_first("get_issues", "forge.get_issues");
}

static void nothing_matches_nothing(void **state)
{
    static const char *const queries[] = {"", " ?! ", "the and", "xylophone", "object", "\xff\xc3"};
    for (size_t i = 0; i < MW_COUNT(queries); i++)
        assert_all(queries[i], "");
    scratch *box = *state;
    assert_int_equal(mw_search(&box->arena, NULL, 0, "issue").count, 0);
    assert_false(box->arena.failed);
}

static void a_long_query_is_cut_short(void **state)
{
    mw_auto(mw_buf) query = {0};
    mw_buf_puts(&query, "vacuum ");
    mw_buf_fill(&query, 'q', 500);
    for (int i = 0; i < 10000; i++)
        mw_buf_puts(&query, " zzz");
    assert_all(query.data, "postgres.vacuum");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(every_field_is_searched),
        scratch_test(a_name_outweighs_a_description),
        scratch_test(a_title_that_is_asked_for_in_full_comes_first),
        scratch_test(words_are_stemmed_and_folded),
        scratch_test(synonyms_and_abbreviations_match),
        scratch_test(compounds_match_both_ways),
        scratch_test(only_unknown_words_are_guessed_at),
        scratch_test(chinese_and_japanese_match_across_languages),
        scratch_test(number_and_deprecation_break_ties),
        scratch_test(exact_names_come_first_and_ties_keep_their_order),
        scratch_test(nothing_matches_nothing),
        scratch_test(a_long_query_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
