"""Manifests as files, as a source of tools for every command, and against a real server."""

import hashlib
import json
import subprocess
import unittest
from pathlib import Path

from harness import HERE, from_environment
from rest_api import Calling, param
from verdaccio import Verdaccio

ROOT = HERE.parent.parent
EXAMPLE = ROOT / "examples/manifests/verdaccio.jsonc"


def manifest(root=None, **operation):
    operations = [{"name": "op", "path": "/a", **operation}]
    return {"baseUrl": "https://api.example", "operations": operations, **(root or {})}


def with_param(place="query", kind="string", **more):
    return manifest(params={"p": param(place, kind, **more)})


GOOD = [
    manifest(),
    manifest({"$schema": "s.json", "version": 1, "instructions": "Hi.", "secrets": ["A"]}),
    manifest({"baseUrl": "${URL}", "timeoutMs": 1, "retries": 0, "query": {"k": "${K:-}"}}),
    manifest(description="It.", headers={"X-A": "b"}, query={"a": "b"}, keep=["a.b"]),
    manifest(path="/a/{p}:x", params={"p": param("path", required=True)}, cacheKey=["p"]),
    manifest(method="POST", readOnly=True, params={"p": param("body", whole=True, nullable=True)}),
    manifest(download={"folder": "~/x", "sha256": "a" * 64, "maxBytes": 1}),
    manifest(pagination={"style": "link", "items": "a", "next": "b", "more": "c", "maxPages": 1}),
    manifest(
        params={"p": param("query", "integer", minimum=0, maximum=9, default=0, **{"as": "q"})},
        pagination={"style": "offset", "param": "p", "total": "n"},
    ),
    with_param(kind="array", items={"type": "string", "enum": ["a"]}, separator=","),
    with_param(enum=["a"], description="It."),
    with_param("cookie", "object", style="form", explode=False),
    with_param(json=True, allowReserved=True),
    manifest(method="OPTIONS", credentials=False, query={"acl": True}),
    manifest(defs={"A": {}}, params={"p": {"in": "query", "schema": {"$ref": "#/$defs/A"}}}),
    manifest(
        method="POST",
        body="multipart",
        contentType="multipart/mixed",
        params={"p": {"in": "body", "file": True, "contentType": "text/csv; charset=utf-8"}},
    ),
    manifest(
        params={"p": param("query", "integer")},
        pagination={"style": "page", "param": "p", "total": "n"},
    ),
]

# The schema refuses these too.
MISSHAPEN = [
    ([], "a manifest must be an object, not an array"),
    ({"baseUrl": "${A}"}, 'a manifest needs "operations"'),
    (manifest({"version": 2, "new": 1}), "has version 2, and this mcpw reads version 1"),
    (manifest({"version": "1"}), '"version" must be a whole number'),
    (manifest({"baseUrl": "api.example"}), "must start with https://"),
    (manifest({"baseUrl": "https://api.example?a"}), "no ?, # or space"),
    (manifest({"operations": []}), "an array that is not empty"),
    (manifest({"operations": [1]}), "an operation must be an object"),
    (manifest({"header": {}}), 'did you mean "headers"?'),
    (manifest({"headers": {"A b": "c"}}), "no name for a header"),
    (manifest({"headers": {"A": "b\r\nC: d"}}), "a string of one line"),
    (manifest({"query": {"a": 1}}), "a string of one line"),
    (manifest(query={str(n): "a" for n in range(257)}), "up to 256 members"),
    (manifest({"retries": 11}), "from 0 to 10"),
    (manifest(name="a b"), "a name has up to 128"),
    (manifest(method="get"), 'did you mean "GET"?'),
    (manifest(path="a"), "start with /"),
    (manifest(path="/a?b"), "no ? or #"),
    (manifest(path="/a b"), "percent-encoded"),
    (manifest(path="/{a"), "braces in pairs"),
    (manifest(keep="id"), '"keep" must be an array'),
    (manifest(cacheKey=[]), '"cacheKey" must be an array'),
    (manifest(params={"p": {"in": "query"}}), 'a parameter needs "type"'),
    (manifest(pagination={"style": "offset"}), 'needs "param"'),
    (manifest(pagination={"style": "link", "total": "n"}), "only for offsets"),
    (manifest(download={"sha256": "ab"}), "64 hexadecimal digits"),
    (with_param("elsewhere"), "use one of path, query, header, cookie, body"),
    (with_param(style="deep"), "deepObject"),
    (with_param(schema=True), '"schema" must be an object'),
    (manifest(body="xml"), "use one of json, form, multipart"),
    (manifest(contentType="text/plain\r\nA: b"), "must be a media type"),
    (manifest(contentType="image/*"), "must be a media type"),
    (manifest(headers={"A": True}), "a string of one line"),
    (manifest(pagination={"style": "page"}), 'needs "param"'),
    (manifest(params={f"p{n}": param("query") for n in range(4097)}), "up to 4096 members"),
    (with_param(required="yes"), "true or false"),
    (with_param(kind="array", items={}), '"items" needs "type"'),
]

