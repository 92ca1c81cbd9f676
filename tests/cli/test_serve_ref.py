"""What a model gets from read_ref."""

import json
import re
import unittest

from session import Proxying, reader

LOG = "".join(f"line {n} of the log\n" for n in range(1, 5001))


class ReadRef(Proxying):
    def setUp(self):
        super().setUp()
        self.client = self.serve({"a": self.puppet(reader("work"))})

    def ask(self, content, **query):
        text = content if isinstance(content, str) else json.dumps(content)
        ref = self.write("~/.cache/mcpw/refs/0123456789abcdef", text)
        return self.client.text("read_ref", ref=str(ref), **query)

    def test_a_few_lines_come_with_their_neighbours(self):
        self.assertEqual(
            self.ask(LOG, match="line (1|9) "),
            "1: line 1 of the log\n2- line 2 of the log\n3- line 3 of the log\n"
            "7- line 7 of the log\n8- line 8 of the log\n9: line 9 of the log\n"
            "10- line 10 of the log\n11- line 11 of the log\n"
            "[2 matches, as a regular expression]",
        )

    def test_a_row_comes_with_its_columns_and_no_other_row(self):
        table = "day,rain,sky\n" + "".join(f"{n},{n}.9,dry\n" for n in range(99))
        self.assertEqual(
            self.ask(table, match="55.9"),
            "columns: day,rain,sky\nin rain:\n57: 55,55.9,dry\n[1 match]",
        )
        self.assertIn("4851", self.ask(table, sql="select sum(day) from t"))

    def test_a_node_of_a_tree_comes_with_its_ancestors(self):
        def folder(name, *children):
            return {"name": name, "children": list(children)}

        tree = [folder("docs"), folder("lib", folder("io", {"name": "a.c"}, {"name": "b.c"}))]
        self.assertEqual(
            self.ask(tree, match="B.C"),
            'in lib > io:\n[1].children[0].children[1]: {"name":"b.c"}\n[1 match]',
        )

    def test_a_large_item_is_named_and_not_shown(self):
        items = [{"n": n, "title": f"Bug {n}", "body": "x " * 999, "by": f"u{n}"} for n in range(9)]
        self.assertEqual(
            self.ask({"items": items}, match="u7"),
            'items[7] n=7 title=Bug 7\n  by: "u7"\n[1 match]',
        )

    def test_the_next_query_reaches_each_match_once(self):
        seen, query = [], {"range": "1000-1999"}
        while query:
            page = self.ask(LOG, match=r"\d of", **query)
            self.assertLessEqual(self.tokens(page), 2000)
            seen += map(int, re.findall(r"(?m)^(\d+):", page))
            query = dict(re.findall(r'(range)="(.*?)"', page))
        self.assertEqual(seen, list(range(1000, 2000)))

    def test_only_a_part_that_is_whole_may_be_longer_than_a_view(self):
        self.assertTrue(self.ask(LOG, range="-800").endswith("\n[lines 4201-5000 of 5000]"))
        self.assertLessEqual(self.tokens(self.ask(LOG, range="2-")), 2000)

    def test_the_definition_is_short(self):
        definition = self.client.tools()["read_ref"]
        self.assertEqual(
            list(definition["inputSchema"]["properties"]), ["ref", "path", "range", "match", "sql"]
        )
        self.assertLessEqual(self.tokens(json.dumps(definition, separators=(",", ":"))), 110)


if __name__ == "__main__":
    unittest.main()
