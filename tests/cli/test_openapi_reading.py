"""Reading OpenAPI documents: their files, references and names, and the requests that they mean."""

import gzip
import json
import os
import resource
import unittest

from harness import Machine
from rest_api import Api, reply

STRING = {"type": "string"}
STRINGS = {"type": "array", "items": STRING}
YAML = "swagger: 2.0\npaths:\n  /a:\n    get:\n      operationId: op\n      summary: Café\n"


def ref(target):
    return {"$ref": target}


def parameter(name, place="query", schema=STRING, **more):
    return {"name": name, "in": place, "schema": schema, **more}


def record(**properties):
    return {"type": "object", "properties": properties}


def body(schema, kind="application/json", **more):
    return {"content": {kind: {"schema": schema, **more}}}


class Reading(Machine):
    def setUp(self):
        super().setUp()
        self.api = Api(self)
        self.file = "api.json"

    def run_on(self, command, *words, status=0):
        source = ["--openapi", self.file, "--base-url", self.api.url]
        return self.mcpw(command, *source, *words, status=status)

    def publish(self, paths, **root):
        version = {} if "swagger" in root else {"openapi": "3.0.3"}
        self.write(self.file, {**version, "paths": paths, **root})

    def declare(self, method="get", path="/a", root=None, **operation):
        self.publish({path: {method: {"operationId": "op", **operation}}}, **(root or {}))

    def tools(self):
        found = json.loads(self.run_on("tools", "--json").stdout)
        return {tool["name"].removeprefix("api."): tool for tool in found}

    def arguments(self, name="op"):
        return self.tools()[name]["inputSchema"]["properties"]

    def send(self, tool="op", /, **arguments):
        self.run_on("call", "--args", json.dumps(arguments), f"api.{tool}")
        return self.api.asked[-1]

    def reason(self, tool="op"):
        before = len(self.api.asked)
        done = self.run_on("call", f"api.{tool}", status=1)
        self.assertEqual(len(self.api.asked), before)
        return done.stdout + done.stderr


class Files(Reading):
    def test_the_content_tells_the_format(self):
        as_json = json.dumps(
            {"openapi": 3.1, "paths": {"/a": {"get": {"operationId": "op", "summary": "Café"}}}}
        )
        flow = "{openapi: 3.0.0, paths: {/a: {get: {operationId: op, summary: Café}}}}"
        for text in [YAML, "\ufeff" + YAML.replace("\n", "\r\n"), "\ufeff" + as_json, flow]:
            with self.subTest(text=text):
                self.write(self.file, text)
                self.assertEqual(self.tools()["op"]["description"], "Café\n\nGET /a")

    def test_another_kind_of_file_is_named(self):
        for content, cause in [
            (b"", "is empty"),
            (YAML.encode("utf-16"), "is UTF-16"),
            (gzip.compress(YAML.encode()), "is compressed"),
            (b"<!DOCTYPE html><title>Swagger UI</title>", "HTML page"),
            (b'{"info": {"_postman_id": "1"}, "item": []}', "Postman collection"),
            (b'{"baseUrl": "https://example.com", "operations": []}', "--manifest"),
            (b"asyncapi: 3.0.0", "AsyncAPI"),
            (b"404 Not Found", "it holds only a string"),
            (b'{"message": "Not Found"}', 'no "openapi" or "swagger"'),
            (b"openapi: 4.0.0", 'the version "4.0.0"'),
            (b'{"openapi": "3.0.0", "paths": []}', '"paths" must be an object'),
            (b'{"openapi": "3.0.0",\n"paths": {', "api.json:2:10: this brace is never closed"),
        ]:
            with self.subTest(cause=cause):
                self.write(self.file, content)
                self.assertIn(cause, self.reason())


