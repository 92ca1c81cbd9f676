"""mcpw slim, for remote entries."""

import json
import shutil
import stat
import sys
import unittest

from protected import Protected
from rest_api import HANG_UP, Api, reply
from test_slim import APPLY, TOOLS, Slimming

SECRET = "k3x9q7m2w5z8r1t4v6y0"
CLAUDE, GEMINI, CODEX = "~/.claude.json", "~/.gemini/settings.json", "~/.codex/config.toml"
BUDGET = "--result-budget", "2000"


def answer(request):
    if request.method != "POST":
        return reply(status=405)
    message = json.loads(request.body)
    if "id" not in message:
        return reply(status=202)
    results = {
        "initialize": {
            "protocolVersion": "2025-11-25",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "far", "version": "1"},
        },
        "tools/list": {"tools": TOOLS},
        "tools/call": {"content": [{"type": "text", "text": "done"}]},
    }
    result = results.get(message["method"])
    body = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
    return reply({"jsonrpc": "2.0", "id": message["id"], **body}, Content_Type="application/json")


class Remote(Slimming):
    def setUp(self):
        super().setUp()
        self.api = Api(self)
        self.api.script = [answer]
        self.url = f"http://127.0.0.1:{self.api.server_port}/mcp"
        self.state = self.home / ".local/state/mcpw"
        self.env["TOKEN"] = SECRET
        self.plain_folders()

    def sent(self):
        """What the server gets when the entry is started as its client would start it."""
        self.api.asked.clear()
        self.assertIn("get_1", self.listed())
        names = "Authorization", "X-Team"
        return {
            (each.path, str(each.query), *(each.headers[name] for name in names))
            for each in self.api.asked
        }

    def round_trip(self, name, content):
        path = self.write(name, content)
        before, sent = path.read_bytes(), self.sent()
        report = self.mcpw(*APPLY, *BUDGET, "-v")
        wrapped = path.read_bytes()
        self.assertIn(b'"serve"', wrapped, report.stdout)
        self.assertEqual(self.sent(), sent)
        self.assertNotIn(SECRET, report.stdout + report.stderr + self.mcpw("check").stdout)
        self.assertHas(self.plan()["a"], action="keep")
        for line in wrapped.decode().splitlines():
            self.assertNotIn(SECRET, line.partition('"serve"')[2].partition("]")[0])
        for own in filter(lambda each: each.is_file(), self.state.rglob("*")):
            if SECRET.encode() in own.read_bytes():
                self.assertEqual(own.parent.name, "backups")
                self.assertEqual(stat.S_IMODE(own.stat().st_mode), 0o600)
        self.mcpw("slim", "--undo")
        self.assertEqual(path.read_bytes(), before)

        self.mcpw(*APPLY, *BUDGET)
        shutil.rmtree(self.state / "wrapped")
        self.mcpw("slim", "--undo")
        self.assertNotRegex(path.read_text(), "mcpw|MCPW|env_vars")
        self.assertEqual(self.sent(), sent)
        if path.suffix == ".json":
            self.assertEqual(json.loads(path.read_text()), json.loads(before))
        path.unlink()

    def test_json_dialects(self):
        def headers(token):
            return {"headers": {"Authorization": f"Bearer {token}", "X-Team": "blue"}}

        url, hidden = self.url, f"{self.url}?key={SECRET}"
        nested = {"transport": {"type": "streamableHttp", "url": hidden}, "timeout": 90}
        cases = [
            (CLAUDE, "mcpServers", {"type": "http", "url": url, **headers("${TOKEN}")}),
            (CLAUDE, "mcpServers", {**headers(SECRET), "url": hidden, "type": "http"}),
            (GEMINI, "mcpServers", {"httpUrl": url + "?key=$TOKEN", "trust": True}),
            (GEMINI, "mcpServers", {"httpUrl": url, "includeTools": ["get_1"], **headers(SECRET)}),
            ("~/.cursor/mcp.json", "mcpServers", {"url": url, **headers("${env:TOKEN}")}),
            ("~/.cline/data/settings/cline_mcp_settings.json", "mcpServers", nested),
            ("~/.config/zed/settings.json", "context_servers", {"url": url, **headers(SECRET)}),
            (
                "~/.config/opencode/opencode.json",
                "mcp",
                {"type": "remote", "url": hidden, **headers("{env:TOKEN}")},
            ),
        ]
        for name, root, entry in cases:
            with self.subTest(name):
                self.round_trip(name, {root: {"a": entry}})

    def test_toml_layouts(self):
        for text in (
            f"[mcp_servers.a]\r\nbearer_token_env_var = 'TOKEN'\r\nurl = '{self.url}' # far\r\n"
            "http_headers = { X-Team = 'blue' }\r\n",
            f"[mcp_servers.a]\nurl = '{self.url}/{SECRET}'\n\n[mcp_servers.a.http_headers]\n"
            f"X-Team = 'blue'\nAuthorization = '{SECRET}'\n",
            f"[mcp_servers]\na = {{ bearer_token_env_var = 'TOKEN', url = '{self.url}', "
            "http_headers = { X-Team = 'blue' } }\n",
        ):
            with self.subTest(text):
                self.round_trip(CODEX, text)

    def test_a_variable_that_was_added_does_not_become_a_header(self):
        entry = {"httpUrl": self.url, "headers": {"X-Team": "blue"}}
        path = self.config(GEMINI, a=entry)
        self.assertHas(self.apply()["a"], action="wrap", mode="brief")
        wrapped = json.loads(path.read_text())
        wrapped["mcpServers"]["a"]["env"]["OTHER"] = SECRET
        self.write(path, wrapped)
        self.mcpw("slim", "--undo")
        self.assertEqual(json.loads(path.read_text())["mcpServers"]["a"], entry)

    def test_wrapped_and_unwrapped_are_one_server(self):
        entry = {"type": "http", "url": f"{self.url}?key={SECRET}", "headers": {"X-Team": "blue"}}
        for path in CLAUDE, GEMINI:
            self.config(path, a=entry)
        self.assertEqual([row["action"] for row in self.json(*APPLY)["servers"]], ["leave", "wrap"])
        self.assertEqual({row["name"] for row in self.json("scan")["servers"]}, {"a"})
        self.assertIn("done", self.mcpw("call", "--client", "gemini-cli", "a.get_1").stdout)

    def test_what_is_left_alone(self):
        entry = {"type": "http", "url": self.url}
        self.config(
            CLAUDE,
            signs={**entry, "oauth": {"clientId": "app"}},
            helper={**entry, "headersHelper": "true"},
            unknown={**entry, "caFile": "company.pem"},
            unset={**entry, "headers": {"X-Team": "${NONE:-blue}"}},
        )
        self.write(CODEX, f"[mcp_servers.lost]\nurl = '{self.url}'\n")
        self.env.update(ALL_PROXY=self.url, NO_PROXY="127.0.0.1")
        rows = self.plan(*BUDGET)
        reasons = {
            "signs": "signs in",
            "helper": "helper",
            "unknown": '"caFile"',
            "unset": "not set",
            "lost": "ALL_PROXY",
        }
        for name, reason in reasons.items():
            self.assertIn(reason, rows[name]["reason"])
        self.config(CLAUDE, a=entry)
        self.assertIn("gain nothing", self.plan()["a"]["reason"])
        denied = {"deniedMcpServers": [{"serverUrl": "https://*.example.com/*"}]}
        self.write(self.root / "etc/claude-code/managed-settings.json", denied)
        self.assertIn("by their URL", self.plan(*BUDGET)["a"]["reason"])

    def test_a_header_that_codex_may_omit(self):
        headers = "env_http_headers = { X-Team = 'TOKEN' }"
        self.write(CODEX, f"[mcp_servers.a]\nurl = '{self.url}'\n{headers}\n")
        self.assertIn('"env_http_headers" were unset', self.plan(*BUDGET)["a"]["reason"])

    def test_an_editor_with_network_settings_of_its_own(self):
        xdg = self.env["XDG_CONFIG_HOME"]
        apps = "~/Library/Application Support" if sys.platform == "darwin" else xdg
        zed = "~/.config/zed" if sys.platform == "darwin" else f"{xdg}/zed"
        proxy, lax = {"http.proxy": self.api.url}, {"http.proxyStrictSSL": False}
        cline = "~/.cline/data/settings/cline_mcp_settings.json"
        for config, root, folder, settings in (
            (".vscode/mcp.json", "servers", f"{apps}/Code/User", proxy),
            (".vscode/mcp.json", "servers", f"{apps}/Code/User/profiles/1", lax),
            ("~/.cursor/mcp.json", "mcpServers", f"{apps}/Cursor/User", lax),
            (cline, "mcpServers", f"{apps}/Windsurf/User", proxy),
            (".zed/settings.json", "context_servers", zed, {"proxy": self.api.url}),
        ):
            with self.subTest(config=config, folder=folder):
                kind = {"type": "streamableHttp"} if config == cline else {}
                path = self.write(config, {root: {"a": {"url": self.url, **kind}}})
                own, words = (
                    self.write(f"{folder}/settings.json", settings),
                    (*BUDGET, "--trust-project"),
                )
                self.assertIn(f'"{next(iter(settings))}" in', self.plan(*words)["a"]["reason"])
                self.write(own, "{")
                self.assertIn("may name a proxy", self.plan(*words)["a"]["reason"])
                self.write(own, {"http.proxy": "", "http.proxyStrictSSL": True})
                self.assertHas(self.plan(*words)["a"], action="wrap")
                path.unlink()

    def answer_at(self, path, response):
        self.api.play(lambda request: response if request.path == path else answer(request))

    def test_a_server_that_may_want_a_sign_in_for_calls(self):
        resource = "/.well-known/oauth-protected-resource"
        metadata, elsewhere = reply({"resource": self.url}), Api(self)
        entry = {"type": "http", "url": self.url, "headers": {"X-Team": "blue"}}
        self.config(CLAUDE, a=entry)
        for path, response, reason in (
            (resource, metadata, "mcpw login"),
            (resource + "/mcp", metadata, "mcpw login"),
            ("/.well-known/oauth-authorization-server", reply({"issuer": "x"}), "mcpw login"),
            (resource, reply(status=503), "metadata failed"),
            (resource, reply(status=429), "metadata failed"),
            (resource, HANG_UP, "metadata failed"),
            (resource, reply(status=302, Location=elsewhere.url), "metadata failed"),
        ):
            with self.subTest(path=path, response=response):
                self.answer_at(path, response)
                self.assertIn(reason, self.plan(*BUDGET)["a"]["reason"])
        self.assertEqual(elsewhere.asked, [])
        for response in reply(status=404), reply(b"<html>"):
            self.answer_at(resource, response)
            self.assertHas(self.plan(*BUDGET)["a"], action="wrap")
        self.answer_at(resource, metadata)
        for header in "Authorization", "X-API-Key":
            self.config(CLAUDE, a={**entry, "headers": {header: SECRET}})
            self.assertHas(self.plan(*BUDGET)["a"], action="wrap")

    def test_a_login_of_ours_lets_it_be_wrapped(self):
        remote = Protected()
        self.addCleanup(remote.stop)
        visit = "import sys, urllib.request\nurllib.request.urlopen(sys.argv[1])"
        browser = self.write("browser", f"#!{sys.executable}\n{visit}")
        browser.chmod(0o700)
        self.env["BROWSER"] = str(browser)
        self.config(CLAUDE, a={"type": "http", "url": remote.url})
        self.assertIn("mcpw login", self.plan(*BUDGET)["a"]["reason"])
        self.mcpw("login", "a")
        self.assertHas(self.apply(*BUDGET)["a"], action="wrap")
        self.assertIn("ask", self.listed())
        self.mcpw("logout", "a")
        self.mcpw("login", "a")
        self.assertIn("ask", self.listed())


if __name__ == "__main__":
    unittest.main()
