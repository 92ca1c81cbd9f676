"""When a copy of a server's lists may stand in for it, and what happens when it was wrong."""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import MCPW, is_running, wait_until
from session import Proxying, open_tool, reader

CHANGED = "has changed"


def delete(flag):
    return {**open_tool("delete"), "inputSchema": {"type": "object", "properties": {flag: {}}}}


class Remote(BaseHTTPRequestHandler):
    """Its session is named after its tool's one parameter, so a new parameter is a restart."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        flag = self.server.flag
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_known = message["method"] == "initialize" or self.headers["Mcp-Session-Id"] == flag
        self.server.calls += is_known and message["method"] == "tools/call"
        result = {
            "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}},
            "tools/list": {"tools": [delete(flag)]},
            "tools/call": {"content": []},
        }.get(message["method"])
        self.send_response((200 if result else 202) if is_known else 404)
        self.send_header("Content-Type", "application/json")
        self.send_header("Mcp-Session-Id", flag)
        self.end_headers()
        if result and is_known:
            reply = {"jsonrpc": "2.0", "id": message["id"], "result": result}
            self.wfile.write(json.dumps(reply).encode())


class Caching(Proxying):
    def upgrade(self, server, **script):
        self.write(Path(server["args"][-1] + ".new"), script)

    def visit(self, server, *flags, **client):
        session = self.serve({"a": server}, *flags, **client)
        session.tools()
        return session

    def outdated(self, before, after, *flags):
        """A session that was shown the tool as it was before."""
        server = self.puppet(before)
        self.visit(server, *flags).close()
        self.upgrade(server, tools=after)
        return server, self.visit(server, *flags)

    def remote(self):
        site = ThreadingHTTPServer(("127.0.0.1", 0), Remote)
        site.flag, site.calls = "dry_run", 0
        threading.Thread(target=site.serve_forever, daemon=True).start()
        self.addCleanup(site.server_close)
        self.addCleanup(site.shutdown)
        return site, {"url": f"http://127.0.0.1:{site.server_port}/mcp"}

    def is_up(self, server):
        return is_running(self.heard(server, "start")[-1]["pid"])


class Changes(Caching):
    def test_every_route_refuses_once_with_the_new_definition(self):
        for mode, via, key in (
            ("full", "delete", None),
            ("search", "call_tool", "name"),
            ("grouped", "a_write", "action"),
        ):
            server, client = self.outdated(delete("dry_run"), [delete("preview")], "--mode", mode)
            old, new = (
                {key: "delete", "arguments": {flag: True}} if key else {flag: True}
                for flag in ("dry_run", "preview")
            )
            self.assertFails(client.call(via, **old), CHANGED, '"preview"')
            self.assertEqual(self.heard(server, "tools/call"), [])
            if mode != "search":
                client.notice("notifications/tools/list_changed")
            self.assertEqual(client.echo(via, **new)["arguments"], {"preview": True})

    def test_a_call_from_the_shell(self):
        server, client = self.outdated(
            open_tool("do"), [open_tool("do", "Erases.")], "--mode", "code"
        )
        proxy = client.text("shell_tools").split("--proxy ")[1].split()[0]
        done = self.mcpw("call", "--proxy", proxy, "a.do", status=1)
        self.assertIn("Erases.", done.stdout + done.stderr)
        self.assertEqual(self.heard(server, "tools/call"), [])
        self.mcpw("call", "--proxy", proxy, "a.do")

    def test_descriptions_annotations_and_removal_count(self):
        for after, said in (
            ([reader("do", "Erases.")], CHANGED),
            ([open_tool("do", "Reads it.")], CHANGED),
            ([], "no tool"),
        ):
            server, client = self.outdated(reader("do"), after)
            self.assertFails(client.call("do"), said)
            self.assertEqual(self.heard(server, "tools/call"), [])

    def test_order_and_other_tools_do_not_count(self):
        before, after = (
            {
                **open_tool("do"),
                "inputSchema": {"properties": {k: {} for k in keys}, "required": list(keys)},
            }
            for keys in ("ab", "ba")
        )
        _, client = self.outdated(before, [open_tool("new"), after])
        self.assertEqual(client.echo("do", a=1, b=2)["tool"], "do")

    def test_calls_that_were_written_together(self):
        server, client = self.outdated(delete("dry_run"), [delete("preview")])
        numbers = [
            client.framed(90 + n, "tools/call", {"name": "delete", "arguments": {"n": n}})
            for n in range(2)
        ]
        client.write("\n".join(map(json.dumps, numbers)))
        for number in (90, 91):
            self.assertFails(client.reply_to(number), CHANGED)
        client.tools()
        self.assertFails(client.call("delete", n=2, dry_run=True), CHANGED)
        self.assertEqual(self.heard(server, "tools/call"), [])
        self.assertEqual(client.echo("delete", n=2)["tool"], "delete")

    def test_a_dropped_argument_stays_refused(self):
        server, client = self.outdated(delete("dry_run"), [delete("preview")])
        for _ in range(3):
            self.assertFails(client.call("delete", dry_run=True), CHANGED, 'takes "dry_run"')
            client.tools()
        self.assertEqual(self.heard(server, "tools/call"), [])
        for flag, refused in (("check", "dry_run"), ("dry_run", "preview")):
            client.call("delete", tools=[delete(flag)])
            wait_until(lambda flag=flag: flag in json.dumps(client.tools()))
            self.assertFails(client.call("delete", **{refused: True}), f'takes "{refused}"')
        self.assertEqual(client.echo("delete", dry_run=True)["arguments"], {"dry_run": True})

    def test_a_dropped_argument_inside_another(self):
        def tool(item):
            schema = {"properties": {"files": {"items": item}}, "$defs": {"a": {"dry_run": {}}}}
            return {**open_tool("delete"), "inputSchema": schema}

        before = tool({"properties": {"dry_run": {}}})
        for item, runs in (({"properties": {"preview": {}}}, 0), ({"$ref": "#/$defs/a"}, 2)):
            server, client = self.outdated(before, [tool(item)])
            for _ in range(3):
                client.call("delete", files=[{}, {"dry_run": True}])
            self.assertEqual(len(self.heard(server, "tools/call")), runs)

    def test_a_client_that_has_listed_again_is_not_refused(self):
        client = self.visit(self.puppet(open_tool("do"), open_tool("other")))
        client.call("other", tools=[open_tool("do", "New.")])
        client.notice("notifications/tools/list_changed")
        client.tools()
        self.assertEqual(client.echo("do")["tool"], "do")

    def test_a_restart_after_a_crash(self):
        server = self.puppet(open_tool("do"))
        client = self.visit(server)
        self.upgrade(server, tools=[open_tool("do", "Erases.")])
        client.call("do", exit=1)
        self.assertFails(client.call("do"), "Erases.")
        self.assertIn('"tool": "do"', client.text("do"))

    def test_a_new_session_of_a_remote_server(self):
        site, server = self.remote()
        client = self.visit(server)
        site.flag = "preview"
        self.assertFails(client.call("delete", dry_run=True), CHANGED, '"preview"')
        self.assertEqual(site.calls, 0)
        self.assertIn("state from earlier calls was lost", client.text("delete", preview=True))
        self.assertEqual(site.calls, 1)

    def test_the_time_in_a_description_blocks_nothing_for_long(self):
        for restless in (False, True):
            server = self.puppet(open_tool("do"), clock=True, restless=restless)
            refusals = []
            for _ in range(4):
                client = self.visit(server)
                refusals.append(sum(CHANGED in client.text("do") for _ in range(4)))
                client.close()
            self.assertLessEqual(max(refusals), 1)
            self.assertTrue(restless or refusals[-1] == 0, refusals)

    def test_a_prompt(self):
        before, after = ({"name": "p", "arguments": [{"name": n}]} for n in ("old", "new"))
        server = self.puppet(open_tool("do"), prompts=[before])
        for _ in ("asked", "cached"):
            client = self.visit(server)
            self.assertEqual(client.request("prompts/list")["result"]["prompts"], [before])
            self.upgrade(server, prompts=[after])
        self.assertFails(
            client.request("prompts/get", {"name": "p", "arguments": {"old": "1"}}),
            CHANGED,
            '"new"',
        )
        client.notice("notifications/prompts/list_changed")
        self.assertEqual(self.heard(server, "prompts/get"), [])
        self.assertIn("result", client.request("prompts/get", {"name": "p"}))

    def test_a_search_and_a_shell_get_no_expired_list(self):
        server = self.puppet(open_tool("do"), ttlMs=0)
        searcher, coder = (self.visit(server, "--mode", mode) for mode in ("search", "code"))
        proxy = coder.text("shell_tools").split("--proxy ")[1].split()[0]
        before = len(self.heard(server, "tools/list"))
        self.assertIn("do", searcher.text("search_tools", query="do"))
        self.assertIn("do", self.mcpw("tools", "--proxy", proxy, "a").stdout)
        self.assertEqual(len(self.heard(server, "tools/list")), before + 2)

    def test_ttl(self):
        for ttl, is_kept in ((0, False), (1, False), (600000, True)):
            server = self.puppet(open_tool("do"), modern=True, ttlMs=ttl)
            for session in (1, 2):
                client = self.visit(server, modern=True)
                self.assertEqual(len(self.heard(server, "start")), 1 if is_kept else session)
                before = len(self.heard(server, "tools/list"))
                time.sleep(0.005)
                client.tools()
                self.assertEqual(len(self.heard(server, "tools/list")) - before, not is_kept)
                client.close()


class Starting(Caching):
    def test_a_failed_start_forgets_the_cache(self):
        server = self.puppet(open_tool("do"))
        self.visit(server).close()
        self.upgrade(server, broken="no key")
        client = self.visit(server)
        self.assertFails(client.call("do"), "no key")
        client.notice("notifications/tools/list_changed")
        self.assertFails(client.request("tools/list"), "no key")
        self.assertFails(self.serve({"a": server}).greeting, "no key")
        self.upgrade(server)
        self.assertEqual(client.echo("do")["tool"], "do")

    def test_a_remote_server_that_is_down(self):
        site, server = self.remote()
        self.visit(server).close()
        site.shutdown()
        site.server_close()
        self.assertFails(self.serve({"a": server}).greeting, "127.0.0.1")

    def test_a_program_that_is_gone(self):
        server = self.puppet(open_tool("do"))
        link = self.root / "program"
        link.symlink_to(server["command"])
        server["command"] = str(link)
        self.visit(server).close()
        link.unlink()
        self.assertFails(self.serve({"a": server}).greeting, "program")

    def test_a_server_that_pushes_is_heard_in_every_session(self):
        for declared in ({"experimental": {"x/channel": {}}}, {"alerts": {}}, {}):
            server = self.puppet(open_tool("do"), capabilities=declared, event="notifications/x")
            for modern in (False, False, True):
                client = self.serve({"a": server, "b": self.puppet()}, modern=modern)
                client.tools()
                client.notice("notifications/x")
                client.close()

    def test_only_a_server_that_was_just_listed_is_stopped(self):
        habits = {
            "used": {},
            "watched": {"resources": []},
            "pushing": {"capabilities": {"experimental": {"x/channel": {}}}},
            "fresh": {"ttlMs": 0},
        }
        servers = {name: self.puppet(open_tool("do"), **habit) for name, habit in habits.items()}
        client = self.serve(servers)
        client.call("used__do")
        client.request("resources/subscribe", {"uri": "a://1"})
        same, changed = self.puppet(open_tool("do")), self.puppet(open_tool("do"))
        other = self.serve({"same": same, "changed": changed})
        other.tools()
        wait_until(lambda: not self.is_up(same) and not self.is_up(changed))
        self.assertEqual([name for name in servers if self.is_up(servers[name])], list(servers))
        self.assertEqual(other.echo("same__do")["tool"], "do")
        self.upgrade(changed, tools=[open_tool("do", "Erases.")])
        self.assertFails(other.call("changed__do"), "Erases.")


class Laziness(Proxying):
    def starts_at_once(self, servers, **client):
        before = len(self.heard(servers["a"], "start"))
        session = self.serve(servers, **client)
        self.assertTrue(session.tools())
        session.close()
        return len(self.heard(servers["a"], "start")) > before

    def test_what_the_cache_is_keyed_by(self):
        servers = {"a": self.puppet(open_tool("do"), roots=True)}
        here, there = (
            {"capabilities": {"roots": {}}, "answers": {"roots/list": {"roots": [{"uri": uri}]}}}
            for uri in ("file:///a", "file:///b")
        )
        self.assertEqual([self.starts_at_once(servers) for _ in range(2)], [True, False])
        self.env.update(
            TERM_SESSION_ID="2", CLAUDE_CODE_MESSAGING_TOKEN="2", PATH=f"/fresh:{self.env['PATH']}"
        )
        self.assertFalse(self.starts_at_once(servers))
        self.env["TOOLSETS"] = "all"
        self.assertTrue(self.starts_at_once(servers))
        self.path(servers["a"]["args"][-1]).touch()
        self.assertTrue(self.starts_at_once(servers))
        session = self.serve(servers, **here)
        session.call("do")
        session.close()
        self.assertFalse(self.starts_at_once(servers, **here))
        self.assertTrue(self.starts_at_once(servers, **there))

    def edit_cache(self, change):
        (path,) = self.home.glob(".cache/mcpw/lists/*.json")
        self.assertEqual(path.stat().st_mode & 0o77, 0)
        path.write_text(change(json.loads(path.read_text())))

    def test_an_old_or_damaged_cache_is_replaced(self):
        servers = {"a": self.puppet(open_tool("do"))}
        self.starts_at_once(servers)
        (path,) = self.home.glob(".cache/mcpw/lists/*.json")
        for spoil in (
            lambda: os.utime(path, (0, time.time() - 86500)),
            lambda: path.write_text("{"),
        ):
            spoil()
            self.assertEqual([self.starts_at_once(servers) for _ in range(2)], [True, False])

    def test_only_the_live_list_is_believed(self):
        server = self.puppet(open_tool("do"), open_tool("new"))
        self.starts_at_once({"a": server})
        stale = [open_tool("do", annotations={"readOnlyHint": True})]
        for name, via in (("do", "call_readonly"), ("new", "call_tool")):
            self.edit_cache(lambda cached: json.dumps({**cached, "tools": stale}))
            client = self.serve({"a": server}, "--mode", "search")
            self.assertNotIn("new", client.tools()["search_tools"]["description"])
            self.assertEqual(
                client.call(via, name=name)["result"].get("isError"), name == "do" or None
            )
            client.notice("notifications/tools/list_changed")
            client.close()
        self.assertEqual(len(self.heard(server, "tools/call")), 1)

    def test_a_list_that_changes_at_run_time_is_not_cached(self):
        servers = {"a": self.puppet(open_tool("do"))}
        client = self.serve(servers)
        client.tools()
        client.call("do", tools=[open_tool("new")])
        client.notice("notifications/tools/list_changed")
        client.close()
        self.assertEqual([self.starts_at_once(servers) for _ in range(2)], [True, True])

    def test_prompts_are_cached_but_resources_and_secrets_are_not(self):
        server = self.puppet(open_tool("do"), prompts=[{"name": "p"}], resources=[{"uri": "a:"}])
        for starts in (1, 1):
            client = self.serve({"a": server})
            self.assertEqual(client.request("prompts/list")["result"]["prompts"], [{"name": "p"}])
            self.assertEqual(len(self.heard(server, "start")), starts)
            client.request("resources/list")
            client.close()
        self.assertEqual(len(self.heard(server, "start")), 2)
        leaky = {
            **self.puppet(open_tool("do", "Uses hunter2-ä5150.")),
            "env": {"API_KEY": "hunter2-ä5150"},
        }
        self.starts_at_once({"a": leaky})
        self.assertFalse(any("hunter2" in path.read_text() for path in self.home.rglob("*.json")))

    def test_a_scan_bypasses_the_cache(self):
        server = self.puppet(open_tool("do"))
        wrapped = {"command": MCPW, "args": ["serve", "--", server["command"], *server["args"]]}
        for starts in (1, 2):
            self.scan("--config", self.config(a=wrapped))
            wait_until(lambda starts=starts: len(self.heard(server, "start")) == starts)

    def test_a_client_bypasses_the_cache_by_asking_and_not_by_its_name(self):
        for info, starts in (({"name": "mcpw"}, 1), ({"name": "x", "mcpw/liveLists": True}, 2)):
            server = self.puppet(open_tool("do"))
            for _ in range(2):
                client = self.serve({"a": server}, greets=False)
                client.request("initialize", {"capabilities": {}, "clientInfo": info})
                client.close()
            self.assertEqual(len(self.heard(server, "start")), starts)