class References(Reading):
    def test_pointers_have_escapes_and_chains(self):
        shared = {"a/b~c d": ref("#/x-shared/list/1"), "list": [{}, parameter("q")]}
        item = {"get": {"parameters": [ref("#/x-shared/a~1b~0c%20d")]}}
        self.publish({"/a/{id}": item, "/b": ref("#/paths/~1a~1%7Bid%7D")}, **{"x-shared": shared})
        self.assertEqual(self.send("get_b", q="1").path, "/b?q=1")

    def test_a_file_refers_to_its_own_neighbours(self):
        self.write("paths/a.yaml", "post: {operationId: op, requestBody: {$ref: '../b.json#/B'}}")
        self.write("b.json", {"B": body(ref("#/S")), "S": record(title=STRING)})
        self.publish({"/a": ref("./paths/a.yaml")})
        self.assertEqual(self.arguments(), {"title": STRING})

    def test_nothing_is_read_from_elsewhere(self):
        self.file = "spec/api.json"
        private = {"P": parameter("leaked"), "S": {"enum": ["leaked"]}}
        for name in ["private.json", "spec2/private.json", "spec/.private/a.json"]:
            self.write(name, private)
        self.api.play(private)
        targets = {
            "../private.json": "outside the document's folder",
            "%2e%2e/private.json": "outside the document's folder",
            "../spec2/private.json": "outside the document's folder",
            str(self.path("private.json")): "outside the document's folder",
            ".private/a.json": "hidden file",
            "missing.json": "does not exist",
            self.api.url + "/a.json": "nothing is fetched",
        }
        if os.name == "posix":
            self.path("spec/link.json").symlink_to("../private.json")
            targets["link.json"] = "outside the document's folder"
        for target, cause in targets.items():
            with self.subTest(target=target):
                item = {
                    "get": {"operationId": "op", "parameters": [ref(target + "#/P")]},
                    "post": {"requestBody": body(ref(target + "#/S"))},
                    "put": {"parameters": [parameter("q", schema=ref(target + "#/S"))]},
                }
                self.publish({"/a": item})
                self.assertIn(cause, self.reason())
                self.assertIn(cause, self.reason("post_a"))
                self.assertNotIn("enum", self.arguments("put_a")["q"])
                self.assertEqual(self.api.asked, [])

    def test_references_cannot_multiply_the_work(self):
        nested = {"x-padding": "x" * 100_000, **parameter("q")}
        for _ in range(40):
            nested = {"a": nested, **parameter("q")}
        self.declare(parameters=[ref("#" + "/a" * n) for n in range(1, 40)], root={"a": nested})
        self.assertIn("one of too many", self.reason())
        paths = {f"/{n}": ref("#/x-large") for n in range(300)}
        self.publish(paths, **{"x-large": {"get": {"description": "x" * 2**20}}})
        self.assertIn("more than 256 MiB", self.reason())

    def test_a_reference_costs_no_more_in_the_last_of_many_files_than_in_the_first(self):
        many = {f"/e{n}": ref(self.write(f"e{n}.json", {}).name) for n in range(5000)}
        item = {"get": {"parameters": [ref("#/p")] * 2000}}
        self.write("busy.json", {"p": parameter("a"), "item": item})
        busy = {f"/b{n}": ref("busy.json#/item") for n in range(50)}
        seconds = []
        for paths in ({**busy, **many}, {**many, **busy}):
            self.publish(paths)
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            self.assertNotIn("cannot be used", self.mcpw("check", "--openapi", self.file).stdout)
            seconds.append(resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before)
        self.assertLess(seconds[1], 3 * seconds[0] + 0.1)

    def test_a_faulty_operation_costs_no_other(self):
        paths = {
            "/good": {"get": {}},
            "/circle": {"get": {"parameters": [ref("#/x-a")]}},
            "/lost": ref("#/nowhere"),
            "/search": {"get": {"requestBody": {"required": True, **body(STRING)}}},
            "/a/../../admin": {"get": {}},
            "/.{?q}./root": {"get": {}},
            "/open/{id": {"get": {}},
            "/mail": {"post": {"requestBody": body({}, "multipart/related")}},
        }
        self.publish(paths, **{"x-a": ref("#/x-b"), "x-b": ref("#/x-a")})
        self.assertEqual(self.send("get_good").path, "/good")
        for name, cause in {
            "get_circle": "leads in a circle",
            "path_lost": "leads nowhere",
            "get_search": "needs a body",
            "get_a_admin": 'has ".."',
            "get_q_root": 'has ".."',
            "get_open_id": "not in pairs",
            "post_mail": "multipart/related",
        }.items():
            with self.subTest(name=name):
                self.assertIn(cause, self.reason(name))

    def test_a_reason_quotes_only_the_start_of_a_path_and_no_control_character(self):
        self.declare(path="/\x1b[2J{" + "a" * 5000)
        for said in (self.reason(), self.mcpw("check", "--json", "--openapi", self.file).stdout):
            self.assertIn("not in pairs", said)
            self.assertNotIn("a" * 200, said)
            self.assertNotRegex(said, r"\x1b|u001b")


