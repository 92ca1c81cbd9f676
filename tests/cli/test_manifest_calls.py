"""What a manifest's operations send, and what comes of the answers."""

import base64
import gzip
import json
import re
import signal
import threading
import unittest
from pathlib import Path
from urllib.parse import quote, quote_plus

from harness import wait_until
from rest_api import HANG_UP, Api, Calling, param, reply

TOKEN = 'k9/Zq+é "x"=&7741'
MASKED = "***masked-credential***"
BEARER = {"headers": {"Authorization": "Bearer ${API_TOKEN}"}}


class Requests(Calling):
    def test_each_value_goes_to_its_place(self):
        params = {
            "id": param("path"),
            "q": param("query"),
            "size": param("query", "integer", default=20, **{"as": "page[size]"}),
            "tag": param("query", "array"),
            "ids": param("query", "array", items={"type": "integer"}, separator=","),
            "trace": param("header", **{"as": "X-Trace"}),
            "title": param("body"),
            "absent": param("body"),
        }
        root = {"baseUrl": self.api.url + "/v1/", "headers": {"X-A": "1", "X-B": "1"}}
        self.declare(root, method="PUT", path="/a/{id}.json", params=params, headers={"x-b": "2"})
        self.call(
            *["--id=@h:1/é?x#y%2e", "--q=a&b=c d", "--tag=x", "--tag=y", "--ids=[1,2e1]"],
            *["--trace=t", '--title=a"\n'],
        )
        [request] = self.api.asked
        self.assertEqual(
            request.path,
            "/v1/a/%40h%3A1%2F%C3%A9%3Fx%23y%252e.json"
            "?q=a%26b%3Dc%20d&page%5Bsize%5D=20&tag=x&tag=y&ids=1%2C20",
        )
        self.assertEqual((request.method, request.body), ("PUT", b'{"title":"a\\"\\n"}'))
        sent = [request.headers.get_all(name) for name in ("X-Trace", "X-A", "X-B", "Content-Type")]
        self.assertEqual(sent, [["t"], ["1"], ["2"], ["application/json"]])

    def test_numbers_keep_their_bytes(self):
        big = "123456789012345678901234567890"
        params = {"n": param("query", "integer"), "data": param("body", "object")}
        self.declare(method="POST", params=params)
        data = f'{{"a":0.1,"b":{big},"c":1.50}}'
        self.api.play(lambda request: request.body)
        self.assertEqual(self.call(f"--n={big}", f"--data={data}"), f'{{"data":{data}}}')
        self.assertEqual(self.api.paths, [f"/things?n={big}"])

    def test_bodies_that_are_whole_or_empty(self):
        self.declare(method="POST", params={"v": param("body", "array", whole=True)})
        self.call("--v=[1]")
        self.call()
        sent = [(each.body, each.headers["Content-Type"]) for each in self.api.asked]
        self.assertEqual(sent, [(b"[1]", "application/json"), (b"", None)])

    def test_null_is_absent_unless_it_is_wanted(self):
        params = {"a": param("body"), "b": param("body", nullable=True), "c": param("query")}
        self.declare(method="PATCH", params=params)
        self.serve().call("op", a=None, b=None, c=None)
        self.assertEqual((self.api.paths, self.api.asked[0].body), (["/things"], b'{"b":null}'))

    def test_bad_arguments_send_nothing(self):
        params = {
            "id": param("path"),
            "note": param("header"),
            "q": param("query"),
            "n": param("query", "integer", minimum=1, maximum=9),
            "state": param("query", enum=["open", "closed"]),
            "ids": param("query", "array", items={"type": "integer"}),
            "tags": param("query", "array"),
        }
        self.declare(path="/a/{id}/b", params=params)
        cases = [
            *[({"id": bad}, "a name in a path") for bad in ("", ".", "..", "../x", "x\\..")],
            *[({"note": bad}, "line breaks") for bad in ("a\r\nX-Evil: 1", "a\nb", "a\r")],
            ({"q": "a\0b"}, "without NUL"),
            ({"q": "\ud800"}, "valid Unicode"),
            ({"id": None}, '"id" is missing'),
            ({"id": 7}, '"id" must be a string'),
            ({"n": 1.5}, "an integer"),
            ({"n": 0}, "at least 1"),
            ({"n": 10}, "at most 9"),
            ({"state": "shut"}, 'one of "open", "closed"'),
            ({"ids": [1, "2"]}, "each item is an integer"),
            ({"tags": [{}]}, "strings, numbers or booleans"),
            ({"stat": "open"}, 'did you mean "state"?'),
        ]
        session = self.serve()
        for arguments, expected in cases:
            with self.subTest(arguments):
                result = session.call("op", **{"id": "1", **arguments})
                self.assertTrue(result["isError"])
                self.assertIn(expected, result["content"][0]["text"])
        self.assertEqual(self.api.asked, [])

    def test_variables_are_needed_only_by_a_call(self):
        headers = {**BEARER["headers"], "X-Maybe": "${MAYBE:-}", "X-Lang": "${TONGUE:-en}"}
        self.declare({"baseUrl": "${API_URL}", "headers": headers})
        self.assertIn("op", self.mcpw("tools", "--manifest", "api.json").stdout)
        self.assertIn("the variable API_URL is not set", self.call(status=1))
        self.env.update(API_URL="https://", API_TOKEN="")
        self.assertIn("baseUrl is not an http", self.call(status=1))
        self.env["API_URL"] = self.api.url
        self.assertIn("the variable API_TOKEN is not set", self.call(status=1))
        self.env["API_TOKEN"] = "abcdefgh\r\nX-Evil: 1"
        self.assertIn("Authorization has a line break", self.call(status=1))
        self.env["API_TOKEN"] = "abcdefgh"
        self.call()
        [request] = self.api.asked
        self.assertEqual(
            [request.headers[name] for name in headers], ["Bearer abcdefgh", None, "en"]
        )

    def test_a_name_under_localhost_is_this_machine(self):
        host = f"app.localhost:{self.api.server_port}"
        self.declare({"baseUrl": f"http://{host}"})
        self.call()
        self.assertEqual(self.api.asked[0].headers["Host"], host)

    def test_redirects_stay_in_the_origin(self):
        other = Api(self)
        self.declare()
        self.api.play(reply(status=301, Location="/moved"), reply(status=302, Location=other.url))
        self.assertIn("the redirect was not followed", self.call(status=1))
        self.assertEqual((self.api.paths, other.asked), (["/things", "/moved"], []))


