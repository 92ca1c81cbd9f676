"""What a trimmed table says is true of the whole result."""

import datetime
import decimal
import hashlib
import json
import re
import unittest

import mcpw
from test_python_results import Results, ref_of, text_of

FILLER = "https://example.com/" + "a1" * 900


class Tables(Results):
    def test_a_constant_holds_for_the_items_that_were_not_shown(self):
        for odd in ({"team": "b"}, {"team": None}, {}):
            rows = [{"id": n, "name": f"N {n}", "kind": "x", "team": "a"} for n in range(2000)]
            rows[1900] = {"id": 1900, "name": "N", "kind": "x", **odd}
            self.assertIn("\nin every row: kind = x\n", text_of(self.trim(rows)))

    def test_a_rare_state_is_counted(self):
        rows = [{"id": n, "name": f"N {n}", "status": "passed"} for n in range(1000)]
        rows[900] |= {"status": "failed", "error": "no disk"}
        shown = text_of(self.trim(rows))
        self.assertIn("\nin all 1000, status: passed (999), failed (1)\n", shown)
        self.assertIn("\nin all 1000, error: no disk (1), empty (999)\n", shown)

    def test_joined_values_line_up(self):
        for jobs, cell in (
            ([{"v": None}, {"v": "b"}, {}], "-, b, -"),
            ([{"v": "a, b"}, {"v": "c"}], '"a, b", c'),
            ([{"v": ["a", "b"]}, {"v": []}, {"v": [None, "c"]}], "a, b; -; -, c"),
            ([{"v": "a"}], "a"),
        ):
            rows = [{"id": n, "jobs": jobs, "a": FILLER, "b": FILLER} for n in range(9)]
            self.assertRegex(text_of(self.trim(rows)), f"jobs.v = {cell}[\t\n]")

    def test_keep_spares_errors_and_names_what_else_a_wrapper_loses(self):
        errors = [{"message": "no access " * 50}]
        payload = {"data": [{"id": 1, "x": 2}], "errors": errors, "included": ["word " * 99]}
        self.assertEqual(self.kept(payload, "id"), {"data": [{"id": 1}], "errors": errors})
        self.assertIn("Also left out: included. ", text_of(self.trim(payload, keep=["id"])))

    def test_a_total_is_not_in_the_range_of_its_column(self):
        text = "item,n\n" + "".join(f"part {n},{n}\n" for n in range(3000)) + "Total,4498500\n"
        shown = text_of(mcpw.trim({"content": [{"type": "text", "text": text}]}, budget=500))
        self.assertIn("\nin all 3000, n: 0 to 2999\n", shown)
        self.assertIn('(the row "Total,4498500" is the total of the others', shown)

    def test_later_pages_of_arrays_have_the_names_of_their_columns(self):
        rows = [[n, f"town {n}"] for n in range(3000)]
        ref = self.write("ref", json.dumps({"columns": ["code", "town"], "rows": rows}))
        for part in ({}, {"range": "100-"}):
            page = mcpw.read_ref(ref, path="rows", budget=500, **part)
            self.assertIn("code\ttown\n", page.text)

    def test_csv_is_summed_up_over_all_rows_and_shown_in_whole_rows(self):
        rows = [f'{n:05},2020-01-{n % 28 + 1:02},{n % 90}.5,"a,\nb{n % 3}"' for n in range(3000)]
        rows[2900] = "02900,1999-12-31,-700.25,rare"
        result = self.trim("Report\r\n\r\nid,day,sum,note\r\n" + "\r\n".join(rows))
        shown = text_of(result)
        for fact in (
            "\nReport\n3000 rows, ",
            "day: 1999-12-31 to 2020-01-28\n",
            "sum: -700.25 to 89.5\n",
            "(999), rare (1)\n",
            "\nid\tday\tsum\tnote\n00000\t2020-01-01\t0.5\ta,\\nb0\n00001\t",
        ):
            self.assertIn(fact, shown)
        count, start = re.search(r'(\d+) shown.*range="(\d+)-"', shown, re.DOTALL).groups()
        line = mcpw.read_ref(ref_of(result), range=start).text
        self.assertTrue(line.startswith(f"{int(count):05},"), line)

    def test_a_document_that_starts_with_a_table_is_no_table(self):
        text = "| a | b |\n| - | --- |\n| 1 | 2 |\n\n" + "Some words follow here.\n" * 900
        self.assertNotIn("sql", text_of(self.trim(text)))

    def test_sorted_rows_keep_their_dates(self):
        rows = [{"date": f"{1000 + n}-01-01", "most": 900 - n} for n in range(400)]
        self.assertIn("\ndate\tmost\n1000-01-01\t900\n", text_of(self.trim(rows)))

    def test_no_id_is_cut(self):
        ids = [hashlib.sha256(bytes(n)).hexdigest() for n in range(60)]
        for rows in (
            [{"id": one, "title": f"Row {one[0]}", "body": "word " * 200} for one in ids],
            [{"title": f"Revert the commit {one} " * 9} for one in ids],
        ):
            found = re.findall(r"\b[0-9a-f]+(?=…)|\b[0-9a-f]{17,}", text_of(self.trim(rows)))
            self.assertEqual([one for one in found if one not in ids], [])

    def test_every_column_that_is_left_out_is_named(self):
        links = {f"link{n}": FILLER + str(n) for n in range(12)}
        rows = [{"id": n, **links, "by": links, "none": None} for n in range(9)]
        names = ", ".join([*links, "by"])
        self.assertIn(f"left out: {names}; always empty: none)", text_of(self.trim(rows)))

    def test_of_two_numbers_the_shorter_is_the_id(self):
        rows = [
            {"id": 880000000 + n, "iid": n, "title": f"Row {n}", "body": f"word {n} " * 99}
            for n in range(90)
        ]
        self.assertIn("\niid\ttitle", text_of(self.trim(rows)))

    def test_rows_that_are_arrays_take_the_names_beside_them(self):
        payload = {"columns": [{"name": "n"}, {"name": "odd"}]}
        payload["rows"] = [[n, n % 2 == 1] for n in range(2000)]
        self.assertIn("\nn\todd\n0\tfalse\n", text_of(self.trim(payload)))

    def test_rows_as_python_prints_them(self):
        row = {"say": 'it\'s "x"\xa0', "day": datetime.date(2020, 1, 2), "ok": True, "no": None}
        rows = [{"n": n, "sum": decimal.Decimal(n) / 2, **row} for n in range(2000)]
        result = self.trim(repr(rows))
        self.assertIn("sum: 0 to 999.5\n", text_of(result))
        self.assertIn("day = 2020-01-02\tok = true", text_of(result))
        self.assertEqual(mcpw.read_ref(ref_of(result), path="[7].say").text, row["say"])
        self.assertIn("888.5", mcpw.read_ref(ref_of(result), match="1777", budget=500).text)

    def test_each_list_of_a_wrapper_gets_rows(self):
        payload = {key: [{"name": f"{key} {n}", "n": n} for n in range(3000)] for key in "abc"}
        shown = text_of(self.trim(payload))
        self.assertEqual([key for key in payload if f"\n{key} 20\t20\n" not in shown], [])