class Names(Reading):
    def names(self, ids):
        """The name of each path's tool."""
        self.publish({path: {"get": {"operationId": id}} for path, id in ids.items()})
        return {tool["description"].split()[-1]: name for name, tool in self.tools().items()}

    def test_a_name_is_the_id_or_the_route(self):
        ids = {"/a": "repos/list-all", "/b": "é.b c", "/c/{id}.json": None, "/d": "一覧", "/e": 7}
        expected = ["repos_list-all", "__b_c", "get_c_id_json", "get_d", "7"]
        self.assertEqual(self.names(ids), dict(zip(ids, expected, strict=True)))

    def test_names_are_distinct_and_do_not_depend_on_the_order(self):
        long = "x" * 70
        ids = {"/a": "a_b", "/b": "a/b", "/c": "same", "/d": "same", "/e": "Same"}
        ids |= {"/f": f"{long}1{long}", "/g": f"{long}2{long}", "/h": "y" * 64, "/i": "Y" * 64}
        names = self.names(ids)
        self.assertEqual(len({name.lower() for name in names.values()}), len(ids))
        self.assertEqual(max(map(len, names.values())), 64)
        self.assertEqual(names["/a"], "a_b")
        again = self.names({"/new": "same", **dict(reversed(ids.items()))})
        self.assertEqual({path: again[path] for path in ids}, names)

    def test_a_get_whose_name_says_that_it_writes_is_not_read_only(self):
        reads = ["GET_DescribeTopic", "getMergeStatus", "Users_List", "ping"]
        writes = ["GET_AddPermission", "deleteUser", "Servers_Restart"]
        paths = {f"/{name}": {"get": {"operationId": name}} for name in reads + writes}
        paths |= {path: {"get": {}} for path in ("/users/{id}/delete", "/set/{name}")}
        self.publish(paths)
        tools = self.tools()
        found = {name for name, tool in tools.items() if tool["annotations"]["readOnlyHint"]}
        self.assertEqual(found, {*reads, "get_set_name"})
        self.assertEqual(tools["deleteUser"]["annotations"], {"readOnlyHint": False})

    def test_the_further_methods_of_version_3_2_are_named(self):
        item = {"get": {"operationId": "op"}, "additionalOperations": {"COPY": {}}}
        self.publish({"/a": item}, openapi="3.2.0")
        self.assertIn("the method COPY is not supported", self.run_on("tools").stderr)

    def test_a_description_is_bounded_and_tells_of_deprecation(self):
        self.declare(summary="Lists", description="A sentence. " * 500, deprecated=True)
        description = self.tools()["op"]["description"]
        self.assertRegex(description, r"(?s)^Deprecated: Lists\s+A sentence\..*GET /a$")
        self.assertLessEqual(len(description), 1024)


