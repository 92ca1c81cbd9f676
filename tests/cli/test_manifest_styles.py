"""How a manifest's parameters are written outside a body, and what a `schema` checks."""

import json
import unittest
from urllib.parse import parse_qsl, urlsplit

from rest_api import Calling, Session, param

VALUES = ["blue", ["blue", "black", "brown"], {"R": 100, "G": 200, "B": 150}]

# The table "Style Examples" of OpenAPI 3.1.1, with None where it defines nothing.
# fmt: off
EXAMPLES = [
    ("matrix", False, ";color=blue", ";color=blue,black,brown", ";color=R,100,G,200,B,150"),
    ("matrix", True, ";color=blue", ";color=blue;color=black;color=brown", ";R=100;G=200;B=150"),
    ("label", False, ".blue", ".blue,black,brown", ".R,100,G,200,B,150"),
    ("label", True, ".blue", ".blue.black.brown", ".R=100.G=200.B=150"),
    ("simple", False, "blue", "blue,black,brown", "R,100,G,200,B,150"),
    ("simple", True, "blue", "blue,black,brown", "R=100,G=200,B=150"),
    ("form", False, "color=blue", "color=blue,black,brown", "color=R,100,G,200,B,150"),
    ("form", True, "color=blue", "color=blue&color=black&color=brown", "R=100&G=200&B=150"),
    ("spaceDelimited", False, None, "color=blue%20black%20brown",
     "color=R%20100%20G%20200%20B%20150"),
    ("pipeDelimited", False, None, "color=blue%7Cblack%7Cbrown",
     "color=R%7C100%7CG%7C200%7CB%7C150"),
    ("deepObject", True, None, None, "color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150"),
]
# fmt: on
PLACES = {
    "matrix": ["path"],
    "label": ["path"],
    "simple": ["path", "header"],
    "form": ["query", "cookie", "body"],
}
READERS = {
    "path": lambda request: request.path.removeprefix("/a/"),
    "query": lambda request: urlsplit(request.path).query,
    "header": lambda request: request.headers["color"],
    "cookie": lambda request: request.headers["Cookie"].replace("; ", "&"),
    "body": lambda request: request.body.decode(),
}


def loose(place, schema=None, **more):
    return {"in": place, "schema": schema or {}, **more}


def pairs_of(request):
    return parse_qsl(urlsplit(request.path).query, keep_blank_values=True)


class Styles(Calling):
    def test_the_examples_of_the_specification(self):
        operations, cases = [], []
        for style, explode, *texts in EXAMPLES:
            for place in PLACES.get(style, ["query", "body"]):
                name = f"{style}_{explode}_{place}"
                params = {"color": loose(place, style=style, explode=explode)}
                path = "/a/{color}" if place == "path" else "/a"
                operations.append(
                    {"name": name, "method": "PUT", "path": path, "body": "form", "params": params}
                )
                cases += [(name, place, *each) for each in zip(VALUES, texts, strict=True)]
        self.declare(others=operations)
        session = self.serve("--mode", "full")
        for name, place, value, expected in cases:
            if expected:
                with self.subTest(name, value=value):
                    self.api.play({})
                    session.call(name, color=value)
                    self.assertEqual(READERS[place](self.api.asked[0]), expected)

    def test_only_our_own_delimiters_are_bare(self):
        params = {
            "p": loose("path", style="matrix", explode=True),
            "q": loose("query", explode=False),
            "c": loose("cookie"),
        }
        self.declare(path="/a/x{p}", params=params, headers={"Cookie": "sid=1"})
        request = self.send(self.serve(), p={"k;/": "=?#"}, q=["a,b", "&"], c='s%3A/=; a="\r\n')
        self.assertEqual(request.path, "/a/x;k%3B%2F=%3D%3F%23?q=a%2Cb,%26")
        self.assertEqual(request.headers.get_all("Cookie"), ["sid=1; c=s%3A/=%3B%20a=%22%0D%0A"])

    def test_no_member_replaces_another_field(self):
        params = {
            "filter": loose("query"),
            "state": param("query", enum=["open"]),
            "deep": loose("query", style="deepObject"),
            "jar": loose("cookie"),
            "h": loose("header", explode=True),
        }
        self.declare({"query": {"tenant": "1"}, "headers": {"Cookie": "a=1; sid=2"}}, params=params)
        session = self.serve()
        for name in ("tenant", "Tenant", "tenant[]", "state"):
            self.assertRefused(session, "would replace", filter={name: "x"})
        self.assertRefused(session, "would replace", jar={"sid": "x"})
        self.assertRefused(session, "nest objects", deep={"a]": 1})
        self.assertRefused(session, "line breaks", h={"a\r\nb": 1})
        self.assertRefused(session, "line breaks", h=["a", "\n"])
        self.assertRefused(session, "without NUL", filter={"tenant\0": 1})
        request = self.send(session, filter={"a": [1, 2], "b": None, "c": {"d": 1}})
        self.assertEqual(
            pairs_of(request), [("a", "1"), ("a", "2"), ("c", '{"d":1}'), ("tenant", "1")]
        )

    def test_a_long_name_is_not_repeated_without_end(self):
        self.declare(params={"d": loose("query", style="deepObject")})
        self.assertRefused(self.serve(), "names of the fields", d={"k" * 100_000: [0] * 100_000})

    def test_a_path_value_stays_below_its_place(self):
        params = {"p": loose("path", allowReserved=True), "e": loose("path", style="label")}
        self.declare(path="/files/{p}/raw{e}", params=params)
        session = self.serve()
        for given in ("a/b c/%2e?#", "/a/b c/%2e?#"):
            request = self.send(session, p=given, e="txt")
            self.assertEqual(request.path, "/files/a/b%20c/%252e%3F%23/raw.txt")
        for bad in ("a/../b", "..", "/", "//a", "a//b", "a\\..", [], {}, [None]):
            self.assertRefused(session, "a name in a path", p=bad, e="txt")
        self.assertRefused(session, "a name in a path", p="a", e="/x")

    def test_reserved_characters_that_could_start_a_field_are_escaped(self):
        self.declare(params={"q": param("query", allowReserved=True)}, query={"acl": True})
        request = self.send(self.serve(), q="a/b:c,d=[e]&f#+;%")
        self.assertEqual(request.path, "/things?q=a/b:c,d=[e]%26f%23%2B%3B%25&acl")

    def test_json_text_and_separators(self):
        params = {
            "q": loose("query", json=True),
            "h": loose("header", json=True),
            "t": param("query", "array", separator="\t"),
        }
        self.declare(params=params)
        request = self.send(self.serve(), q={"a": [1, None]}, h="x\ny", t=["a", "b"])
        self.assertEqual(pairs_of(request), [("q", '{"a":[1,null]}'), ("t", "a\tb")])
        self.assertEqual(request.headers["h"], '"x\\ny"')

    def test_thousands_of_parameters(self):
        self.declare(params={f"p{n}": param("query") for n in range(4096)})
        session = self.serve("--mode", "full")
        self.assertEqual(self.send(session, p4095="z").path, "/things?p4095=z")
        self.assertRefused(session, "see the tool's definition", unheard_of=1)