class Answers(Calling):
    def test_bodies_of_every_kind(self):
        self.declare(method="POST")
        cases = [
            (reply(status=204), "HTTP 204"),
            (reply(status=201, Location="/things/7"), "HTTP 201, Location: /things/7"),
            (reply(b"<p>", status=303, Location="/things/7"), "HTTP 303, Location: /things/7"),
            (reply(status=202, Location="/jobs?id=7"), "HTTP 202, Location: /jobs?id=7"),
            (reply({}, 201, Location="?id=7"), "{}\n[HTTP 201, Location: ?id=7]"),
            (reply(["/things/7"], 201, Location="/things/7"), '["/things/7"]'),
            (
                reply(status=202, Location="/f?sig=a1&id=7&X-Amz-Signature=b2&access_token=c3"),
                "HTTP 202, Location: /f?sig=***&id=7&X-Amz-Signature=***&access_token=***",
            ),
            (b"plain, not JSON", "plain, not JSON"),
            (b'\xef\xbb\xbf{ "a" : 1 }', '{ "a" : 1 }'),
            (reply(b"caf\xe9", Content_Type="text/plain; charset=ISO-8859-1"), "café"),
            (reply(gzip.compress(b"[1]"), Content_Encoding="gzip"), "[1]"),
        ]
        for answer, expected in cases:
            self.api.play(answer)
            self.assertEqual(self.call(), expected)
        self.assertIn("gzip", self.api.asked[0].headers["Accept-Encoding"])
        for kind, suffix in [("image/png", ".png"), ("application/x-thing", ".bin")]:
            self.api.play(reply(b"\x89\0\xff", Content_Type=kind))
            saved = Path(self.call().removeprefix("file: "))
            self.assertEqual((saved.read_bytes(), saved.suffix), (b"\x89\0\xff", suffix))

    def test_an_error_is_short_and_says_what_to_do(self):
        self.declare()
        page = b"<html><title>Gone fishing</title>" + b"<p>" * 9000
        cases = [
            (
                reply({"stack": "x" * 9000, "message": "No such id"}, 404),
                '404: message: "No such id"',
            ),
            (reply({"why": "bad date"}, 422), '422: {"why":"bad date"} (correct the arguments)'),
            (reply(page, 500, Content_Type="text/html"), "500: Gone fishing (try again later)"),
            (reply(b"a\n" * 9000, 401), "... (the user must check the credential)"),
        ]
        for answer, expected in cases:
            self.api.play(answer)
            text = self.call(status=1)
            self.assertIn(expected, text)
            self.assertLess(len(text), 900)
            self.assertEqual(len(self.api.asked), 1)