class Parameters(Reading):
    def test_an_operation_overrides_the_parameters_of_its_path(self):
        shared = [parameter("n", required=True), parameter("X-A", "header"), parameter("kept")]
        own = [parameter("n", schema={"type": "integer"}), parameter("x-a", "header")]
        self.publish({"/a": {"parameters": shared, "get": {"parameters": own}}})
        schema = self.tools()["get_a"]["inputSchema"]
        self.assertEqual(
            schema["properties"], {"n": {"type": "integer"}, "x-a": STRING, "kept": STRING}
        )
        self.assertNotIn("required", schema)

    def test_styles(self):
        parameters = [
            parameter("m", "path", STRINGS, style="matrix"),
            parameter("many", schema=STRINGS),
            parameter("p", schema=STRINGS, style="pipeDelimited", explode=False),
            parameter("d", schema={"type": "object"}, style="deepObject"),
            {"name": "j", "in": "query", **body({"type": "array"})},
            parameter("h", "header", STRINGS, style="form"),
            parameter("c", "cookie"),
        ]
        self.declare(path="/a/{m}", parameters=parameters)
        pair = ["x", "y"]
        request = self.send(m=pair, many=pair, p=pair, d={"k": 1}, j=[1], h=pair, c="z")
        self.assertRegex(request.path, r"^/a/;m=x,y\?many=x&many=y&")
        self.assertHas(request.query, p="x|y", j="[1]", **{"d[k]": "1"})
        self.assertEqual((request.headers["h"], request.headers["Cookie"]), ("x,y", "c=z"))

    def test_arguments_get_names_that_providers_accept(self):
        wire = ["$top", "top", "filter[a]", "sent<", "sent>", "id", "n" * 80]
        parameters = [*map(parameter, wire), parameter("Authorization", "header")]
        self.declare("post", parameters=parameters, requestBody=body(record(id=STRING)))
        names = ["query_top", "top", "filter_a", "sent_lt", "sent_gt", "id", "n" * 50, "body_id"]
        self.assertEqual(list(self.arguments()), names)
        request = self.send(**{name: name for name in names})
        self.assertEqual(request.query, dict(zip(wire, names, strict=False)))
        self.assertEqual(json.loads(request.body), {"id": "body_id"})

    def test_odd_templates(self):
        for path, arguments, expected in [
            ("/f/{a}.{b}", {"a": "x/y", "b": "z"}, "/f/x%2Fy.z"),
            ("/f/{+a}", {"a": "x/y"}, "/f/x/y"),
            ("/f/{a+}", {"a": "x/y"}, "/f/x/y"),
            ("/f/{a:[0-9]{2}}/{a}", {"a": "12"}, "/f/12/12"),
            ("/f/:a/x:a", {"a": "1"}, "/f/1/x:a"),
            ("/f#Action=List", {}, "/f"),
            ("/f?acl&v=a%20b&q={a}", {"q": "1"}, "/f?q=1&acl&v=a%20b"),
            ("f g/é/100%", {}, "/f%20g/%C3%A9/100%25"),
        ]:
            with self.subTest(path=path):
                self.declare(path=path, parameters=[parameter("a", "path")])
                self.assertEqual(self.send(**arguments).path, expected)

    def test_a_default_is_shown_and_not_sent(self):
        self.declare(parameters=[parameter("n", schema={"type": "integer", "default": 30})])
        self.assertEqual(self.arguments()["n"]["default"], 30)
        self.assertEqual(self.send().path, "/a")

    def test_a_document_cannot_use_the_keys_or_variables_of_a_manifest(self):
        self.env["WORD"] = "leaked"
        self.declare(
            path="/a?v=%24%7BWORD%7D",
            parameters=[parameter("q", default="${WORD}")],
            responses={"200": body(STRING, "text/${WORD}")},
            headers={"X-Word": "${WORD}"},
            download={"folder": "got"},
        )
        request = self.send()
        self.assertEqual(request.query, {"v": "${WORD}"})
        self.assertNotIn("leaked", str(request.headers))
        self.assertFalse(self.path("got").exists())

    def test_accept_names_what_the_operation_answers_with(self):
        for offered, accept in [
            (["text/csv", "application/pdf"], "text/csv, application/pdf"),
            (["text/xml", "application/vnd.api+json"], "application/vnd.api+json"),
            (["text/xml", "application/json"], "application/json, */*;q=0.8"),
        ]:
            with self.subTest(offered=offered):
                answer = {"content": {kind: {} for kind in offered}}
                self.declare(responses={"200": answer, "404": body({})})
                self.assertEqual(self.send().headers["Accept"], accept)

    def test_a_model_sees_that_there_is_a_next_page(self):
        self.declare(parameters=[parameter("page", schema={"type": "integer"})])
        self.api.play(reply([1], Link=f'<{self.api.url}/a?page=2>; rel="next"'))
        done = self.run_on("call", "api.op")
        self.assertRegex(done.stdout + done.stderr, r"page\W+2")
        self.assertEqual(len(self.api.asked), 1)


