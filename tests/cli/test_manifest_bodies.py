"""Forms, multipart forms, text and files as bodies, read back by Python's own parsers."""

import base64
import email.policy
import json
import unittest
from email.parser import BytesParser
from urllib.parse import parse_qsl

from rest_api import Calling, param

EVERY_BYTE = bytes(range(256))
ENCODED = base64.b64encode(EVERY_BYTE).decode()
FILE = {"in": "body", "file": True}


def parts_of(request):
    """Each part's name, file name, type and bytes."""
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    message = BytesParser(policy=email.policy.HTTP).parsebytes(head + request.body)
    assert not message.defects, message.defects
    return [
        (
            part.get_param("name", header="Content-Disposition"),
            part.get_filename(),
            part["Content-Type"],
            part.get_payload(decode=True),
        )
        for part in message.iter_parts()
    ]


class Forms(Calling):
    def test_fields_are_escaped_and_nest(self):
        params = {
            "note": param("body"),
            "tag": param("body", "array"),
            "items": param("body", "array", style="deepObject"),
            "meta": param("body", "object", json=True),
            "absent": param("body"),
        }
        root = {"headers": {"Content-Type": "application/json"}}
        self.declare(root, method="POST", body="form", params=params)
        items = [{"price": {"amount": 5}, "tax": ["a"]}, {"gift": True, "none": None}]
        request = self.send(self.serve(), note="é +&=\n", tag=["a", ""], items=items, meta={"k": 1})
        self.assertEqual(
            request.headers.get_all("Content-Type"), ["application/x-www-form-urlencoded"]
        )
        self.assertEqual(
            parse_qsl(request.body.decode(), keep_blank_values=True, strict_parsing=True),
            [
                ("note", "é +&=\n"),
                ("tag", "a"),
                ("tag", ""),
                ("items[0][price][amount]", "5"),
                ("items[0][tax][0]", "a"),
                ("items[1][gift]", "true"),
                ("meta", '{"k":1}'),
            ],
        )

    def test_a_whole_form_is_an_object(self):
        params = {"v": param("body", "object", whole=True)}
        self.declare(method="POST", body="form", params=params)
        self.assertEqual(self.send(self.serve(), v={"a&": 1, "b": [2, 3]}).body, b"a%26=1&b=2&b=3")
        self.declare(method="POST", body="multipart", params=params)
        request = self.send(self.serve(), v={'a"\r\nX: y\\': "1"})
        self.assertEqual(parts_of(request), [("a%22%0D%0AX: y%5C", None, None, b"1")])


class Multipart(Calling):
    def setUp(self):
        super().setUp()
        params = {
            "title": param("body"),
            "ids": param("body", "array"),
            "meta": param("body", "object"),
            "style": param("body", contentType="text/css"),
            "file": {**FILE, "contentType": "image/png"},
            "more": {**FILE, "type": "array", "as": "more[]"},
        }
        self.declare(method="POST", body="multipart", params=params)
        self.session = self.serve("--mode", "full")

    def test_each_kind_of_part(self):
        more = [{"text": "a,b\r\n", "name": "é.csv", "type": "text/csv"}, "plain"]
        given = {"title": "é &", "ids": [1, {"a": 2}], "meta": {"k": None}, "style": "p{}"}
        request = self.send(self.session, **given, file={"base64": ENCODED}, more=more)
        self.assertEqual(
            parts_of(request),
            [
                ("title", None, None, "é &".encode()),
                ("ids", None, None, b"1"),
                ("ids", None, "application/json", b'{"a":2}'),
                ("meta", None, "application/json", b'{"k":null}'),
                ("style", None, "text/css", b"p{}"),
                ("file", "file", "image/png", EVERY_BYTE),
                ("more[]", "é.csv", "text/csv", b"a,b\r\n"),
                ("more[]", "more[]", "application/octet-stream", b"plain"),
            ],
        )

    def test_a_value_that_holds_an_earlier_body_is_one_part(self):
        earlier = b"\r\n" + self.send(self.session, title="a").body
        request = self.send(self.session, title=earlier.decode())
        self.assertEqual(parts_of(request), [("title", None, None, earlier)])

    def test_a_file_in_a_string_is_understood(self):
        request = self.send(self.session, file=json.dumps({"text": "x", "name": 'a".txt'}))
        self.assertEqual(parts_of(request), [("file", "a%22.txt", "image/png", b"x")])

    def test_no_path_is_read_and_bad_files_send_nothing(self):
        path = str(self.write("private.txt", "private"))
        for file, expected in [
            (path, "no path is read"),
            ("@private.txt", "no path is read"),
            ({"path": path}, "no path is read"),
            ({"name": path}, "no path is read"),
            ({"text": "a", "base64": "YQ=="}, "no path is read"),
            ([{"text": "a"}], "no path is read"),
            ({"base64": "not base64!"}, 'valid "base64"'),
            ({"text": "\ud800"}, "valid Unicode"),
            ({"text": "a", "name": "a\r\nb"}, "control characters"),
            ({"text": "a", "name": "../a"}, '".." as a part'),
            ({"text": "a", "type": "a/b\r\nX: y"}, "a media type"),
        ]:
            self.assertRefused(self.session, expected, file=file)
        self.assertEqual(
            parts_of(self.send(self.session, file={"text": path}))[0][3], path.encode()
        )

    def test_the_definition_is_clean_and_the_command_can_upload(self):
        tool = next(t for t in self.session.ask("tools/list")["tools"] if t["name"] == "op")
        shown = tool["inputSchema"]["properties"]
        self.assertEqual(list(shown["file"]["properties"]), ["text", "base64", "name", "type"])
        self.assertEqual(shown["more"], {"type": "array", "items": shown["file"]})
        self.call('--file={"text":"x"}')
        self.assertEqual(parts_of(self.api.asked[0]), [("file", "file", "image/png", b"x")])


class Whole(Calling):
    def sent(self, content_type, rules, value):
        params = {"v": {**rules, "whole": True}}
        self.declare(method="PUT", contentType=content_type, params=params)
        request = self.send(self.serve(), v=value)
        return request.headers["Content-Type"], request.body

    def test_a_string_is_text_unless_the_type_is_json(self):
        for content_type, expected in [
            ("text/markdown; charset=utf-8", 'é "\n'.encode()),
            ("application/x-ndjson", 'é "\n'.encode()),
            ("application/merge-patch+json", b'"\\u00e9 \\"\\n"'),
        ]:
            self.assertEqual(
                self.sent(content_type, param("body"), 'é "\n'), (content_type, expected)
            )

    def test_a_file_keeps_every_byte(self):
        sent = self.sent("application/zip", FILE, {"base64": ENCODED})
        self.assertEqual(sent, ("application/zip", EVERY_BYTE))
        sent = self.sent("application/zip", FILE, {"text": "a\0b", "type": "text/plain"})
        self.assertEqual(sent, ("text/plain", b"a\0b"))

    def test_files_that_differ_after_a_nul_have_their_own_cache_entries(self):
        params = {"v": {**FILE, "whole": True}}
        self.declare(method="POST", readOnly=True, cacheKey=["v"], params=params)
        session = self.serve()
        for text in ("\0a", "\0b", "\0a"):
            session.call("op", v={"text": text})
        self.assertEqual([request.body for request in self.api.asked], [b"\0a", b"\0b"])


if __name__ == "__main__":
    unittest.main()
