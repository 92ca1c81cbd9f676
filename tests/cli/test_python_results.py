"""Trimming results and reading refs, from Python."""

import json
import os
import random
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import mcpw
from harness import HERE, Machine, from_environment

sys.path.append(str(HERE.parent / "text/result"))
import shapes

IMAGE = {"type": "image", "data": "QUJD" * 5000, "mimeType": "image/png"}
LOG = "".join(f"line {n} of the log\n" for n in range(1, 3001))


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def block(text):
    return {"type": "text", "text": text if isinstance(text, str) else compact(text)}


def text_of(result):
    parts = [part.get("resource", part) for part in result["content"]]
    return "\n".join(part["text"] for part in parts if "text" in part)


def size_of(result):
    return max(mcpw.count(text_of(result)), mcpw.count(compact(result.get("structuredContent"))))


def ref_of(result, label="ref"):
    return Path(text_of(result).rpartition(f"\n{label}: ")[2].split("\n")[0])


def closed(**properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


class Results(Machine):
    def trim(self, result, budget=1000, **options):
        if not isinstance(result, dict) or "content" not in result:
            result = {"content": [block(result)]}
        trimmed = mcpw.trim(result, budget=budget, reader="read_ref", env=self.env, **options)
        if budget and trimmed != result:
            self.assertLessEqual(mcpw.count(text_of(trimmed)), budget)
            structured = trimmed.get("structuredContent")
            if structured is not None and structured != result["structuredContent"]:
                self.assertIn("[Partial result", compact(structured))
            self.assertTrue(text_of(trimmed).startswith("[Partial result"))
            self.assertEqual(text_of(trimmed).split("\n")[-1], f"ref: {ref_of(trimmed)}")
        return trimmed

    def pages(self, ref, budget, **query):
        while query is not None:
            page = mcpw.read_ref(ref, budget=budget, **query)
            self.assertLessEqual(mcpw.count(page.text), budget)
            yield page.text
            query = page.next

    def kept(self, payload, *paths):
        return json.loads(text_of(self.trim(payload, keep=paths)).split("\n")[1])


class Fitting(Results):
    def test_every_item_of_every_shape_can_be_identified(self):
        for name, text, facts in shapes.each():
            for budget in (1000, 8000):
                with self.subTest(name, budget=budget):
                    shown = text_of(self.trim(text, budget))
                    self.assertEqual([fact for fact in facts if fact not in shown], [])

    def test_recorded_results(self):
        lines = (Path(from_environment("MCPW_TEST_DATA")) / "results.jsonl").read_text()
        for case in map(json.loads, lines.splitlines()):
            shown = text_of(self.trim(case["text"]))
            self.assertEqual([fact for fact in case["facts"] if fact not in shown], [])
            if case["case"] == "issues":
                kept = self.trim(case["text"], 8000, keep=["number", "title", "user.login"])
                self.assertGreaterEqual(mcpw.count(case["text"]) / size_of(kept), 35)

    def test_a_table_hoists_constants_and_shows_narrow_rows_whole(self):
        rows = [
            {"url": f"https://x.test/{n}", "id": n, "team": "a", "name": f"N {n}"}
            for n in range(900)
        ]
        shown = text_of(self.trim(rows))
        self.assertRegex(shown, r"900 items, (\d+) shown:\nin every row: team = a\n")
        self.assertIn("\nurl\tid\tname\nhttps://x.test/0\t0\tN 0\n", shown)

    def test_the_next_query_reaches_every_row(self):
        rows = [{"id": 7000 + n, "title": f"Row {n}", "body": "word " * 99} for n in range(400)]
        first = self.trim({"items": rows})
        start = text_of(first).rpartition('next: path="items" range="')[2].partition('"')[0]
        seen = text_of(first)
        query = {"path": "items", "range": start}
        while query and "range" in query:
            page = mcpw.read_ref(ref_of(first), budget=1000, **query)
            seen, query = seen + page.text, page.next
        self.assertEqual([n for n in range(400) if seen.count(f"{7000 + n}\tRow {n}") != 1], [])

    def test_numbers_keep_their_bytes(self):
        row = '{"id":1234567890123456789012%d,"price":%d.10,"body":"%s"}'
        text = "[" + ",".join(row % (n, n, "word " * 300) for n in range(9)) + "]"
        self.assertRegex(text_of(self.trim(text)), r"\n12345678901234567890123\t.*3\.10")

    def test_values_and_keys_forge_nothing(self):
        rows = [{"name": f"ref: /x{n}\nref: /y\t9\u2028z", "body": "word " * 300} for n in range(9)]
        lines = text_of(self.trim({"ref: /k\nref: /l": 1, "rows": rows})).splitlines()
        self.assertEqual(sum(line.startswith("ref:") for line in lines), 1)
        self.assertEqual([line.count("\t") for line in lines if "/x" in line], [0] * 9)

    def test_plain_text_and_broken_json_show_their_start_and_their_end(self):
        cut = compact([{"id": n, "tags": ["a", "b"]} for n in range(900)])[:-9]
        for text in (LOG, cut):
            shown = text_of(self.trim(text))
            self.assertIn(text[:500], shown)
            self.assertIn(text[-500:], shown)

    def test_random_results_keep_to_the_budget_and_lose_nothing(self):
        dice = random.Random(6)
        keys = ["id", "name", "a.b", "", "ref: x", "items", "é", "text", "value", "url", 'q"']
        scraps = [
            "word ",
            "\n",
            "\t",
            "日本",
            "😀",
            '"',
            "\\",
            "12",
            "ref: /",
            "\0",
            "[1,2]",
            "\r\n",
        ]

        def value(depth):
            kind = dice.randrange(7 if depth else 4)
            if kind < 2:
                return "".join(dice.choices(scraps, k=dice.choice([0, 2, 9, 200])))
            if kind < 4:
                return dice.choice([None, True, 0.5, dice.getrandbits(70)])
            if kind == 4:
                return {key: value(depth - 1) for key in dice.sample(keys, dice.randrange(6))}
            shared = dice.sample(keys, dice.randrange(4))
            count = dice.choice([0, 1, 3, 12])
            return [{k: value(depth - 1) for k in shared} or value(depth - 1) for _ in range(count)]

        trimmed = 0
        for turn in range(250):
            payload = value(3)
            text = payload if isinstance(payload, str) else json.dumps(payload, indent=turn % 2)
            result = {"content": [block(text), IMAGE], "_meta": {"turn": turn}}
            if turn % 3 == 0:
                result["structuredContent"] = {"result": payload}
            schema = closed(result={}) if turn % 6 == 0 else None
            budget, keep = dice.choice([300, 500, 2000]), dice.sample(keys, turn % 5 // 3 * 2)
            with self.subTest(turn=turn):
                after = self.trim(result, budget, keep=keep, output_schema=schema)
                if not schema:
                    self.assertLessEqual(size_of(after), budget)
                self.assertIn(IMAGE, after["content"])
                self.assertEqual(after["_meta"], result["_meta"])
                if block(text) not in after["content"]:
                    trimmed += 1
                    self.assertEqual(ref_of(after).read_bytes(), text.encode())
                    if len(text) < 30000:
                        self.assertEqual("".join(self.pages(ref_of(after), 400)), text)
        self.assertGreater(trimmed, 50)


class Parts(Results):
    def test_small_errors_and_images_pass_whole(self):
        for result in (
            {"content": [block({"id": 1, "cause": "x"})], "isError": True},
            {"content": [block("a"), IMAGE]},
        ):
            self.assertEqual(self.trim(result, keep="id"), result)

    def test_a_huge_error_keeps_its_start_and_its_end(self):
        flat = LOG.replace("\n", "é")
        for text, inner in ((LOG, LOG), (flat, flat), (compact({"trace": LOG}), LOG)):
            after = self.trim({"content": [block(text)], "isError": True})
            self.assertIs(after["isError"], True)
            self.assertIn(inner[:500], text_of(after))
            self.assertIn(inner[-500:], text_of(after))
            self.assertEqual(ref_of(after).read_text(), text)

    def test_all_but_the_large_text_stays(self):
        link = {"type": "resource_link", "uri": "file:///a", "name": "a"}
        large = {**block(LOG), "annotations": {"priority": 1}}
        blocks = [block("A caption"), IMAGE, large, link, block("cursor: abc")]
        after = self.trim({"content": blocks, "_meta": {"a": 1}, "novel": [2]})
        self.assertEqual(after["content"][1:3] + after["content"][4:6], blocks[:2] + blocks[3:])
        self.assertHas(after["content"][3], annotations={"priority": 1})
        self.assertHas(after, _meta={"a": 1}, novel=[2])
        self.assertEqual(ref_of(after).read_text(), LOG)

    def test_a_block_for_each_item_makes_one_table(self):
        blocks = [block({"id": n, "name": f"Item {n}", "body": "word " * 30}) for n in range(60)]
        after = self.trim({"content": blocks})
        self.assertIn("\n59\tItem 59", text_of(after))
        self.assertEqual(json.loads(ref_of(after, "blocks").read_text()), blocks)
        self.assertEqual(mcpw.read_ref(ref_of(after), path="[59].name").text, "Item 59")

    def test_an_embedded_resource_is_text(self):
        resource = {"type": "resource", "resource": {"uri": "file:///log", "text": LOG}}
        after = self.trim({"content": [resource]})
        self.assertEqual(after["content"][1]["resource"]["uri"], "file:///log")
        self.assertEqual(ref_of(after).read_text(), LOG)

    def test_structured_content_without_a_schema_goes_to_the_store(self):
        data = {"rows": [{"id": n, "name": f"Row {n}"} for n in range(900)]}
        after = self.trim({"content": [block("900 rows")], "structuredContent": data})
        self.assertNotIn("structuredContent", after)
        self.assertIn("900 rows\n", text_of(after))
        self.assertIn("\n5\tRow 5\n", text_of(after))
        self.assertEqual(json.loads(ref_of(after).read_text()), data)
        after = self.trim({"content": [block(LOG)], "structuredContent": data})
        self.assertEqual(json.loads(ref_of(after, "structuredContent").read_text()), data)

    def test_a_result_that_cannot_be_stored_passes_whole(self):
        result = {"content": [block(LOG)]}
        for env in ({}, {"HOME": str(self.write("a file", ""))}):
            with self.assertWarnsRegex(RuntimeWarning, "could not be stored"):
                self.assertEqual(mcpw.trim(result, budget=500, env=env), result)

    def test_a_tokenizer_of_ones_own(self):
        after = mcpw.trim({"content": [block(LOG)]}, budget=700, tokenizer=len, env=self.env)
        self.assertTrue(600 < len(text_of(after)) <= 700)


class Keep(Results):
    ITEMS = [
        {"id": n, "user": {"login": "a", "x": 1}, "tags": [{"name": "t", "x": 1}]} for n in (1, 2)
    ]

    def test_paths_pass_through_arrays(self):
        self.assertEqual(
            self.kept(self.ITEMS, "user.login", "tags.name"),
            [{"user": {"login": "a"}, "tags": [{"name": "t"}]}] * 2,
        )

    def test_a_wrapper_keeps_its_own_small_values(self):
        wrapped = {"id": "r", "data": {"items": self.ITEMS, "next": "c"}, "log": "word " * 200}
        items = [{"id": n, "user": {"login": "a"}} for n in (1, 2)]
        self.assertEqual(
            self.kept(wrapped, "id", "user.login"),
            {"id": "r", "data": {"items": items, "next": "c"}},
        )
        self.assertEqual(
            self.kept(wrapped, "data.items[].id"), {"data": {"items": [{"id": 1}, {"id": 2}]}}
        )

    def test_a_kept_link_stays_in_a_table(self):
        rows = [{"id": n, "name": f"N{n}", "avatar_of_author": f"http://a/{n}"} for n in range(60)]
        shown = text_of(self.trim(rows, keep=["id", "name", "avatar_of_author"]))
        self.assertIn("\n59\tN59\thttp://a/59\n", shown)

    def test_it_says_what_does_not_match(self):
        shown = text_of(self.trim(self.ITEMS, keep=["nope"]))
        self.assertIn("No keep path matches", shown)
        self.assertIn(compact(self.ITEMS), shown)
        self.assertIn("the keep path titel", text_of(self.trim(self.ITEMS, keep=["id", "titel"])))

    def test_it_applies_without_a_budget_and_to_structured_content(self):
        data = {"id": 1, "needed": 2, "noise": 3}
        result = {"content": [block(data)], "structuredContent": data}
        after = self.trim(result, 0, keep="id", output_schema={"required": ["needed"]})
        self.assertIn(str(ref_of(after)), after["structuredContent"].pop("_partial"))
        self.assertEqual(after["structuredContent"], {"id": 1, "needed": 2})
        self.assertIn('\n{"id":1}\n', text_of(after))


class Schemas(Results):
    VALIDATE = """
        const load = name => require(require.resolve(name, {paths: [process.argv[1]]}));
        const ajv = new (load('ajv'))({strict: false});
        load('ajv-formats')(ajv);
        const cases = JSON.parse(require('fs').readFileSync(0, 'utf8'));
        console.log(JSON.stringify(cases.map(([s, v]) => ajv.validate(s, v) || ajv.errorsText())));
    """

    def cases(self):
        string, long = {"type": "string"}, "word " * 400
        row = {"id": "A" * 99, "at": "https://x.test/" + "a" * 99, "state": "s" * 99, "body": long}
        rules = {
            "id": {**string, "pattern": "^A{99}$"},
            "at": {**string, "format": "uri"},
            "state": {"enum": ["s" * 99]},
            "body": {**string, "minLength": 90, "maxLength": 2000},
        }
        tagged = [closed(kind={"const": kind}, body=string) for kind in "ab"]
        lists = [
            ({"items": closed(**rules), "minItems": 2}, row),
            ({"items": {"$ref": "#/definitions/row"}}, row),
            ({"items": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/row"}]}}, row),
            (
                {"items": {"allOf": [{"required": ["extra"]}, {"properties": rules}]}},
                {**row, "extra": 1},
            ),
            ({"items": {"oneOf": tagged}, "minItems": 1}, {"kind": "b", "body": long}),
            (
                {"items": {"oneOf": [{"maxLength": 999}, {"minLength": 1000}, {"maxLength": 0}]}},
                long,
            ),
            ({"items": {"minProperties": 4, "additionalProperties": {"minLength": 95}}}, row),
            ({"items": {"dependencies": {"id": ["at"]}}}, row),
        ]
        for rule, item in lists:
            schema = {
                **closed(rows={"type": "array", **rule}),
                "definitions": {"row": closed(**rules)},
            }
            yield schema, {"rows": [item] * 50}
            yield {**schema, "additionalProperties": True}, {"rows": [item] * 50}
        unique = {"uniqueItems": True, "minItems": 2}
        yield {"properties": {"rows": unique}}, {"rows": ["same " * 30 + str(n) for n in range(99)]}
        yield {"additionalProperties": closed(n={})}, {f"k{n}": {"n": n} for n in range(900)}
        yield closed(content=string), {"content": LOG}

    def test_structured_content_still_passes_ajv(self):
        modules = from_environment("MCPW_TEST_NPM")
        checks = []
        for schema, data in self.cases():
            result = {"content": [block(data)], "structuredContent": data}
            checks.append((schema, data))
            for budget, keep in ((800, None), (8000, None), (1000, "body")):
                after = self.trim(result, budget, keep=keep, output_schema=schema)
                checks.append((schema, after["structuredContent"]))
        command = [shutil.which("node"), "-e", self.VALIDATE, str(modules)]
        done = subprocess.run(command, input=json.dumps(checks), stdout=-1, text=True, check=True)
        self.assertEqual(json.loads(done.stdout), [True] * len(checks))

    def test_a_file_that_is_in_both_parts_is_paged_in_both(self):
        result = {"content": [block(LOG)], "structuredContent": {"content": LOG}}
        after = self.trim(result, output_schema=closed(content={"type": "string"}))
        self.assertEqual(after["structuredContent"], {"content": text_of(after)})
        self.assertIn(LOG[:100], text_of(after))
        self.assertIn(LOG[-100:], text_of(after))

    def test_an_open_schema_lets_it_say_that_it_is_partial(self):
        data = {"rows": list(range(5000))}
        after = self.trim(
            {"content": [], "structuredContent": data}, output_schema={"type": "object"}
        )
        self.assertIn(str(ref_of(after)), after["structuredContent"]["_partial"])

    def test_what_cannot_be_marked_is_not_cut(self):
        data = {"rows": [{"id": n} for n in range(3000)], "hasMore": False}
        schema = closed(rows={}, hasMore={})
        for keep in (None, "hasMore"):
            result = {"content": [block(data)], "structuredContent": data}
            after = self.trim(result, output_schema=schema, keep=keep)
            self.assertEqual(after["structuredContent"], data)
        result = {"content": [block("3000 rows")], "structuredContent": data}
        self.assertEqual(self.trim(result, output_schema=schema), result)

    def test_under_a_closed_schema_a_string_says_that_it_is_cut(self):
        data = {"path": "a.log", "body": LOG, "truncated": False}
        result = {"content": [block("Read a.log")], "structuredContent": data}
        after = self.trim(result, output_schema=closed(path={}, body={}, truncated={}))
        cut = after["structuredContent"]
        self.assertEqual({**cut, "body": LOG}, data)
        self.assertRegex(cut["body"], r"(?s)^line 1 of.*…\n\[Partial result.*\nref: /")
        self.assertLessEqual(size_of(after), 1000)

    def test_each_part_has_the_budget_to_itself(self):
        text = LOG[:2200]
        self.assertTrue(600 < mcpw.count(text) < 900)
        result = {"content": [block(text)], "structuredContent": {"content": text}}
        self.assertEqual(self.trim(result), result)
        result["content"] = [block(LOG)]
        self.assertEqual(self.trim(result)["structuredContent"], {"content": text})

    def test_the_schema_wins_over_the_budget(self):
        data = {"rows": list(range(5000))}
        result = {"content": [block(data)], "structuredContent": data}
        schema = closed(rows={"minItems": 5000})
        after = mcpw.trim(result, budget=500, output_schema=schema, env=self.env)
        self.assertEqual(after["structuredContent"], data)


class Refs(Results):
    def test_every_byte_of_one_huge_string_is_reached(self):
        body = "é日😀x" * 3000
        ref = self.write("ref", compact({"items": [{"body": body}]}))
        self.assertEqual("".join(self.pages(ref, 300, path="items[0].body")), body)

    def test_every_match_in_one_huge_line_is_reached(self):
        ref = self.write("ref", "".join(f"{'filler ' * 50}needle{n}." for n in range(60)))
        seen = "".join(self.pages(ref, 300, match="NEEDLE"))
        self.assertEqual([n for n in range(60) if f"needle{n}." not in seen], [])

    def test_without_a_budget_all_is_read(self):
        self.assertEqual(mcpw.read_ref(self.write("ref", LOG * 3)), mcpw.Excerpt(text=LOG * 3))

    def test_expired_refs_can_be_removed(self):
        old, young = (ref_of(self.trim(text)) for text in (LOG, LOG.upper()))
        os.utime(old, (0, 0))
        mcpw.prune_caches(env=self.env)
        self.assertEqual((old.exists(), young.exists()), (False, True))

    def test_errors_are_exceptions(self):
        with self.assertRaisesRegex(mcpw.Error, "is not a range"):
            mcpw.read_ref(self.write("ref", LOG), range="9-2")
        with self.assertRaisesRegex(mcpw.Error, "a budget is"):
            mcpw.trim({}, budget=-1)


if __name__ == "__main__":
    unittest.main()