class Bodies(Reading):
    def test_the_properties_that_can_be_sent_are_arguments(self):
        parts = [record(id={"readOnly": True}, a=STRING), {**record(b=STRING), "required": ["b"]}]
        self.declare("post", requestBody=body({"allOf": parts}))
        self.assertHas(
            self.tools()["op"]["inputSchema"], properties={"a": STRING, "b": STRING}, required=["b"]
        )

    def test_any_other_body_is_one_argument(self):
        choice = {"oneOf": [record(a=STRING), STRINGS]}
        for schema, value in [
            (STRINGS, ["a"]),
            (choice, {"a": "b"}),
            ({"type": "object"}, {"k": 1}),
        ]:
            with self.subTest(schema=schema):
                self.declare("post", requestBody=body(schema))
                self.assertEqual(json.loads(self.send(body=value).body), value)

    def test_the_type_that_a_model_writes_best_is_chosen(self):
        form, patch = "application/x-www-form-urlencoded", "application/merge-patch+json"
        for offered, chosen, sent in [
            (["text/xml", form, "application/json"], "application/json", b'{"a":{"b":1}}'),
            (["text/xml", patch], patch, b'{"a":{"b":1}}'),
            (["*/*"], "application/json", b'{"a":{"b":1}}'),
            (["multipart/form-data", form], form, b"a=%7B%22b%22%3A1%7D"),
        ]:
            with self.subTest(offered=offered):
                content = {kind: {"schema": record(a={"type": "object"})} for kind in offered}
                self.declare("patch", requestBody={"content": content})
                request = self.send(a={"b": 1})
                self.assertEqual((request.headers["Content-Type"], request.body), (chosen, sent))

    def test_multipart_without_named_parts_gives_way_to_another_type(self):
        content = {kind: {"schema": STRINGS} for kind in ["multipart/form-data", "*/*"]}
        self.declare("put", requestBody={"content": content})
        self.assertEqual(self.send(body=["a"]).body, b'["a"]')
        self.declare("put", requestBody=body(STRINGS, "multipart/form-data"))
        self.assertIn("names no parts", self.reason())

    def test_a_file_may_have_only_a_media_type(self):
        encoding = {"photo": {"contentType": "image/png"}}
        form = body(record(photo={}), "multipart/form-data", encoding=encoding)
        self.declare("post", requestBody=form)
        self.assertIn(
            b'filename="photo"\r\nContent-Type: image/png\r\n\r\n\xff\r\n',
            self.send(photo={"base64": "/w=="}).body,
        )

    def test_a_file_may_be_in_one_of_several_forms(self):
        upload = record(kind={"const": "file"}, file={"type": "string", "format": "binary"})
        link = {**record(kind={"const": "link"}, url=STRING), "required": ["url"]}
        schema = {**record(title=STRING), "required": ["title"], "oneOf": [upload, link]}
        self.declare("post", requestBody=body(schema, "multipart/form-data"))
        self.assertEqual(list(self.arguments()), ["title", "kind", "file", "url"])
        self.assertEqual(self.tools()["op"]["inputSchema"]["required"], ["title"])
        sent = self.send(title="a", kind="file", file={"text": "x", "name": "x.txt"})
        self.assertIn(b'name="file"; filename="x.txt"', sent.body)
        self.assertIn(b'name="kind"\r\n\r\nlink', self.send(title="a", kind="link", url="b").body)

    def test_a_string_is_quoted_in_each_type_of_json(self):
        for kind in ("application/x-amz-json-1.1", "application/a+JSON; v=2", "text/json"):
            with self.subTest(kind):
                self.declare("put", requestBody=body(STRING, kind))
                self.assertEqual(self.send(body="a").body, b'"a"')

    def test_xml_is_sent_as_text(self):
        self.declare("put", requestBody=body(record(a=STRING), "application/xml"))
        request = self.send(body="<a/>")
        self.assertEqual(request.body, b"<a/>")
        self.assertRegex(request.headers["Content-Type"], "^application/xml")


class Swagger(Reading):
    def declare(self, method="get", root=None, **operation):
        super().declare(method, root={"swagger": "2.0", **(root or {})}, **operation)

    def test_collection_formats(self):
        formats = {"csv": "a,b", "ssv": "a b", "tsv": "a\tb", "pipes": "a|b", "multi": "b"}
        parameters = [
            {"name": name, "in": "query", **STRINGS, "collectionFormat": name} for name in formats
        ]
        self.declare(parameters=[*parameters, {"name": "plain", "in": "query", **STRINGS}])
        request = self.send(**{name: ["a", "b"] for name in [*formats, "plain"]})
        self.assertEqual(request.query, {**formats, "plain": "a,b"})
        self.assertIn("multi=a&multi=b", request.path)

    def test_a_body_has_the_type_that_the_operation_consumes(self):
        root = {"consumes": ["text/plain", "application/json"]}
        self.declare("post", root, parameters=[parameter("b", "body", record(a=STRING))])
        self.assertEqual(self.send(a="x").body, b'{"a":"x"}')
        self.declare("post", root, parameters=[parameter("b", "body")], consumes=["text/plain"])
        self.assertEqual(self.send(body="# x").body, b"# x")

    def test_form_data_is_multipart_if_it_has_a_file(self):
        note = {"name": "note", "in": "formData", "type": "string"}
        self.declare("post", parameters=[note])
        self.assertEqual(self.send(note="x").body, b"note=x")
        self.declare("post", parameters=[note, {"name": "scan", "in": "formData", "type": "file"}])
        self.assertRegex(self.send(note="x").headers["Content-Type"], "^multipart/form-data")


if __name__ == "__main__":
    unittest.main()