class Credentials(Calling):
    def setUp(self):
        super().setUp()
        self.env["API_TOKEN"] = TOKEN
        escaped = json.dumps(TOKEN)[1:-1]
        self.spellings = [
            *[TOKEN, quote(TOKEN), quote_plus(TOKEN), quote(quote(TOKEN, safe=""))],
            re.sub("%..", lambda escape: escape[0].lower(), quote(TOKEN, safe="")),
            *[escaped, escaped.replace("/", "\\/").replace("&", "\\u0026")],
        ]

    def test_an_echo_is_masked_in_results_refs_and_the_cache(self):
        params = {"v": param("query")}
        self.declare(BEARER, keep=["seen"], cacheKey=["v"], params=params)
        self.api.play({"seen": [f"<{each}>" for each in self.spellings], "more": TOKEN * 99})
        text = self.call("--v=1")
        ref = Path(text.partition("\nref: ")[2].splitlines()[0])
        self.assertEqual(json.loads(ref.read_text())["seen"], [f"<{MASKED}>"] * len(self.spellings))
        files = [path for path in self.home.rglob("*") if path.is_file() and path.stat().st_size]
        self.assertEqual(len(files), 2)
        self.assertNotIn("Zq", "".join(path.read_text() for path in files))

    def test_an_echo_is_masked_in_errors_also_where_they_are_cut(self):
        self.declare(BEARER)
        for spelling in self.spellings:
            self.api.play(reply(f"{'x' * 393} {spelling} said".encode(), 401))
            self.assertIn("x ***mas...", self.call(status=1))

    def test_a_credential_in_the_query(self):
        params = {"who": param("query", default="${API_TOKEN}")}
        self.declare(params=params, pagination={"style": "link", "maxPages": 2})
        listed = self.mcpw("tools", "--json", "--manifest", "api.json").stdout
        self.assertNotRegex(listed, "API_TOKEN|7741")
        self.api.play(
            lambda request: reply([request.path], Link="<?page=2>; rel=next"),
            lambda request: reply([request.path], Link=f"<{request.path}&x>; rel=next"),
        )
        self.assertIn(f'["/things?who={MASKED}","/things?page=2&who={MASKED}"]', self.call())
        self.assertEqual([request.query["who"] for request in self.api.asked], [TOKEN, TOKEN])
        self.api.play(
            lambda request: reply(status=302, Location=f"http://localhost:1/{quote(TOKEN)}")
        )
        self.assertIn("localhost:1/***", self.call(status=1))

    def test_which_variables_are_credentials(self):
        basic = base64.b64encode(b"me:0pen-sesame").decode()
        values = {"A": "7f3a9c0e7f3a9c0e", "B": "sw0rdfish", "PIN_KEY": "9021o555", "TEAM": "acme"}
        self.env.update(values, BASIC=basic)
        headers = {f"X-{i}": f"${{{name}}}" for i, name in enumerate(values)}
        self.declare({"headers": {**headers, "Authorization": "Basic ${BASIC}"}, "secrets": ["B"]})
        self.api.play([*values.values(), basic, "0pen-sesame"])
        self.assertEqual(json.loads(self.call()), [MASKED] * 3 + ["acme"] + [MASKED] * 2)

    def test_a_password_in_the_url(self):
        self.env["URL"] = self.api.url.replace("//", "//me:0pen-sesame@")
        self.declare({"baseUrl": "${URL}"})
        self.api.play(lambda request: [request.headers["Authorization"], "0pen-sesame"])
        self.assertEqual(json.loads(self.call()), [f"Basic {MASKED}", MASKED])

    def test_an_ordinary_credential_alters_no_data(self):
        self.declare(BEARER)
        for word in ("postgres", "Admin123", "my-project", "x7", "true", "20240501", "contraseña"):
            self.env["API_TOKEN"] = word
            data = {word: [word, f"{word}:16", f"/a/{word}/b", 20240501, True], "key": word}
            self.api.play(data)
            self.assertEqual(json.loads(self.call()), data)

    def test_an_ordinary_credential_is_masked_under_a_label_and_in_errors(self):
        self.declare(BEARER)
        self.env["API_TOKEN"] = "postgres"
        self.api.play({"password": "postgres", "sent": "Bearer postgres", "user": "postgres"})
        expected = {"password": MASKED, "sent": f"Bearer {MASKED}", "user": "postgres"}
        self.assertEqual(json.loads(self.call()), expected)
        self.api.play(reply(b"postgres is wrong", 401))
        self.assertIn(f"{MASKED} is wrong", self.call(status=1))

    def test_an_ordinary_credential_alters_no_location_file_or_path(self):
        self.env["API_TOKEN"] = "postgres"
        self.declare(BEARER, method="POST")
        self.api.play(reply(status=201, Location="/db/postgres/7"))
        self.assertEqual(self.call(), "HTTP 201, Location: /db/postgres/7")
        self.api.play(b"\0postgres\0")
        self.assertEqual(Path(self.call().removeprefix("file: ")).read_bytes(), b"\0postgres\0")
        self.declare(BEARER, path="/postgres.tar", download={"folder": "postgres"})
        self.assertEqual(json.loads(self.call())["path"], str(self.path("postgres/postgres.tar")))

    def test_a_binary_body_with_a_token_is_withheld_rather_than_corrupted(self):
        self.declare(BEARER)
        self.api.play(b"\0" + TOKEN.encode())
        self.assertIn("HTTP 200, but the body is withheld", self.call(status=1))


