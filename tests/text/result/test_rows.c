/* The reader of rows, on tables as people save them and on lists as servers send them. */
#include "support/scratch.h"
#include "text/result/payload.h"
#include "text/result/rows/rows.h"

/* Names, then rows, with "|" between cells and "/" after each row. Text is in quotes. */
static const char *written(mw_arena *arena, mw_rows *rows)
{
    mw_auto(mw_buf) out = {0};
    mw_each(column, &rows->columns)
        mw_buf_printf(&out, "%s%s", out.len > 0 ? "|" : "", (*column)->name);
    size_t count = 0;
    for (; mw_rows_next(rows); count++) {
        for (size_t i = 0; i < rows->columns.count; i++) {
            const mw_row_cell *cell = &rows->cells[i];
            mw_buf_putc(&out, i > 0 ? '|' : '/');
            if (cell->kind == MW_CELL_INTEGER)
                mw_buf_printf(&out, "%lld", (long long)cell->integer);
            else if (cell->kind == MW_CELL_REAL)
                mw_buf_printf(&out, "%g", cell->real);
            else if (cell->kind != MW_CELL_EMPTY)
                mw_buf_printf(&out, cell->kind == MW_CELL_TEXT ? "'%.*s'" : "%.*s",
                              MW_STR_ARG(cell->text));
        }
    }
    assert_int_equal(count, rows->count);
    return mw_buf_keep(arena, &out).ptr;
}

static void tables_in_text(void **state)
{
    static const char *const cases[][2] = {
        {"\xef\xbb\xbfid,note\r\n1,\"a, \"\"b\"\"\r\nc\"\r\n\r\n2,d",
         "id|note/1|'a, \"b\"\r\nc'/2|'d'"},
        {"Sales,,\nby town,,\n,,\ntown,n,sum\nRome,1,\"$1,200.50\"\n,,\nOslo,N/A,-3\n(2 rows)\n",
         "town|n|sum/'Rome'|1|1200.5/'Oslo'||-3"},
        {"id,ID,,n\n1,2,3,4\n5,6\n7,8,9,10,11\n1,2,3,4\n",
         "id|ID_2|c3|n|c5/1|2|3|4|/5|6|||/7|8|9|10|11/1|2|3|4|"},
        {"zip,phone,n\n10115,+4930123456,1\n00700,+4930123457,2\n",
         "zip|phone|n/'10115'|'+4930123456'|1/'00700'|'+4930123457'|2"},
        {"Ort;Preis\nBonn;1.234,5\nUlm;0,25\n", "Ort|Preis/'Bonn'|1234.5/'Ulm'|0.25"},
        {"k;n\na;1.500\nb;7\n", "k|n/'a'|1500/'b'|7"},
        {"k;n\na;1,500\nb;7,125\n", "k|n/'a'|1.5/'b'|7.125"},
        {"k;n\na;1.500\nb;7.125\n", "k|n/'a'|1.5/'b'|7.125"},
        {"k,n\na,1.500\nb,7\n", "k|n/'a'|1.5/'b'|7"},
        {"Part,Size,\nk,w,h\na,1,2\nb,3,4\n", "k|w|h/'a'|1|2/'b'|3|4"},
        {"k,w,\na,x,N/A\nb,y,4\nc,z,5\n", "k|w|c3/'a'|'x'|/'b'|'y'|4/'c'|'z'|5"},
        {"say\tn\n\"Hi\" he said\t1\n5\" nail\t2e-3\n",
         "say|n/'\"Hi\" he said'|1/'5\" nail'|0.002"},
        {"1,a,2.5\r2,b,3.5\r", "c1|c2|c3/1|'a'|2.5/2|'b'|3.5"},
        {"a,x,1\nb,,\nc,,\nd,y,2\n", "c1|c2|c3/'a'|'x'|1/'b'||/'c'||/'d'|'y'|2"},
        {"land,2019,2020\nPeru,1,2\nChad,3,4\n", "land|2019|2020/'Peru'|1|2/'Chad'|3|4"},
        {"Found:\n\n| a | b |\n|:--|--:|\n| x \\| y | 1 |\n| | 2 |\n\nThat is all.",
         "a|b/'x | y'|1/|2"},
        {" id | name\n----+-----\n  1 | Al\n  2 |\n(2 rows)\n", "id|name/1|'Al'/2|"},
        {"+---+------+\n| a | b    |\n+---+------+\n| 1 | NULL |\n+---+------+\n1 row in set",
         "a|b/1|"},
        {"| k | "
         "n\n|--|--\n|a|(3.25)\n|b|$-3.25\n|c|\u22127\n|d|1\u00a0200\u202f000.5\n|e|($1,200)\n"
         "|f|12\u00a0€\n|g|(2019)\n|h|(-1)\n|i|1 200\n|j|4 %\n",
         "k|n/'a'|-3.25/'b'|-3.25/'c'|-7/'d'|1.2e+06/'e'|-1200/'f'|12/'g'|'(2019)'/'h'|'(-1)'/"
         "'i'|'1 200'/'j'|4"},
        {"k,n\na,1\nb,2.5\nGrand total,3.5\nSource: a survey\n", "k|n/'a'|1/'b'|2.5"},
        {"k,n\na,1\nb,2\nc,3\n", "k|n/'a'|1/'b'|2/'c'|3"},
        {"k,n\na,1\nb,2\nTotal,9\n", "k|n/'a'|1/'b'|2/'Total'|9"},
    };
    mw_arena *arena = &((scratch *)*state)->arena;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_rows) rows = {0};
        if (!mw_rows_of_text(&rows, arena, mw_cstr(cases[i][0])))
            fail_msg("not read as a table: %s", cases[i][0]);
        assert_string_equal(written(arena, &rows), cases[i][1]);
    }
}