class Trees(Results):
    def test_the_top_levels_are_all_there_and_their_paths_work(self):
        def folder(name, depth):
            children = [folder(f"{name}{n}", depth - 1) for n in range(6 if depth else 0)]
            return {"name": name, "kind": "folder", "children": children}

        result = self.trim(folder("d", 5))
        shown = text_of(result)
        names = [f"d{a}{b}" for a in range(6) for b in ("", *range(6))]
        self.assertEqual([name for name in names if f"name={name}\t" not in shown], [])
        self.assertIn("\nchildren[5].children (d5) has 6:\n [0] name=d50\t", shown)
        name = mcpw.read_ref(ref_of(result), path="children[5].children[0].name").text
        self.assertEqual(name, "d50")

    def test_a_deep_map_names_every_key_at_its_top(self):
        def level(depth):
            return {f"k{depth}_{n}": level(depth - 1) for n in range(4)} if depth else "value"

        shown = text_of(self.trim({f"top{n}": {f"own{n}": level(4)} for n in range(20)}))
        self.assertEqual([n for n in range(20) if f"top{n} own{n}=" not in shown], [])

    def test_a_map_whose_members_differ_is_no_table(self):
        types = {f"T{n}": {"type": "x", "members": {f"m{n}": "word " * 30}} for n in range(200)}
        self.assertIn("\n T0 type=x\tmembers={…1}\n", text_of(self.trim({"types": types})))


if __name__ == "__main__":
    unittest.main()