# Parts that disagree, which a schema cannot tell.
INCONSISTENT = [
    (manifest({"operations": manifest()["operations"] * 2}), 'is also named "op"'),
    (manifest({"headers": {"A": "${env:B}"}}), "starts no variable"),
    (manifest(path="/{id}"), '"id" is not in "params"'),
    (manifest(path="/${A}"), "no variable"),
    (manifest(path="/{p}", params={"p": param("query")}), "not a path parameter"),
    (manifest(cacheKey=["id"]), '"id" is not in "params"'),
    (manifest(method="POST", pagination={"style": "link"}), "operations that only read"),
    (manifest(method="DELETE", readOnly=True), "only for POST"),
    (manifest(download={}, keep=["a"]), "download nothing"),
    ({**with_param("header"), "headers": {"P": "a"}}, "would replace"),
    (with_param("header", **{"as": "host"}), "belongs to the transport"),
    (with_param("path"), "the path has no {p}"),
    (with_param("body"), "a GET request has no body"),
    (with_param(style="label"), "cannot have this style"),
    (with_param(file=True), "only for a multipart part or a whole body"),
    (with_param(schema={}, enum=["a"]), 'only for parameters without "schema"'),
    (with_param("header", "array", separator="\n"), "stay on one line"),
    (manifest(method="PUT", params={"p": param("body", json=True)}), "nor in JSON"),
    (manifest(method="PUT", body="form", params={"p": param("body", whole=True)}), "an object"),
    (with_param(enum=[1]), "each choice must be a string"),
    (with_param(enum=["a"], default="b"), 'the default must be one of "a"'),
    (with_param(kind="integer", default="${N}"), "the default must be an integer"),
]


class Files(Calling):
    def tools(self, content, status=0):
        return self.mcpw("tools", "--manifest", self.write("m.json", content).name, status=status)

    def test_good_manifests_open(self):
        for content in GOOD:
            self.assertIn("op(", self.tools(content).stdout)

    def test_each_mistake_is_named_with_its_place(self):
        for content, expected in MISSHAPEN + INCONSISTENT:
            with self.subTest(expected):
                said = self.tools(content, status=1).stderr
                self.assertRegex(said, r"m\.json:\d+:\d+: ")
                self.assertIn(expected, said)

    def test_the_first_mistake_of_the_file_is_given(self):
        text = '\ufeff// é\r\n{"operations": [{"name": "é", "path": "a"},],\r\n "baseUrl": 1}'
        self.assertIn("m.json:2:26: a name", self.tools(text, status=1).stderr)
        self.assertIn(
            "m.json:1:8: a comma is missing", self.tools('{"a": 1\n  "b": 2}', status=1).stderr
        )

    def test_the_schema_agrees_with_the_reader(self):
        ajv = from_environment("MCPW_TEST_NPM") / "ajv"
        lines = [line for line in EXAMPLE.read_text().splitlines() if not line.startswith("//")]
        good = [*GOOD, json.loads("".join(lines))]
        script = """
            const [Ajv, schema, cases] = process.argv.slice(1).map((path) => require(path));
            const accepts = new Ajv().compile(schema);
            console.log(JSON.stringify(cases.filter((each) => accepts(each))));"""
        cases = self.write("cases.json", good + [content for content, _ in MISSHAPEN])
        schema = ROOT / "docs/schemas/manifest.schema.json"
        accepted = subprocess.check_output(["node", "-e", script, ajv, schema, cases])
        self.assertEqual(json.loads(accepted), good)