static void a_guessed_decimal_mark_is_named(void **state)
{
    mw_arena *arena = &((scratch *)*state)->arena;
    mw_auto(mw_rows) guessed = {0};
    assert_true(mw_rows_of_text(&guessed, arena, MW_STR("k;n\na;1.500\nb;7\n")));
    assert_string_equal(guessed.remark, "the decimal mark is unclear, and is taken to be \",\"");
    mw_auto(mw_rows) clear = {0};
    assert_true(mw_rows_of_text(&clear, arena, MW_STR("k;n\na;1.500\nb;7,5\n")));
    assert_null(clear.remark);
}

static void other_text_is_no_table(void **state)
{
    static const char *const cases[] = {
        "",
        "2025-01-01 10:00:00,123 INFO up\n2025-01-01 10:00:01,456 INFO down\n",
        "2025-01-01 10:00 | INFO | up\n2025-01-01 10:01 | WARN | down\n",
        "INFO done, user=5, took=3\nINFO done, user=6, took=4\n",
        "from x import a, b\n    Alpha,\n    Beta,\n    Gamma,\n",
        "int a;\nint b;\nint c;\n",
        "     1\tfirst line\n     2\tsecond line\n",
        "ok\tpkg/a\t0.1s\nok\tpkg/b\t0.2s\n",
    };
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        mw_auto(mw_rows) rows = {0};
        if (mw_rows_of_text(&rows, &((scratch *)*state)->arena, mw_cstr(cases[i])))
            fail_msg("read as a table: %s", cases[i]);
    }
}

static void the_largest_list_of_json(void **state)
{
    static const char *const cases[][3] = {
        {"{'a':1}\n{'b':true,'a':2.5}", "", "a|b/1|/2.5|true"},
        {"{'n':[1],'d':[{'q':'x','rows':[{'u':{'v':1}},{'t':[2]}]}]}", "d[0].rows",
         "u|u.v|t/{\"v\":1}|1|/||[2]"},
        {"{'columns':[{'name':'x'},'y'],'rows':[[1,'a'],[2,null]]}", "rows", "x|y/1|'a'/2|"},
        {"[[1,2,3],[4,5,6]]", "", "c1|c2|c3/1|2|3/4|5|6"},
        {"['a','b']", "", "value/'a'/'b'"},
        {"{'a':{'n':1},'b':{'n':2},'c':{'n':3},'d':{'n':4},'e':{'n':5}}", "",
         "key|n/'a'|1/'b'|2/'c'|3/'d'|4/'e'|5"},
        {"[{'sum':'12.50','ts':'1700000000.000200','n':12345678901234567890123}]", "",
         "sum|ts|n/12.5|'1700000000.000200'|'12345678901234567890123'"},
    };
    mw_arena *arena = &((scratch *)*state)->arena;
    for (size_t i = 0; i < MW_COUNT(cases); i++) {
        char *json = (char *)mw_strdup(arena, cases[i][0]);
        for (char *quote = json; (quote = strchr(quote, '\''));)
            *quote = '"';
        const mw_node *root = mw_payload_read(arena, mw_cstr(json)).root;
        const char *path = NULL;
        mw_auto(mw_rows) rows = {0};
        assert_true(mw_rows_of_list(&rows, arena, mw_largest_list(&path, arena, root), root));
        assert_string_equal(path, cases[i][1]);
        assert_string_equal(written(arena, &rows), cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(tables_in_text),
        scratch_test(a_guessed_decimal_mark_is_named),
        scratch_test(other_text_is_no_table),
        scratch_test(the_largest_list_of_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
