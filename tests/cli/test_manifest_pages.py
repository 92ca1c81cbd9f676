"""Paging by page number, and what a caller who turns the pages is told."""

import json
import unittest
from pathlib import Path

from rest_api import Calling, param, reply

PAGE = {"page": param("query", "integer")}
OPENING = "[This is one page of a list"


class Numbers(Calling):
    def test_pages_end_at_an_empty_one_or_the_last_link(self):
        self.declare(params=PAGE, pagination={"style": "page", "param": "page"})
        self.api.play([1, 2], [3], [])
        self.assertEqual(self.call(), "[1, 2,3]")
        self.assertEqual(self.api.paths, ["/things", "/things?page=2", "/things?page=3"])
        self.api.play(reply([5], Link='</things?page=4>; rel="prev"'))
        self.assertEqual((self.call("--page=5"), self.api.paths), ("[5]", ["/things?page=5"]))

    def test_a_total_ends_pages_that_count_from_zero(self):
        how = {"style": "page", "param": "page", "items": "a", "total": "n"}
        self.declare(params={"page": param("query", "integer", default=0)}, pagination=how)
        self.api.play({"a": [1, 2], "n": 3}, {"a": [3], "n": 3})
        self.assertEqual(self.call(), '{"a":[1, 2,3],"n":3}')
        self.assertEqual(self.api.paths, ["/things?page=0", "/things?page=1"])
        self.api.play({"a": [3], "n": 3}, {"a": [], "n": 3})
        self.assertEqual(self.call("--page=1"), '{"a":[3],"n":3}')
        self.api.play({"a": [1], "n": 3}, {"a": [], "n": 3})
        self.assertIn("an empty page, though it counts 3 items", self.call())

    def test_an_early_stop_says_where_to_go_on(self):
        self.declare(params=PAGE, pagination={"style": "page", "param": "page", "maxPages": 2})
        self.api.play([1], [2])
        self.assertIn('call again with "page": 3.]', self.call())
        self.api.play([1])
        self.assertIn("the API sent the same page again", self.call())


class OnePage(Calling):
    def test_headers_become_a_note(self):
        self.env["API_TOKEN"] = "k9f8a7d6s5a4f3g2h1"
        params = {**PAGE, "q": param("query"), "after": param("query", **{"as": "page[after]"})}
        self.declare({"query": {"key": "${API_TOKEN}"}}, params=params)
        session = self.serve()
        again = ". For the next, call again with "

        def link(target):
            return {"Link": f'</first>; rel="first", <{target}>; rel="next"'}

        for headers, expected in [
            ({**link("?q=a+b&page=2"), "X_Total_Count": 57}, f' of 57 items{again}"page": 2'),
            (link("/x?page[after]=c%3D%22"), f'{again}"after": "c=\\""'),
            ({"X_Next_Page": 3}, f'{again}"page": 3'),
            (link("/p/2?key=k9f8a7d6s5a4f3g2h1&sig=abc"), ". The next is at /p/2?key=***&sig=***"),
            ({"X_Total": 57}, " of 57 items"),
            ({"X_Total_Count": 2}, None),
            ({"X_Total_Count": "many", "X_Next_Page": ""}, None),
        ]:
            with self.subTest(headers):
                self.api.play(reply([1, 2], **headers))
                texts = [block["text"] for block in session.call("op", q="a b")["content"]]
                notes = [f"{OPENING}{expected}.]"] if expected else []
                self.assertEqual(texts, ["[1, 2]", *notes])

    def test_the_command_keeps_the_note_out_of_a_pipe(self):
        self.declare(params=PAGE)
        self.api.play(reply([1], X_Next_Page=2))
        done = self.mcpw("call", "--manifest", "api.json", "api.op")
        self.assertEqual(done.stdout, "[1]\n")
        self.assertIn('call again with "page": 2', done.stderr)
        self.declare(params=PAGE, keep=["id"])
        self.api.play(reply([{"id": 1, "text": "word " * 500}], X_Next_Page=2))
        done = self.mcpw("call", "--manifest", "api.json", "api.op")
        self.assertRegex(done.stderr, 'this result is partial.*call again with "page": 2')

    def test_a_trimmed_page_keeps_its_note_and_its_ref_is_json(self):
        items = [{"id": n, "text": f"word{n} " * 200} for n in range(200)]
        for how in ({}, {"keep": ["id"]}):
            self.declare(params=PAGE, **how)
            self.api.play(reply(items, X_Next_Page=2))
            content = self.serve("--result-budget", "1000").call("op")["content"]
            text = "\n".join(block["text"] for block in content)
            self.assertIn('call again with "page": 2', text)
            [ref] = [line[5:] for line in text.splitlines() if line.startswith("ref: ")]
            self.assertEqual(json.loads(Path(ref).read_text()), items)


if __name__ == "__main__":
    unittest.main()
