"""mcpw login and logout, and the stored tokens in other commands."""

import base64
import json
import os
import shlex
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
import unittest
from pathlib import Path
from unittest.mock import patch
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener

from harness import MCPW, Machine
from protected import Protected
from reference import free_port

visit = build_opener(ProxyHandler({})).open
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


class Login(Machine):
    def setUp(self):
        super().setUp()
        self.remote = Protected()
        self.addCleanup(self.remote.stop)
        self.enter()
        self.store = self.home / ".local/state/mcpw/oauth"
        browser = self.write(
            "a browser",
            f"#!{sys.executable}\nimport sys, urllib.request\nurllib.request.urlopen(sys.argv[1])",
        )
        browser.chmod(0o700)
        self.env["BROWSER"] = str(browser)

    def enter(self, **more):
        self.config("~/.claude.json", wiki={"type": "http", "url": self.remote.url, **more})

    def mcpw(self, *args, **options):
        done = super().mcpw(*args, **options)
        for secret in self.remote.secrets:
            self.assertNotIn(secret, done.stdout + done.stderr)
        return done

    def row(self, *args):
        (row,) = self.scan(*args).values()
        return row

    def start_login(self):
        """A login that waits for its user, and the URL that it printed."""
        process = self.start("login", "wiki", "--no-browser", **PIPES)
        url = next(line.strip() for line in process.stderr if "http" in line)
        return process, url, dict(parse_qsl(urlsplit(url).query))

    def test_login_then_scan(self):
        access = self.json("login", "wiki")
        self.assertHas(access, server="wiki", issuer=self.remote.root, scope="read", signedIn=True)
        self.assertHas(self.row(), status="ok")
        self.assertHas(self.row("--url", self.remote.url), status="ok")
        (exchange,) = self.remote.seen("/token")
        self.assertHas(exchange, resource=self.remote.root, client_id="registered")

    def test_the_auth_row_gives_the_command(self):
        stack = self.config("my stack.json", **{"it's": {"url": self.remote.url}})
        for selection in [(), ("--config", stack), ("--url", self.remote.url)]:
            self.remote.log.clear()
            row = self.row(*selection)
            self.assertHas(row, status="auth")
            self.assertEqual({path for path, _ in self.remote.log}, {"/mcp"})
            command = shlex.split(row["hint"].split("`")[1])
            self.mcpw(*command[1:])
            self.assertHas(self.row(*selection), status="ok")
            self.mcpw("logout", *command[2:])
        self.assertNotIn("hunter2", self.row("--url", self.remote.url + "?k=hunter2")["hint"])

    def test_other_commands_give_the_command_too(self):
        for command in (["tools", "wiki"], ["call", "wiki.x"], ["lint"]):
            done = self.mcpw(*command, status=1)
            self.assertIn("mcpw login wiki", done.stdout + done.stderr)

    def test_refresh_rotates(self):
        self.mcpw("login", "wiki")
        for refreshes in (1, 2):
            self.remote.access.clear()
            self.assertHas(self.row(), status="ok")
            self.assertEqual(len(self.remote.seen("/token")), 1 + refreshes)

    def test_processes_share_one_refresh(self):
        self.mcpw("login", "wiki")
        self.remote.access.clear()
        self.remote.before_refusal = threading.Barrier(4, timeout=60).wait
        for scan in [self.start("scan", "--json", **PIPES) for _ in range(4)]:
            self.assertHas(json.loads(scan.communicate()[0])["servers"][0], status="ok")
        self.assertEqual(len(self.remote.seen("/token")), 2)

    def interrupt_a_refresh(self, *command):
        """Ctrl-C once the issuer has spent the grant. It answers when the event is set."""
        spent, may_answer = threading.Event(), threading.Event()
        self.addCleanup(may_answer.set)
        self.remote.access.clear()
        self.remote.before_tokens = lambda: (spent.set(), may_answer.wait())
        process = self.start(*command, **PIPES)
        self.assertTrue(spent.wait(60))
        process.send_signal(signal.SIGINT)
        return process, may_answer

    def test_ctrl_c_during_a_refresh_keeps_the_grant(self):
        self.mcpw("login", "wiki")
        for command in (["scan"], ["lint"], ["tools", "wiki"], ["call", "wiki.ask"]):
            process, may_answer = self.interrupt_a_refresh(*command)
            time.sleep(0.2)
            may_answer.set()
            self.assertEqual(process.wait(), -signal.SIGINT)
            self.assertHas(self.row(), status="ok")

    def test_ctrl_c_does_not_wait_for_a_silent_issuer(self):
        self.mcpw("login", "wiki")
        process, _ = self.interrupt_a_refresh("scan")
        self.assertEqual(process.wait(15), -signal.SIGINT)

    def test_an_outage_keeps_the_grant(self):
        self.mcpw("login", "wiki")
        self.remote.access.clear()
        self.remote.token_failure = 503
        self.assertHas(self.row(), status="error")
        self.remote.token_failure = None
        self.assertHas(self.row(), status="ok")

    def test_a_dead_grant_opens_no_browser(self):
        self.mcpw("login", "wiki")
        self.remote.access.clear()
        self.remote.refresh.clear()
        self.assertHas(self.row(), status="auth", hint="sign in with `mcpw login wiki`")
        self.assertEqual(len(self.remote.seen("/authorize")), 1)

    def test_step_up(self):
        self.mcpw("login", "wiki")
        self.remote.needs["initialize"] = "write"
        self.assertHas(self.row(), status="auth")
        self.assertHas(self.json("login", "wiki"), scope="read write")
        self.assertHas(self.row(), status="ok")

    def test_legacy_sse(self):
        for transport in ("sse", "auto"):
            selection = ("--url", self.remote.root + "/sse", "--transport", transport)
            self.assertHas(self.row(*selection), status="auth")
            self.mcpw("login", *selection)
            self.assertHas(self.row(*selection), status="ok")
            self.remote.access.clear()
            self.assertHas(self.row(*selection), status="ok")
            self.mcpw("logout", *selection)

    def test_logout(self):
        self.mcpw("login", "wiki")
        self.assertHas(self.json("logout", "wiki"), signedIn=False, revoked=True)
        self.assertEqual((self.remote.refresh, list(self.store.glob("*.json"))), ({}, []))
        self.assertHas(self.row(), status="auth")
        self.assertIn("not signed in", self.mcpw("logout", "wiki").stdout)

    def test_the_store_is_private(self):
        self.mcpw("login", "wiki")
        self.assertEqual(stat.S_IMODE(self.store.stat().st_mode), 0o700)
        self.assertEqual({stat.S_IMODE(p.stat().st_mode) for p in self.store.iterdir()}, {0o600})

    def test_a_newer_store_stays_and_a_damaged_one_is_replaced(self):
        self.mcpw("login", "wiki")
        (path,) = self.store.glob("*.json")
        path.write_text('{"version": 2}')
        for command in ("login", "logout"):
            self.assertIn("newer mcpw", self.mcpw(command, "wiki", status=1).stderr)
        self.assertIn("newer mcpw", self.row()["error"])
        self.assertEqual(path.read_text(), '{"version": 2}')
        path.write_text('{"vers')
        self.mcpw("login", "wiki")
        self.assertHas(self.row(), status="ok")

    def test_preconfigured_clients(self):
        self.env["MINE"] = "s3 cr:et"
        self.remote.secrets.append("s3 cr:et")
        basic = "Basic " + base64.b64encode(b"me:s3%20cr%3Aet").decode()
        self.mcpw("login", "wiki", "--client-id", "me", "--client-secret-env", "MINE")
        self.mcpw("login", "wiki")
        self.mcpw("logout", "wiki")
        # Claude Code refuses an array of scopes, so this entry is in a file of no known client.
        oauth = {"clientId": "me", "clientSecret": "${MINE}", "scopes": ["read", "x"]}
        config = self.config("other.json", wiki={"url": self.remote.url, "oauth": oauth})
        self.assertHas(self.json("login", "--config", config, "wiki"), scope="read x")
        self.assertEqual([form["header"] for form in self.remote.seen("/token")], [basic] * 3)
        self.assertEqual(self.remote.seen("/register"), [])

    def test_an_own_header_is_left_alone(self):
        self.mcpw("login", "wiki")
        self.enter(headers={"authorization": "Bearer mine"})
        self.assertNotIn("mcpw login", self.row()["hint"])
        self.assertHas(self.remote.seen("/mcp")[-1], header="Bearer mine")
        self.assertIn("Authorization header", self.mcpw("login", "wiki", status=1).stderr)

    def test_a_refused_key_is_not_blamed_on_oauth(self):
        self.enter(url=self.remote.root + "/keyed", headers={"X-Api-Key": "mine"})
        self.assertIn("entry's headers", self.row()["hint"])

    def test_ctrl_c_ends_the_wait(self):
        process, _, _ = self.start_login()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)

    def test_picking_the_server(self):
        self.config(".mcp.json", theirs={"type": "http", "url": self.remote.url}, own=self.server())
        self.assertIn("not contacted", self.mcpw("login", "theirs", status=1).stderr)
        self.assertIn("no URL", self.mcpw("login", "own", status=1).stderr)
        self.assertIn('"wiki"', self.mcpw("login", "wiky", status=1).stderr)
        self.mcpw("login", "wiki", "--port", "65536", status=2)
        self.assertEqual(self.remote.log, [])

    def test_stray_requests_change_nothing(self):
        process, url, asked = self.start_login()
        redirect = asked["redirect_uri"]
        with socket.create_connection(("127.0.0.1", urlsplit(redirect).port)):
            for stray in ("", "x", "?code=a&state=b", "?error=access_denied"):
                with self.assertRaises(HTTPError) as refusal:
                    visit(redirect + stray)
                refusal.exception.close()
            visit(url).close()
            self.assertEqual(process.wait(), 0)

    def test_a_refusal_stays_text(self):
        process, _, asked = self.start_login()
        query = {"state": asked["state"], "error": "denied", "error_description": "<b>\x1b[2J"}
        with visit(asked["redirect_uri"] + "?" + urlencode(query)) as page:
            self.assertNotIn(b"<b>", page.read())
        message = process.stderr.read()
        self.assertIn("denied: <b>", message)
        self.assertNotIn("\x1b", message)
        self.assertEqual(process.wait(), 1)

    def test_an_echoed_code_is_masked(self):
        self.remote.token_failure = 400
        self.assertIn("no authorization_code ***", self.mcpw("login", "wiki", status=1).stderr)

    def test_bad_metadata_reaches_no_browser(self):
        good = self.remote.issuer
        for change, reason in [
            ({"authorization_endpoint": f"file://{self.root.parent}/page"}, "no http(s) URL"),
            ({"code_challenge_methods_supported": ["plain"]}, "PKCE"),
            ({"issuer": self.remote.root + "/other"}, "another issuer"),
            ({"issuer": self.remote.root + "?tenant=other"}, "another issuer"),
            ({"issuer": self.remote.root.upper()}, "another issuer"),
            ({"registration_endpoint": None}, "--client-id"),
        ]:
            self.remote.issuer = {**good, **change}
            self.assertIn(reason, self.mcpw("login", "wiki", status=1).stderr)
        self.assertEqual(self.remote.seen("/authorize"), [])

    def way_out(self):
        """The options that a refused login names."""
        return shlex.split(self.mcpw("login", "wiki", status=1).stderr.split("`")[1])

    def test_a_refusal_names_an_option_that_is_remembered(self):
        for document, key, value in [
            (self.remote.issuer, "code_challenge_methods_supported", None),
            (self.remote.issuer, "issuer", "http://localhost:9/it's"),
            (self.remote.about, "resource", "api://wiki"),
        ]:
            with self.subTest(key), patch.dict(document, {key: value}):
                self.remote.log.clear()
                options = self.way_out()
                self.assertEqual(self.remote.seen("/authorize"), [])
                self.mcpw("login", "wiki", *options)
                self.remote.access.clear()
                self.assertHas(self.row(), status="ok")
                self.mcpw("login", "wiki")
                self.mcpw("logout", "wiki")
                self.assertEqual(self.way_out(), options)

    def test_an_option_accepts_no_more_than_it_says(self):
        with patch.dict(self.remote.issuer, code_challenge_methods_supported=["plain"]):
            self.mcpw("login", "wiki", "--assume-pkce", status=1)
        self.remote.issuer["issuer"] = "http://localhost:9/a"
        self.mcpw("login", "wiki", "--accept-issuer", "http://localhost:9/b", status=1)
        self.assertEqual(self.remote.seen("/authorize"), [])

    def test_a_client_does_not_follow_its_issuers_name_elsewhere(self):
        self.mcpw("login", "wiki", "--client-id", "me")
        other = Protected()
        self.addCleanup(other.stop)
        other.issuer["issuer"] = self.remote.root
        self.remote.about["authorization_servers"] = [other.root]
        self.mcpw("login", "wiki", *self.way_out())
        self.assertHas(other.seen("/token")[0], client_id="registered")

    def test_a_refresh_drops_a_refused_resource_for_good(self):
        self.remote.refuses_resource_in_refresh = True
        self.mcpw("login", "wiki")
        for _ in range(2):
            self.remote.access.clear()
            self.assertHas(self.row(), status="ok")
        sent = ["resource" in form for form in self.remote.seen("/token")]
        self.assertEqual(sent, [True, True, False, False])

    def test_offline_access_asks_for_consent_but_not_of_entra(self):
        self.mcpw("login", "wiki")
        self.remote.issuer["scopes_supported"] = ["offline_access"]
        self.mcpw("login", "wiki")
        self.remote.issuer["cloud_instance_name"] = "microsoftonline.com"
        self.mcpw("login", "wiki")
        prompts = [query.get("prompt") for query in self.remote.seen("/authorize")]
        self.assertEqual(prompts, [None, "consent", None])

    def redirect(self, *args):
        self.mcpw("login", "wiki", *args)
        return self.remote.seen("/authorize")[-1]["redirect_uri"]

    def test_an_entrys_client_gets_the_redirect_of_its_ai_client(self):
        port = free_port()
        self.enter(oauth={"clientId": "me", "callbackPort": port})
        self.assertEqual(self.redirect(), f"http://localhost:{port}/callback")
        mine = f"http://127.0.0.1:{port}"
        self.assertEqual(self.redirect("--redirect-uri", mine), mine)
        self.assertEqual(self.redirect(), mine)
        self.assertEqual(self.redirect("--client-id", "other"), mine + "/callback")

    def test_an_entry_may_name_its_redirect(self):
        uri = f"http://localhost:{free_port()}/back"
        entry = {"url": self.remote.url, "oauth": {"clientId": "me", "redirectUri": uri}}
        self.config("~/.gemini/settings.json", wiki=entry)
        self.assertEqual(self.redirect("--client", "gemini-cli"), uri)

    def test_a_redirect_must_lead_here(self):
        for uri in ("http://localhost.invalid/", "http://localhost:65536", "http://localhost/?a"):
            done = self.mcpw("login", "wiki", "--redirect-uri", uri, status=2)
            self.assertIn("redirect URI", done.stderr)

    def test_an_entry_may_name_the_metadata(self):
        self.remote.failing = {"/.well-known/oauth-authorization-server": 404}
        self.enter(oauth={"authServerMetadataUrl": self.remote.root + "/missing"})
        self.assertIn("/missing (HTTP 404)", self.mcpw("login", "wiki", status=1).stderr)
        self.enter(
            oauth={"authServerMetadataUrl": self.remote.root + "/oauth-authorization-server"}
        )
        self.assertHas(self.json("login", "wiki"), issuer=self.remote.root)

    def test_codex_names_the_resource_and_the_scopes(self):
        keys = f'url = "{self.remote.url}"\noauth_resource = "api://w"\nscopes = ["read", "x"]'
        self.write("~/.codex/config.toml", f"[mcp_servers.wiki]\n{keys}\n")
        self.mcpw("login", "wiki", "--client", "codex")
        self.assertHas(self.remote.seen("/authorize")[0], resource="api://w", scope="read x")
        self.assertHas(self.remote.seen("/token")[0], resource="api://w")

    def test_endpoints_are_not_guessed_for_a_server_with_metadata(self):
        issuer = "/.well-known/oauth-authorization-server"
        for failing, reason in [
            ({"/about": 404, issuer: 404}, "has no metadata"),
            ({"/about": 503, issuer: 404}, "HTTP 503"),
            ({issuer: 429}, "try again later"),
        ]:
            self.remote.failing = failing
            self.assertIn(reason, self.mcpw("login", "wiki", status=1).stderr)
        self.assertEqual(self.remote.seen("/register"), [])

    def test_only_bearer_tokens_are_used(self):
        self.remote.token_type = "DPoP"
        self.assertIn("no bearer token", self.mcpw("login", "wiki", status=1).stderr)
        self.remote.token_type = "bearer"
        self.mcpw("login", "wiki")

    def test_a_client_metadata_url_has_a_path(self):
        done = self.mcpw("login", "wiki", "--client-metadata-url", "https://a.test", status=2)
        self.assertIn("have a path", done.stderr)

    def test_c_example(self):
        example = Path(MCPW).parents[1] / "examples/login"
        with subprocess.Popen([example, "wiki"], env=self.env, cwd=self.project, **PIPES) as run:
            visit(run.stderr.readline().split()[1]).close()
            self.assertEqual(run.stdout.read(), f"signed in through {self.remote.root}\n")

    @unittest.skipUnless("MCPW_LIBRARY" in os.environ, "the library cannot be loaded")
    def test_python(self):
        import mcpw

        def browse(url):
            threading.Thread(target=lambda: visit(url).close()).start()

        machine = {"env": self.env, "cwd": self.project}
        with self.assertRaises(ZeroDivisionError):
            mcpw.login("wiki", open_url=lambda _: 1 / 0, **machine)
        with self.assertRaisesRegex(mcpw.Error, "did not come back"):
            mcpw.login("wiki", open_url=lambda _: None, timeout=0.01, **machine)
        self.assertEqual(mcpw.login("wiki", open_url=browse, **machine).scope, "read")
        self.assertHas(self.row(), status="ok")
        self.assertTrue(mcpw.logout("wiki", **machine).revoked)

        issuer = "http://localhost:9"
        self.remote.issuer.update(issuer=issuer, code_challenge_methods_supported=None)
        options = {"accept_issuer": issuer, "assume_pkce": True, "resource": "api://wiki"}
        mcpw.login("wiki", open_url=browse, redirect_uri="http://localhost/a", **options, **machine)
        asked = self.remote.seen("/authorize")[-1]
        self.assertHas(asked, resource="api://wiki")
        self.assertRegex(asked["redirect_uri"], r"^http://localhost:\d+/a$")