class Retries(Calling):
    def test_which_failures_are_tried_again(self):
        cases = [
            *[("GET", failure, 2) for failure in (429, 502, 503, 504, HANG_UP)],
            *[(method, failure, 2) for method in ("PUT", "DELETE") for failure in (503, HANG_UP)],
            *[(method, failure, 1) for method in ("POST", "PATCH") for failure in (503, HANG_UP)],
            ("POST", 429, 2),
            ("GET", 500, 1),
        ]
        for method, failure, attempts in cases:
            with self.subTest(method=method, failure=failure):
                self.declare(method=method)
                self.api.play(failure if failure is HANG_UP else reply(status=failure), {})
                text = self.call(status=2 - attempts)
                self.assertEqual(len(self.api.asked), attempts)
                self.assertEqual("may have taken effect" in text, attempts == 1 and method != "GET")

    def test_a_post_is_not_repeated_when_a_kept_connection_dies(self):
        self.declare(method="POST", params={"v": param("body", whole=True)})
        session = self.serve()
        for arguments in ({"v": "x"}, {}):
            self.api.play({}, HANG_UP, {})
            session.call("op", **arguments)
            self.assertTrue(session.call("op", **arguments)["isError"])
            self.assertEqual(len(self.api.asked), 2)

    def test_a_write_that_fails_on_its_retry_may_have_worked(self):
        self.declare(method="DELETE")
        for first, is_uncertain in [
            (HANG_UP, True),
            (reply(status=504), True),
            (reply(status=429), False),
        ]:
            self.api.play(first, reply(status=404))
            self.assertEqual("may have taken effect" in self.call(status=1), is_uncertain)

    def test_retries_end(self):
        self.declare({"retries": 2})
        self.api.play(reply(status=503))
        self.assertIn("HTTP 503", self.call(status=1))
        self.assertEqual(len(self.api.asked), 3)

    def test_retry_after_is_honoured(self):
        self.declare()
        dates = {
            "Date": "Wed, 21 Oct 2015 07:28:00 GMT",
            "Retry_After": "Wed, 21 Oct 2015 07:28:01 GMT",
        }
        self.api.play(reply(status=429, Retry_After=1), reply(status=503, **dates), {})
        self.call()
        first, second, third = (request.time for request in self.api.asked)
        self.assertGreater(min(second - first, third - second), 0.99)

    def test_a_long_wait_is_left_to_the_caller(self):
        self.declare()
        for asked, told in [("3600", "3600 s"), ("9" * 30, "2147483647 s")]:
            self.api.play(reply(status=429, Retry_After=asked))
            self.assertIn(f"HTTP 429 (try again in {told})", self.call(status=1))
            self.assertEqual(len(self.api.asked), 1)

    def test_a_timeout(self):
        over = threading.Event()
        self.addCleanup(over.set)
        self.declare({"timeoutMs": 200})
        self.api.play(lambda _: over.wait() and HANG_UP)
        self.assertIn("within 200 ms", self.call(status=1))

    def test_a_signal_ends_a_pause(self):
        self.declare()
        self.api.play(reply(status=429, Retry_After=19))
        process = self.start("call", "--manifest", "api.json", "api.op")
        wait_until(lambda: self.api.asked)
        process.send_signal(signal.SIGINT)
        self.assertNotEqual(process.wait(10), 0)
        self.assertEqual(len(self.api.asked), 1)

    def test_a_cancelled_call_is_not_tried_again(self):
        self.declare(params={"n": param("query", "integer")})
        self.api.play(reply(status=429, Retry_After=2), reply(status=429, Retry_After=3), {})
        session = self.serve()
        session.send("tools/call", {"name": "op", "arguments": {"n": 1}}, id="doomed")
        wait_until(lambda: self.api.asked)
        session.send("notifications/cancelled", {"requestId": "doomed"})
        session.call("op", n=2)
        self.assertEqual([request.query["n"] for request in self.api.asked], ["1", "2", "2"])


if __name__ == "__main__":
    unittest.main()
