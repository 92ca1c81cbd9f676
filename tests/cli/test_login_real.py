"""Signing in with a real authorization server, oidc-provider, on loopback."""

import json
import re
import subprocess
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from harness import HERE, Machine, from_environment


class RealProvider(Machine):
    def setUp(self):
        modules = from_environment("MCPW_TEST_NPM")
        super().setUp()
        server = subprocess.Popen(
            ["node", HERE.parent / "real/provider.mjs", modules],
            env=self.env,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.kill)
        self.url = next(line.strip() for line in server.stdout if line.startswith("http"))
        self.visit = build_opener(ProxyHandler({}), HTTPCookieProcessor()).open
        self.enter()

    def enter(self, **more):
        self.config("~/.claude.json", notes={"type": "http", "url": self.url, **more})

    def control(self, name):
        with self.visit(self.url.removesuffix("mcp") + name, b"") as reply:
            return json.load(reply)

    def login(self, *args, status=0):
        """Fill in the provider's pages until it sends us back. Returns what mcpw says then."""
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.start("login", "notes", "--no-browser", *args, **pipes)
        url, form = next(line.strip() for line in process.stderr if "http" in line), None
        while True:
            with self.visit(url, form) as page:
                url, text = page.url, page.read().decode()
            if not (prompt := re.search(r'name="prompt" value="(\w+)"', text)):
                break
            form = urlencode({"prompt": prompt[1], "login": "user", "password": "any"}).encode()
        said = process.stderr.read()
        self.assertEqual(process.wait(), status, said)
        return said

    def status(self):
        return self.scan()["notes"]["status"]

    def grant_file(self):
        (path,) = self.home.glob(".local/state/mcpw/oauth/*.json")
        return path

    def test_from_registration_to_logout(self):
        self.assertEqual(self.status(), "auth")
        self.login()
        self.assertEqual(self.status(), "ok")
        refresh_tokens = set()
        for _ in range(2):
            self.control("expire")
            self.assertEqual(self.status(), "ok")
            refresh_tokens.add(json.loads(self.grant_file().read_text())["refreshToken"])
        self.assertEqual(len(refresh_tokens), 2)

        path = self.grant_file()
        grant = path.read_bytes()
        self.assertHas(self.json("logout", "notes"), revoked=True)
        path.write_bytes(grant)
        self.assertEqual(self.status(), "auth")
        self.assertEqual(
            " ".join(self.control("log")),
            "registered authorization_code refresh_token refresh_token revoked invalid_grant",
        )

    def test_a_client_that_was_registered_for_claude_code(self):
        self.enter(oauth={"clientId": "registered-by-hand"})
        self.login()
        self.assertEqual(self.status(), "ok")
        self.assertEqual(self.control("log"), ["authorization_code"])

    def test_an_unknown_resource_names_the_option(self):
        self.assertIn("--resource", self.login("--resource", "urn:other", status=1))
