"""mcpw ref"""

import base64
import json
import os
import shlex
import time
import unittest

from harness import Machine

LOG = "".join(f"line {n} of the log\n" for n in range(1, 501))
ITEMS = [
    {"id": n, "title": f"Café {n}", "user": {"login": f"u{n}"}, "body": "word " * 99}
    for n in range(40)
]


class Ref(Machine):
    def read(self, content, *args, status=0):
        text = content if isinstance(content, str) else json.dumps(content)
        done = self.mcpw("ref", self.write("a ref", text), *args, status=status)
        return done.stderr if status else done.stdout

    def test_paths(self):
        data = {"items": ITEMS, "a.b": {"it's": 0.10}, "json": '{"x": [1, 2], "y": 3}'}
        for path, shown in {
            "items[3].title": "Café 3",
            "$.items.3.user": '{"login":"u3"}',
            "items[-1].id": "39",
            "items[*].id": json.dumps(list(range(40))).replace(" ", ""),
            """["a.b"].it's""": "0.1",
            "a.b.it's": "0.1",
            "json.x[1]": "2",
        }.items():
            self.assertEqual(self.read(data, "--path", path), shown + "\n")

    def test_a_range_is_items_or_else_lines(self):
        self.assertEqual(
            self.read(ITEMS, "--path=user.login", "--range=2-3"),
            '"u2"\n"u3"\n',
        )
        self.assertEqual(self.read(LOG, "--range=2"), "line 2 of the log\n")
        self.assertEqual(self.read(LOG, "--range=b2-5"), "ne 1")

    def test_a_match_finds_the_items_in_a_wrapper(self):
        shown = self.read({"total": 40, "items": ITEMS}, "--match", "café 17")
        self.assertEqual(json.loads(shown), ITEMS[17])
        done = self.mcpw("ref", self.write("log", LOG), "--match", "LINE 77 ")
        self.assertEqual(done.stdout, "line 77 of the log\n")
        self.assertIn("1 of 500 lines match: 77", done.stderr)

    def test_a_match_gives_each_line_once_and_whole(self):
        long = "hit " + "x" * 900 + " hit\n"
        self.assertEqual(self.read(f"a\n{long}b\n{LOG}", "--match=hit"), long)
        self.assertEqual(self.read(LOG * 20, "--match=log"), LOG * 20)
        self.assertEqual(self.read(LOG, "--match=absent"), "")

    def test_a_match_ignores_the_case_of_every_letter(self):
        words = ["Zürich", "Straße", "ΟΔΌΣ", "Москва", "İzmir", "E\u0301vora"]
        queries = ["ZÜRICH", "STRASSE", "οδός", "МОСКВА", "izmir", "évora"]
        for word, query in zip(words, queries, strict=True):
            self.assertEqual(self.read("\n".join(words), "--match", query), word + "\n")
            self.assertEqual(self.read(words, "--match", query), f'"{word}"\n')
        self.assertEqual(self.read("\n".join(words), "--match", "zurich"), "")

    def test_a_match_sees_the_words_around_json(self):
        text = "Warning: stale\n" + json.dumps(ITEMS)
        self.assertEqual(self.read(text, "--match=stale"), "Warning: stale\n")

    def test_a_string_of_json_stays_that_string(self):
        data = [{"body": '{ "a": 1,\n "b": 2 }\n'}]
        self.assertEqual(self.read(data, "--path=[0].body"), data[0]["body"])
        self.assertEqual(json.loads(self.read(data, "--path=[0]")), data[0])
        self.assertEqual(json.loads(self.read(json.dumps(data, indent=1), "--range=0")), data[0])

    def test_brackets_with_a_star_or_nothing_gather(self):
        data = {"rows": [[1, 2, 3], [4, 5, 6]], "none": [], "by": {"a": [7], "b": [8]}}
        for path, shown in {
            "rows[*][2]": "[3,6]",
            "rows[][-1]": "[3,6]",
            "rows.*.0": "[1,4]",
            "rows[-2][1]": "2",
            "rows[1][*]": "[4,5,6]",
            "none[*]": "[]",
            "by[*][0]": '{"a":7,"b":8}',
        }.items():
            self.assertEqual(self.read(data, "--path", path), shown + "\n")
        self.assertEqual(self.read(data["rows"], "--path=[*][0]"), "[1,4]\n")
        self.assertIn("it has 2 items", self.read(data, "--path=rows[-3]", status=1))

    def test_a_pair_is_read_by_its_name(self):
        headers = [{"name": name, "value": n} for n, name in enumerate(["Via", "To", "Via"])]
        data = [{"headers": headers, "Tags": [{"Value": "web", "Key": "Name"}]}]
        for path, shown in {
            "Tags.Name": '["web"]',
            "[0].headers.To": "1",
            "[0].headers.Via": "[0,2]",
            "[0].headers.name": '["Via","To","Via"]',
        }.items():
            self.assertEqual(self.read(data, "--path", path), shown + "\n")

    def test_a_match_searches_every_list_and_value(self):
        data = {"note": "é 17?", "issues": ITEMS, "more": {"pulls": ["tea", "Café 17"]}}
        done = self.mcpw("ref", self.write("data", json.dumps(data)), "--match", "é 17")
        found = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual(found, [{"note": "é 17?"}, ITEMS[17], "Café 17"])
        self.assertIn("3 matches: note, issues[17], more.pulls[1]", done.stderr)
        self.assertEqual(json.loads(self.read(data, "--match=é 17", "--range=2-")), "Café 17")
        self.assertEqual(self.read(data, "--match=tea"), '"tea"\n')

    def test_a_range_may_count_from_the_end(self):
        self.assertEqual(self.read(LOG, "--range", "-2"), "".join(LOG.splitlines(True)[-2:]))
        self.assertEqual(self.read(LOG, "--range=-999"), LOG)
        self.assertEqual(self.read(LOG, "--range=b-4"), "log\n")
        self.assertEqual(self.read(LOG, "--range=-1", "--match=line 7"), "line 79 of the log\n")
        wrapper = json.dumps({"total": 40, "items": ITEMS}, indent=1)
        self.assertEqual(json.loads(self.read(wrapper, "--range=-1")), ITEMS[-1])

    def test_a_match_is_the_text_or_else_a_regular_expression(self):
        text = "a|b\nÉRROR 1\nfail\nok 5509\nf(x\n"
        for match, found in {
            "a|b": "a|b\n",
            "érror|fail": "ÉRROR 1\nfail\n",
            r"^\w+ \d$": "ÉRROR 1\n",
            "f(x": "f(x\n",
            "55.9": "",
            "y || z": "",
        }.items():
            self.assertEqual(self.read(text, "--match", match), found, match)
        done = self.mcpw("ref", self.write("a", text), "--match=g(x")
        self.assertIn("no regular expression either: missing closing", done.stderr)

    def test_a_regular_expression_passes_bad_bytes_and_long_lines(self):
        ref = self.write("a", "")
        ref.write_bytes(b"\xff\xfe\n" + b"x" * 4094 + b" words\n")
        self.assertIn("1 of 2 lines", self.mcpw("ref", ref, r"--match=\bwords$").stderr)
        self.assertIn("0 of 2 lines", self.mcpw("ref", ref, r"--match=\bw\b").stderr)

    def test_a_regular_expression_cannot_take_long(self):
        text = ("a" * 22 + "!\n") * 5000
        self.assertIn("needs over 2 seconds", self.read(text, "--match=^(a+)+$", status=1))

    def test_a_match_gives_only_rows_that_match(self):
        rows = [{"day": n, "rain": n + 0.9, "sky": "dry"} for n in range(99)]
        data = {"data": {"statements": [{"sql": "select", "rows": rows}]}}
        for match in ("55.9", '"day":55', '"day": 55', r"^55\.", "day.:55.*dry"):
            self.assertEqual(json.loads(self.read(data, "--match", match)), rows[55], match)
        self.assertEqual(self.read(data, "--match=.9", "--range=7-8").count("\n"), 2)

    def test_a_blob_is_read_decoded(self):
        data = {"name": "a.log", "content": base64.b64encode(LOG.encode()).decode()}
        self.assertEqual(self.read(data, "--match=line 77 "), "line 77 of the log\n")
        self.assertEqual(self.read(data, "--path=content", "--range=9"), "line 9 of the log\n")
        self.assertEqual(self.read(data, "--path=content"), data["content"] + "\n")

    def test_sql(self):
        shown = self.read({"items": ITEMS}, "--sql", "select sum(id) as n from t")
        self.assertEqual(shown, "n\n780\n")
        self.assertIn("use where", self.read(ITEMS, "--sql=select 1", "--match=a", status=1))

    def test_syntax_that_a_path_lacks_is_called_that(self):
        for path, name in {
            ".items[] | .id": "a pipe",
            "items[?(@.id==3)]": "a filter",
            ".items[] | select(.id == 3)": "a filter",
            "items[2:5]": "a slice",
            "items[0,1]": "a choice of several parts",
            "items.length": "a function",
            "$..id": "recursive descent (..)",
        }.items():
            said = self.read({"items": ITEMS}, "--path", path, status=1)
            self.assertIn(f"{name} is not supported", said)
        self.assertEqual(self.read({"a..b|": [1]}, '--path=.["a..b|"][]'), "[1]\n")

    def test_brackets_and_escapes_in_strings_do_not_end_a_value(self):
        lines = "\n".join(json.dumps({"a": text}) for text in ('"}', "\\", '\\"]', "z"))
        self.assertEqual(self.read(lines, "--path=[3].a"), "z\n")

    def test_the_printed_options_read_on_within_the_budget(self):
        seen, args = "", ["--path", "it's", "--range", "10-400", "--result-budget=200"]
        while args:
            page = self.read({"it's": LOG}, *args)
            self.assertLessEqual(int(self.mcpw("count", stdin=page).stdout), 200)
            text, _, note = page.partition("[lines")
            seen += text
            args = shlex.split(note.partition("next: ")[2].removesuffix("]\n"))
        self.assertEqual(seen, "".join(LOG.splitlines(keepends=True)[9:400]))

    def test_the_printed_options_have_quotes_only_where_a_shell_needs_them(self):
        page = self.read({"log": LOG}, "--path=log", "--result-budget=200")
        self.assertRegex(page, r"next: --path=log --range=\d+- --result-budget=200\]")

    def test_a_star_is_any_key_unless_it_is_one(self):
        self.assertEqual(self.read({"a": {"n": 1}, "b": {"n": 2}}, "--path=*.n"), '{"a":1,"b":2}\n')
        stars = '{"*":' * 99 + "1" + "}" * 99
        self.assertIn("it is a number", self.read(stars, "--path", "*." * 99 + "x", status=1))

    def test_without_a_budget_it_prints_the_stored_bytes(self):
        for text in (LOG * 20, json.dumps(ITEMS * 9, indent=1)):
            for flags in ([], ["--result-budget=0"], ["--result-budget=999999"]):
                done = self.mcpw("ref", self.write("whole", text), *flags)
                self.assertEqual((done.stdout, done.stderr), (text, ""))

    def test_stderr_says_when_a_budget_cuts(self):
        self.assertIn(
            "partial", self.mcpw("ref", self.write("a", LOG), "--result-budget=99").stderr
        )

    def aged(self, name, days):
        path = self.write(f"~/.cache/mcpw/{name}", "text")
        os.utime(path, (time.time() - days * 86400,) * 2)
        return path

    def test_any_command_removes_what_has_expired(self):
        days = {"refs": 7, "files": 7, "lists": 30, "responses": 30}
        old = [self.aged(f"{folder}/old", kept + 0.1) for folder, kept in days.items()]
        young = [self.aged(f"{folder}/young", kept - 0.1) for folder, kept in days.items()]
        young.append(self.aged("downloads/old", 999))
        self.mcpw("count", stdin="a")
        self.assertEqual([path for path in old + young if path.exists()], young)

    def test_reading_renews_a_ref_and_no_other_file(self):
        ref, other = self.aged("refs/0123456789abcdef", 6), self.aged("downloads/a", 6)
        for path in (ref, other):
            self.mcpw("ref", path)
        self.assertGreater(ref.stat().st_mtime - other.stat().st_mtime, 5 * 86400)

    def test_json(self):
        page = json.loads(self.read(LOG, "--json", "--result-budget=100", "--tokenizer=chars4"))
        lines = page["text"].count("\n")
        self.assertHas(page, note=f"lines 1-{lines} of 500", next={"range": f"{lines + 1}-"})

    def test_a_mark_and_carriage_returns_change_nothing(self):
        text = "\ufeff" + json.dumps(ITEMS, indent=1).replace("\n", "\r\n")
        self.assertEqual(self.read(text, "--path=[3].title"), "Café 3\n")

    def test_errors_say_what_would_work(self):
        for content, option, advice in (
            (ITEMS, "--path=user.logn", 'did you mean "login"?'),
            (ITEMS, "--path=[40]", "it has 40 items"),
            (ITEMS, "--path=[0].id.x", "it is a number"),
            (ITEMS, "--range=40-", "has 40 items, counted from 0"),
            (LOG, "--range=x", "write 10-20"),
            (LOG, "--path=a", "use range or match"),
        ):
            self.assertIn(advice, self.read(content, option, status=1))
        self.assertIn("call the tool again", self.mcpw("ref", "gone", status=1).stderr)


if __name__ == "__main__":
    unittest.main()
