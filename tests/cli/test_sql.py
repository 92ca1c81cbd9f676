"""mcpw ref --sql"""

import json
import unittest

from harness import Machine

SALES = "zip,price,units,note\n007,5.0,2,\n123,55.9,4,late\n123,0.1,6,\n"
ISSUES = [
    {"id": n, "open": n % 2 == 0, "user": {"login": f"u{n % 3}"}, "tags": ["a", f"t{n}"]}
    for n in range(30)
]
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) "


class Sql(Machine):
    def ask(self, content, sql, *args, status=0):
        text = content if isinstance(content, str) else json.dumps(content)
        return self.mcpw("ref", self.write("ref", text), "--sql", sql, *args, status=status)

    def rows(self, content, sql, *args):
        return [line.split("\t") for line in self.ask(content, sql, *args).stdout.splitlines()[1:]]

    def refusal(self, content, sql, *args):
        return self.ask(content, sql, *args, status=1).stderr

    def test_cells_have_their_types(self):
        for sql, rows in {
            "select * from t limit 1": [["007", "5", "2", "NULL"]],
            "select max(price), sum(units), count(note) from t": [["55.9", "12", "1"]],
            "select price + 0.2 from t where units = '6'": [["0.3"]],
            "select price / units from t where zip = '007'": [["2.5"]],
            "select count(*) from t where zip = 123; -- Two.": [["2"]],
            "select count(*) from t a join t b using (zip)": [["5"]],
        }.items():
            self.assertEqual(self.rows(SALES, sql), rows, sql)

    def test_big_integers_keep_their_digits(self):
        numbers = [2**53 + 1, 10**25 + 1, 0.5]
        rows = self.rows([{"n": n} for n in numbers], "select n from t")
        self.assertEqual(rows, [[str(n)] for n in numbers])

    def test_reals_lose_their_noise_but_not_their_digits(self):
        self.assertEqual(self.rows([{"x": 0.1}] * 5001, "select sum(x) from t"), [["500.1"]])
        numbers = [1700000000.123456, 0.12345678901234566, 55.9]
        rows = self.rows([{"x": x} for x in numbers], "select x from t")
        self.assertEqual(rows, [[str(x)] for x in numbers])

    def test_text_among_numbers_is_pointed_out(self):
        items = [{"x": x} for x in (1, 2, 3, 4, "about 5")]
        self.assertIn('"x" mixes numbers and text', self.ask(items, "select avg(x) from t").stderr)

    def test_totals_and_units_are_not_data(self):
        body = "".join(f"2026-01-{n:02},{n},{n}.5\n" for n in range(1, 21))
        for top, bottom, answer, remark in (
            ("", "Total,210,220\n", "20 210 20.5", '"Total,210,220" is the total'),
            ("", "合計,210,\n", "20 210 20.5", "is the total"),
            ("UTC,pcs,mm\n", "", "20 210 20.5", '"UTC,pcs,mm" gives units'),
            (",,mm\n", ",210,220\n", "20 210 20.5", "is not counted; the row"),
            ("Total,210,220\n", "", "21 420 220", "may be a total"),
            ("", "Total,5,1\n", "21 215 20.5", "may be a total"),
        ):
            text = f"day,n,rain\n{top}{body}{bottom}"
            done = self.ask(text, "select count(*), sum(n), max(rain) from t")
            self.assertEqual(done.stdout.splitlines()[1].split(), answer.split(), text)
            self.assertIn(remark, done.stderr)

    def test_a_total_in_a_json_list_is_not_data(self):
        items = [{"n": n, "day": f"day {n}"} for n in range(1, 21)]
        counts = {f"day {n}": {"n": n} for n in range(1, 21)}
        arrays = [[f"day {n}", n] for n in range(1, 21)]
        for content, answer, remark in (
            ([*items, {"n": 210, "day": "Total"}], "20 210", "is the total"),
            ([*items, {"n": 210, "day": None}], "20 210", "is the total"),
            ({**counts, "total": {"n": 210}}, "20 210", '"total" is the total'),
            ({"columns": ["day", "n"], "rows": [*arrays, ["合計", 210]]}, "20 210", "is the total"),
            ([{"n": 210, "day": "Total"}, *items], "21 420", "may be a total"),
            ([*items, {"n": 5, "day": "Total"}], "21 215", "may be a total"),
            ([*items, {"n": 21, "day": "Total Recall"}], "21 231", "1 row"),
        ):
            done = self.ask(content, "select count(*), sum(n) from t")
            self.assertEqual(done.stdout.splitlines()[1].split(), answer.split(), content)
            self.assertIn(remark, done.stderr)

    def test_a_wide_table_keeps_to_the_budget(self):
        header = ",".join(f"第{n}个很长的列名" for n in range(80))
        text = header + "\n" + (",".join(str(7919 + n) for n in range(80)) + "\n") * 30
        budget = "--result-budget=300"
        match = self.mcpw("ref", self.write("ref", text), "--match=7920", budget).stdout
        self.assertIn("2: 7919,7920,", match)
        for shown in match, self.refusal(text, "select nope from t", budget):
            self.assertLessEqual(int(self.mcpw("count", stdin=shown).stdout), 300)

    def test_nested_values(self):
        for sql, rows in {
            "select * from t where id = 4": [["4", "1", '{"login":"u1"}', '["a","t4"]']],
            """select sum(open) from t where "user.login" = 'u0'""": [["5"]],
            "select user ->> 'login', tags ->> 1 from t where id = 5": [["u2", "t5"]],
            "select count(*) from t, json_each(tags) j where j.value = 'a'": [["30"]],
        }.items():
            self.assertEqual(self.rows({"data": {"issues": ISSUES}}, sql), rows, sql)

    def test_a_path_chooses_the_rows(self):
        data = {"issues": ISSUES, "page": {"sizes": [3, 4]}, "csv": SALES}
        self.assertIn("t is issues", self.ask(data, "select 1").stderr)
        self.assertEqual(self.rows(data, "select sum(value) from t", "--path=page"), [["7"]])
        self.assertEqual(self.rows(data, "select sum(units) from t", "--path=csv"), [["12"]])

    def test_odd_names(self):
        text = 'id,ID,,"a ""b""",order\n1,2,3,4,5\n6,7,8,9,10\n'
        rows = self.rows(text, 'select id, id_2, c3, "a ""b""", "order" from t limit 1')
        self.assertEqual(rows, [list("12345")])

    def test_too_many_columns_are_not_hidden(self):
        wide = [{f"k{n}": n for n in range(3000)}] * 30
        done = self.ask(wide, "select sum(k900) from t")
        self.assertEqual(done.stdout.split()[1], "27000")
        self.assertIn("too many columns", done.stderr)
        self.assertIn("name one in path", self.refusal(wide, "select k2999 from t"))
        self.assertEqual(self.rows(wide, "select max(value) from t", "--path=k2999"), [["2999"]])

    def test_a_row_is_one_line(self):
        rows = self.rows([{"a": "x\ty\n\\n\x1b"}, {"a": "z"}], "select a from t")
        self.assertEqual(rows, [[r"x\ty\n\\n\u{1b}"], ["z"]])

    def test_errors_say_what_there_is(self):
        said = self.refusal({"issues": ISSUES, "sizes": [3, 4]}, 'select "opne" from t')
        for part in ("no such column", 'id, open, user, "user.login", tags', "sizes (2)"):
            self.assertIn(part, said)
        self.assertIn("needs a JSON list or a table", self.refusal("Some words.", "select 1"))

    def test_a_budget_counts_what_is_left_out(self):
        items = [{"id": n} for n in range(5000)]
        self.assertEqual(len(self.rows(items, "select id from t")), 5000)
        *lines, note = self.ask(
            items, "select id from t", "--result-budget=200"
        ).stdout.splitlines()
        shown = len(lines) - 1
        self.assertEqual(lines[1:], [str(n) for n in range(shown)])
        self.assertIn(f"{shown} of 5000 rows; for the other {5000 - shown}", note)

    def test_it_only_reads(self):
        other = self.project / "other.db"
        for sql in (
            f"attach '{other}' as other",
            f"vacuum into '{other}'",
            "vacuum",
            "pragma temp_store = file",
            "select * from pragma_database_list",
            "delete from t",
            "create temp table u as select 1",
            "begin",
            "select 1; select 2",
        ):
            self.assertIn("only one SELECT", self.refusal(SALES, sql), sql)
        # Apple's SQLite and that of the wrap are built without this function.
        self.assertRegex(
            self.refusal(SALES, "select load_extension('x')"),
            "not available|no such function: load_extension",
        )
        self.assertFalse(other.exists())

    def test_time_and_memory_are_bounded(self):
        for sql, cause in {
            ENDLESS + "select count(*) from n": "5 seconds",
            ENDLESS + "select printf('%50000d', i) from n order by 1": "256 MiB",
            "with recursive s(x) as (select 'a' union all select x || x from s) "
            "select max(x) from s": "too big",
        }.items():
            self.assertIn(cause, self.refusal(SALES, sql))


if __name__ == "__main__":
    unittest.main()