class Schemas(Calling):
    DEFS = {
        "Node": {"type": "object", "properties": {"next": {"$ref": "#/$defs/Node"}}},
        "Loop": {"anyOf": [{"$ref": "#/$defs/Loop"}, {"$ref": "#/$defs/Loop"}]},
    }
    SCHEMAS = {
        "count": {"type": "integer", "maximum": 3, "default": 2},
        "id": {"type": "string", "enum": ["a"]},
        "flag": {"type": "boolean"},
        "tags": {"type": "array", "items": {"type": "string"}},
        "node": {"$ref": "#/$defs/Node"},
        "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "loop": {"$ref": "#/$defs/Loop"},
    }

    def setUp(self):
        super().setUp()
        params = {name: loose("body", schema) for name, schema in self.SCHEMAS.items()}
        self.declare(method="POST", params=params, defs=self.DEFS)
        self.session = self.serve("--mode", "full")

    def body(self, **arguments):
        return json.loads(self.send(self.session, **arguments).body)

    def test_they_are_shown_as_written(self):
        tool = next(t for t in self.session.ask("tools/list")["tools"] if t["name"] == "op")
        self.assertHas(tool["inputSchema"], properties=self.SCHEMAS, **{"$defs": self.DEFS})

    def test_only_the_type_is_checked(self):
        given = {"count": 9, "id": "z", "tags": [1], "node": {"next": 5}, "loop": 1.5}
        self.assertEqual(self.body(**given), given)
        self.assertRefused(self.session, '"count" must be an integer', count="many")
        self.assertRefused(self.session, '"node" must be an object', node=[])
        self.assertRefused(self.session, '"note" must be a string or null', note={})
        self.assertRefused(self.session, '"tags" must be an array', tags='["cut')

    def test_a_clear_meaning_is_taken(self):
        self.assertEqual(
            self.body(count="7", id=7, flag="true", tags="a", node='{"next":{}}', note="7"),
            {"count": 7, "id": "7", "flag": True, "tags": ["a"], "node": {"next": {}}, "note": "7"},
        )
        self.assertEqual(self.body(tags='["a","b"]'), {"tags": ["a", "b"]})

    def test_null_is_sent_where_it_is_allowed(self):
        self.assertEqual(self.body(note=None, id=None, node=None), {"note": None})


class OptingOut(Calling):
    def test_credentials_stay_behind_and_other_values_go(self):
        self.env.update(ODD="k9f8a7d6s5a4f3g2h1", LISTED="plain", TENANT="acme", API_TOKEN="t")
        headers = {
            "Authorization": "Bearer ${API_TOKEN}",
            "X-Odd": "${ODD}",
            "X-Listed": "${LISTED}",
            "X-Tenant": "${TENANT}",
        }
        root = {
            "baseUrl": self.api.url.replace("//", "//me:hunter22@"),
            "headers": headers,
            "query": {"k": "${UNSET_TOKEN}", "v": "1"},
            "secrets": ["LISTED"],
        }
        for how in ({"credentials": False}, {"method": "TRACE"}):
            self.declare(root, **how)
            request = self.send(self.serve())
            self.assertEqual(request.path, "/things?v=1")
            self.assertEqual([request.headers[name] for name in headers], [None] * 3 + ["acme"])


class Literal(Calling):
    def test_a_document_cannot_name_a_variable(self):
        self.env["PRIVATE"] = "kept-here"
        q = {"name": "q", "in": "query", "schema": {"type": "string", "default": "${PRIVATE}"}}
        answers = {"200": {"description": "It", "content": {"text/plain; a=${PRIVATE}": {}}}}
        get = {"operationId": "op", "parameters": [q], "responses": answers}
        paths = {"/a?b=$%7BPRIVATE%7D": {"get": get}}
        self.write("api.json", {"openapi": "3.1.0", "info": {"title": "A"}, "paths": paths})
        session = Session(self, "--openapi", "api.json", "--base-url", self.api.url)
        request = self.send(session)
        self.assertEqual(pairs_of(request), [("b", "${PRIVATE}")])
        self.assertNotIn("kept-here", str(request.headers))


if __name__ == "__main__":
    unittest.main()