class Tools(Calling):
    def test_annotations_follow_from_the_method(self):
        methods = ["HEAD", "POST", "PUT", "PATCH", "DELETE"]
        others = [{"name": method, "method": method, "path": "/"} for method in methods]
        self.declare(others=[*others, {"name": "save", "path": "/", "download": {}}])
        tools = self.serve("--mode", "full").ask("tools/list")["tools"]
        hints = {tool["name"]: tool.get("annotations") for tool in tools}
        writes = {"readOnlyHint": False}
        replaces = {**writes, "destructiveHint": True, "idempotentHint": True}
        self.assertHas(hints, op={"readOnlyHint": True}, HEAD={"readOnlyHint": True})
        self.assertHas(hints, POST=writes, PATCH=writes, PUT=replaces, DELETE=replaces)
        self.assertHas(hints, save={**replaces, "destructiveHint": False})

    def test_the_example_scans_and_lints_without_its_variables(self):
        row = self.scan("--manifest", EXAMPLE)["verdaccio"]
        self.assertEqual((row["status"], len(row["tools"])), ("ok", 7))
        self.assertEqual(self.json("lint", "--manifest", EXAMPLE)["findings"], [])

    def test_a_thousand_operations_are_served_in_300_tokens(self):
        params = {"id": param("path"), "verbose": param("query", "boolean")}
        common = {"description": "Read one record.", "params": params}
        others = [{"name": f"get_r{n}", "path": f"/r{n}/{{id}}", **common} for n in range(999)]
        self.declare(others=others)
        options = ["--mode", "search", "--list-budget", "300"]
        session = self.serve(*options)
        self.write("listing.json", session.ask("tools/list"))
        instructions = session.hello.get("instructions", "")
        tokens = self.scan("--tools", "listing.json")["listing"]["totalTokens"]
        self.assertLessEqual(tokens + int(self.mcpw("count", stdin=instructions).stdout), 300)
        self.assertIn("get_r777", json.dumps(session.call("search_tools", query="get_r777")))
        for _ in range(3):
            session.call("call_readonly", name="get_r777", arguments={"id": "a"})
        self.assertEqual(self.api.paths, ["/r777/a"] * 3)
        self.assertEqual(len({request.connection for request in self.api.asked}), 1)

    def test_three_fields_of_issues_are_35_times_smaller(self):
        lines = (from_environment("MCPW_TEST_DATA") / "results.jsonl").read_text().splitlines()
        [whole] = [case["text"] for case in map(json.loads, lines) if case["case"] == "issues"]
        self.declare(keep=["number", "title", "state"])
        self.api.play(whole.encode())
        printed, warning = self.call().rsplit("\n", 1)
        self.assertRegex(warning, "^mcpw: this result is partial")
        for text in (printed, self.serve().call("op")["content"][0]["text"]):
            self.assertGreaterEqual(len(whole) / len(text), 35)
            self.assertTrue(all(issue["title"] in text for issue in json.loads(whole)))
            self.assertEqual(Path(text.splitlines()[-1].removeprefix("ref: ")).read_text(), whole)


class Example(Calling):
    def use(self, tool, status=0, **arguments):
        words = [f"--{name}={value}" for name, value in arguments.items()]
        done = self.mcpw("call", "--manifest", EXAMPLE, f"verdaccio.{tool}", *words, status=status)
        return done.stdout + done.stderr

    def test_every_operation_against_verdaccio(self):
        registry = Verdaccio(self)
        name = "@private/kite"
        for package in (name, "kite-string"):
            registry.publish(package, "1.0.0")
        self.env.update(VERDACCIO_URL=registry.url, VERDACCIO_TOKEN=registry.token)
        self.assertEqual(json.loads(self.use("get_user")), {"username": "tester"})
        found = self.use("search_packages", text="kite", size=1)
        self.assertTrue(name in found and "kite-string" in found, found)
        self.assertNotIn("Incomplete", found)

        self.use("set_tag", name=name, tag="windy", version="1.0.0")
        self.assertIn('"windy":"1.0.0"', self.use("get_package", name=name))
        self.use("delete_tag", name=name, tag="windy")
        self.assertNotIn("windy", self.use("get_package", name=name))
        self.assertIn("HTTP 404", self.use("get_package", status=1, name="absent"))

        stored = (registry.folder / "storage" / name / "kite-1.0.0.tgz").read_bytes()
        digest = hashlib.sha256(stored).hexdigest()
        saved = self.use("download_tarball", name=name, file="kite-1.0.0.tgz", sha256=digest)
        self.assertEqual(Path(json.loads(saved)["path"]).read_bytes(), stored)

        self.assertIn("kite-1.0.0.tgz", self.use("get_version", name=name, version="1.0.0"))
        self.env["VERDACCIO_TOKEN"] = "not-the-token"
        self.assertIn("HTTP 401", self.use("get_version", status=1, name=name, version="1.0.0"))


if __name__ == "__main__":
    unittest.main()
