"""What users stored with version 0.1.0 opens whole.

That release wrote or accepted the files in stored/v1, so they never change. @NAME@ stands for what
depends on the scratch folder or the port.
"""

import hashlib
import json

from harness import HERE, Machine
from protected import Protected
from rest_api import Calling, Session

STORED = HERE / "stored/v1"
STATE = "~/.local/state/mcpw"


def stored(name, **values):
    text = (STORED / name).read_text()
    for key, value in values.items():
        text = text.replace(f"@{key}@", str(value))
    return text


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


class TrustRecord(Machine):
    def test_consent_still_holds_and_survives_a_new_one(self):
        entry = '{"command":"./notes","env":{"MODE":"${HOME}"}}'
        digest = sha256(f"{len(bytes(self.project))}:{self.project}{entry}")
        self.config(".mcp.json", notes=json.loads(entry), other=self.server())
        self.write("notes", "#!/bin/sh\n: > ran\n").chmod(0o700)
        record = stored("trust.json", PROJECT=self.project, DIGEST=digest)
        path = self.write(f"{STATE}/trust.json", record)
        self.assertHas(self.scan()["other"], status="untrusted")
        self.assertTrue(self.path("ran").exists())
        self.assertEqual([each["name"] for each in self.json("trust")], ["other"])
        self.assertIn(json.loads(record)["consents"][0], json.loads(path.read_text())["consents"])


class TokenFile(Machine):
    def test_the_grant_is_sent_refreshed_and_revoked(self):
        remote = Protected()
        self.addCleanup(remote.stop)
        text = stored("oauth.json", ROOT=remote.root)
        grant = json.loads(text)
        remote.access[grant["accessToken"]] = remote.refresh[grant["refreshToken"]] = "read"
        self.write(f"{STATE}/oauth/{sha256(remote.url)}.json", text).chmod(0o600)
        self.config("~/.claude.json", wiki={"type": "http", "url": remote.url})
        self.assertHas(self.scan()["wiki"], status="ok")
        self.assertEqual(remote.seen("/token"), [])
        remote.access.clear()
        self.assertHas(self.scan()["wiki"], status="ok")
        (refresh,) = remote.seen("/token")
        self.assertHas(refresh, client_id="registered", resource=remote.root)
        self.assertHas(self.json("logout", "wiki"), revoked=True)
        self.assertEqual(remote.refresh, {})


class ManifestAndPolicy(Calling):
    def setUp(self):
        super().setUp()
        self.write("wiki.jsonc", stored("manifest.jsonc"))
        self.env.update(WIKI_URL=self.api.url, WIKI_TOKEN="k3x9q7m2w5z8r1t4")
        self.api.play({"id": 7, "title": "Home", "body": "word " * 999})

    def wiki(self, tool, *words):
        return self.mcpw("call", "--manifest", "wiki.jsonc", f"wiki.{tool}", *words).stdout

    def test_a_cached_read(self):
        self.mcpw("check", "--strict", "--manifest", "wiki.jsonc")
        for _ in range(2):
            self.assertIn('{"id":7}', self.wiki("page_get", "--id=7", "--version=3"))
        (asked,) = self.api.asked
        self.assertEqual(asked.query, {"space": "main", "version": "3"})
        self.assertEqual(asked.headers["Accept-Language"], "en")
        self.assertEqual(asked.headers["Authorization"], "Bearer k3x9q7m2w5z8r1t4")

    def test_pages(self):
        self.api.play({"data": [1], "next": "a", "more": True}, {"data": [2], "more": False})
        found = json.loads(self.wiki("search", "--kinds=page", "--kinds=blog"))
        self.assertEqual(found["data"], [1, 2])
        self.assertEqual(self.api.asked[1].query["kinds"], "page,blog")
        self.assertEqual(self.api.asked[1].body, b'{"after":"a"}')

    def test_a_write_and_a_download(self):
        self.api.play(b"data")
        self.wiki("page_put", '--page={"title":"New"}')
        (asked,) = self.api.asked
        self.assertEqual((asked.method, asked.body), ("PUT", b'{"title":"New"}'))
        self.assertEqual((asked.headers["X-Minor"], asked.query["notify"]), ("yes", "no"))
        saved = json.loads(self.wiki("logo"))
        self.assertHas(saved, path=str(self.path("got/logo.txt")), verified=True)

    def test_the_policy(self):
        policy = self.write("policy.jsonc", stored("policy.jsonc"))
        session = Session(self, "--manifest", "wiki.jsonc", "--policy", policy)
        self.assertIn("Pages have versions.", session.hello["instructions"])
        listed = {tool["name"] for tool in session.ask("tools/list")["tools"]}
        self.assertEqual(listed - {"read_ref"}, {"page_get"})
        kept = session.call("fetch", id="7")["content"][0]["text"]
        self.assertIn('"title":"Home"', kept)
        self.assertNotIn("word", kept)
