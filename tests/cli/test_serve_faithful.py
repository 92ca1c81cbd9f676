"""All that passes through the proxy, between clients and servers of either era."""

import itertools
import json
import os
import signal

from harness import MCPW, is_running
from session import META, Proxying, open_tool, reader, text_of

ERAS = list(itertools.product((False, True), repeat=2))
FORM = ["elicitation/create", {"message": "Name?", "requestedSchema": {"type": "object"}}]
EXTENSION = {"extensions": {META + "tasks": {}}}
ACCEPTED = {"action": "accept", "content": {"name": "x"}}


class Faithful(Proxying):
    def pair(self, client_is_modern, server_is_modern, script=None, **client):
        """A second server keeps a modern client from being sent back to `initialize`."""
        server = self.puppet(open_tool("do"), modern=server_is_modern, **(script or {}))
        servers = {"a": server, "b": self.puppet(open_tool("other"))}
        return server, self.serve(servers, modern=client_is_modern, **client)

    def test_calls_overlap_and_keep_their_ids_and_progress(self):
        for eras in ERAS:
            _, client = self.pair(*eras)
            params = {"name": "a__do", "arguments": {"sleep": 60, "progress": 1}}
            client.begin("tools/call", params, progressToken="slow")
            progress = client.notice("notifications/progress")["params"]
            self.assertEqual(progress, {"progressToken": "slow", "progress": 1})
            reply = client.call("a__do", word="é")
            self.assertEqual(json.loads(text_of(reply))["arguments"], {"word": "é"})
            self.assertEqual("resultType" in reply["result"], any(eras))

    def test_bytes_and_id_types_are_kept(self):
        server = self.puppet(open_tool("do"))
        client = self.serve({"a": server})
        arguments = '{"n":18446744073709551616, "x":0.10,"s":"\\ud83d"}'
        client.write(
            f'{{"jsonrpc":"2.0","id":"7","method":"tools/call","params":{{"name":"do","arguments":{arguments}}}}}'
        )
        self.assertIn("result", client.reply_to("7"))
        self.assertIn(arguments, self.path(server["args"][-1] + ".log").read_text())
        error = {"code": 5, "message": "No.", "data": [0.1]}
        self.assertEqual(client.call("do", error=error)["error"], error)

    def test_cancellation(self):
        for eras in ERAS:
            server, client = self.pair(*eras)
            params = {"name": "a__do", "arguments": {"sleep": 60, "progress": 1}}
            number = client.begin("tools/call", params, progressToken=1)
            client.notice("notifications/progress")
            client.send(method="notifications/cancelled", params={"requestId": number})
            client.call("a__do")
            cancelled = self.heard(server, "notifications/cancelled")[0]["params"]["requestId"]
            self.assertEqual(cancelled, self.heard(server, "tools/call")[0]["id"])
            self.assertEqual(client.unclaimed, [])

    def test_elicitation(self):
        for eras in ERAS:
            server, client = self.pair(
                *eras, capabilities={"elicitation": {}}, answers={FORM[0]: ACCEPTED}
            )
            self.assertEqual(client.echo("a__do", ask=FORM), ACCEPTED, eras)
            self.assertEqual(len(self.heard(server, "tools/call")), 2 if eras[1] else 1)

    def test_a_state_that_is_not_ours_replays_nothing(self):
        server, client = self.pair(True, False)
        again = {"name": "a__do", "requestState": "mcpw:0", "inputResponses": {}}
        self.assertFails(client.request("tools/call", again), "expired")
        self.assertEqual(self.heard(server, "tools/call"), [])

    def test_roots_are_there_before_the_first_call(self):
        roots = {"roots": [{"uri": "file:///work"}]}
        for modern in (False, True):
            servers = {"a": self.puppet(open_tool("do"), roots=True), "b": self.puppet()}
            for _ in ("asked", "cached"):
                client = self.serve(
                    servers,
                    modern=modern,
                    capabilities={"roots": {}},
                    answers={"roots/list": roots},
                )
                self.assertIn("a__do", client.tools())
                self.assertEqual(client.echo("a__do")["roots"], roots)
                client.close()

    def test_a_modern_clients_roots_reach_a_server_that_started_without(self):
        roots = {"roots": [{"uri": "file:///work"}]}
        servers = {"a": self.puppet(open_tool("do"), roots=True), "b": self.puppet()}
        client = self.serve(
            servers,
            "--mode",
            "code",
            modern=True,
            capabilities={"roots": {}},
            answers={"roots/list": roots},
        )
        proxy = client.text("shell_tools").split("--proxy ")[1].split()[0]
        self.assertEqual(
            json.loads(self.mcpw("call", "--proxy", proxy, "a.do").stdout)["roots"], roots
        )

    def test_an_answer_counts_although_its_carrier_has_ended(self):
        _, client = self.pair(True, False, capabilities={"elicitation": {}})
        client.call("a__do")
        calls = [{"name": "a__do", "arguments": orders} for orders in ({"ask": FORM}, {"sleep": 0})]
        client.write(
            "\n".join(
                json.dumps(client.framed(90 + n, "tools/call", call))
                for n, call in enumerate(calls)
            )
        )
        round_one = client.expect(lambda message: "requestState" in message.get("result", {}))
        client.call("a__do", sleep=0.1)
        asked = round_one["result"]
        again = {
            "requestState": asked["requestState"],
            "inputResponses": dict.fromkeys(asked["inputRequests"], ACCEPTED),
        }
        replies = [
            client.request("tools/call", {**calls[round_one["id"] - 90], **again}),
            client.reply_to(181 - round_one["id"]),
        ]
        self.assertIn(json.dumps(ACCEPTED), map(text_of, replies))

    def test_one_legacy_server_sends_a_modern_client_back(self):
        server = self.puppet(open_tool("do"), instructions="Be brief.")
        client = self.serve({"a": server}, modern=True)
        self.assertEqual(client.greeting["error"]["code"], -32601)
        client.modern, client.capabilities = False, {"sampling": {}}
        self.assertHas(
            client.greet()["result"],
            instructions="Be brief.",
            serverInfo={"name": "puppet", "version": "7"},
        )
        self.assertEqual(
            self.heard(server, "initialize")[-1]["params"]["capabilities"], {"sampling": {}}
        )

    def test_one_server_is_greeted_as_the_client_greets(self):
        for modern in (False, True):
            server = self.puppet(open_tool("do"), modern=modern)
            client = self.serve({"a": server}, modern=modern, greets=False)
            me = {"name": "editor", "version": "3"}
            if modern:
                client.request("server/discover", **{META + "clientInfo": me})
                self.assertEqual(self.heard(server, "initialize"), [])
                told = self.heard(server, "tools/list")[0]["params"]["_meta"][META + "clientInfo"]
            else:
                client.request("initialize", {"capabilities": {}, "clientInfo": me})
                self.assertEqual(self.heard(server, "server/discover"), [])
                told = self.heard(server, "initialize")[0]["params"]["clientInfo"]
            self.assertEqual(told, me)

    def test_a_question_between_calls_rides_on_the_next(self):
        server, client = self.pair(True, False, capabilities={"elicitation": {}})
        client.call("a__do", later=FORM)
        client.notice("notifications/asked")
        number = client.begin("tools/call", {"name": "a__do", "arguments": {"sleep": 1}})
        (asked,) = client.reply_to(number)["result"]["inputRequests"].values()
        self.assertEqual(asked["params"], FORM[1])
        self.assertEqual(self.heard(server, None), [])

    def test_tools_that_are_not_declared_are_served(self):
        client = self.serve({"a": self.puppet(open_tool("do"), capabilities={"tools": None})})
        self.assertIn("do", client.tools())
        self.assertEqual(client.echo("do")["tool"], "do")

    def test_capabilities_of_several_servers_are_merged(self):
        servers = {n: self.puppet(capabilities={"extensions": {n: {}}}) for n in "ab"}
        offered = self.serve(servers).greeting["result"]["capabilities"]
        self.assertEqual(offered["extensions"], {"a": {}, "b": {}})

    def test_a_modern_client_gets_hints_and_only_what_it_subscribed_to(self):
        client = self.serve({"a": self.puppet(open_tool("do"), modern=True)}, modern=True)
        self.assertHas(client.greeting["result"], supportedVersions=["2026-07-28"], ttlMs=0)
        self.assertHas(
            client.request("tools/list")["result"], resultType="complete", cacheScope="private"
        )
        number = client.begin("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
        client.notice("notifications/subscriptions/acknowledged")
        client.call("do", tools=[open_tool("new")])
        change = client.notice("notifications/tools/list_changed")
        self.assertEqual(change["params"]["_meta"], {META + "subscriptionId": number})
        self.assertEqual(list(client.tools()), ["new", "read_ref"])
        client.send(id=0, method="tools/list", params={"_meta": {META + "protocolVersion": "2099"}})
        self.assertEqual(client.reply_to(0)["error"]["code"], -32022)

    def test_a_legacy_client_gets_only_structured_objects(self):
        tool = open_tool("do", outputSchema={"type": "array"})
        client = self.serve({"a": self.puppet(tool, modern=True)})
        self.assertNotIn("outputSchema", client.tools()["do"])
        reply = client.call("do", result={"content": [], "structuredContent": [1]})
        self.assertEqual((text_of(reply), "structuredContent" in reply["result"]), ("[1]", False))

    def test_prompts_and_resources_of_several_servers(self):
        a = self.puppet(
            instructions="a", prompts=[{"name": n} for n in "xyz"], resources=[{"uri": "a://1"}]
        )
        b = self.puppet(
            instructions="b",
            prompts=[{"name": "x"}],
            resources=[{"uri": "b://1"}],
            unlisted=["b://2"],
        )
        client = self.serve({"a": a, "b": b})
        first = client.request("prompts/list")["result"]
        second = client.request("prompts/list", {"cursor": first["nextCursor"]})["result"]
        self.assertEqual([p["name"] for p in first["prompts"]], ["a__x", "a__y", "b__x"])
        self.assertEqual(second, {"prompts": [{"name": "a__z"}]})
        got = client.request("prompts/get", {"name": "b__x"})["result"]
        self.assertEqual(got, {"got": {"name": "x"}, "by": "b"})
        got = client.request("completion/complete", {"ref": {"type": "ref/prompt", "name": "a__y"}})
        self.assertEqual(got["result"]["got"]["ref"]["name"], "y")

        self.assertEqual(len(client.request("resources/list")["result"]["resources"]), 2)
        self.assertEqual(client.request("resources/read", {"uri": "b://1"})["result"]["by"], "b")
        self.assertEqual(self.heard(a, "resources/read"), [])
        self.assertEqual(client.request("resources/read", {"uri": "b://2"})["result"]["by"], "b")
        self.assertEqual(client.request("resources/read", {"uri": "c:"})["error"]["code"], -32002)
        self.assertEqual(client.request("custom/thing")["error"]["code"], -32601)

    def test_updates_of_a_resource(self):
        updated = ["notifications/resources/updated", {"uri": "a://1"}]
        for eras in ERAS:
            server, client = self.pair(*eras, {"resources": [{"uri": "a://1"}]})
            if client.modern:
                client.begin(
                    "subscriptions/listen", {"notifications": {"resourceSubscriptions": ["a://1"]}}
                )
            else:
                client.request("resources/subscribe", {"uri": "a://1"})
            client.call("a__do")
            client.call("a__do", notify=updated)
            self.assertEqual(client.notice(updated[0])["params"]["uri"], "a://1")
            asked = self.heard(server, "subscriptions/listen" if eras[1] else "resources/subscribe")
            self.assertIn("a://1", json.dumps(asked[-1]))

    def test_logs_and_unknown_methods_of_one_server(self):
        server = {**self.puppet(open_tool("do")), "env": {"API_TOKEN": "hunter2-5150"}}
        client = self.serve({"a": server})
        client.request("logging/setLevel", {"level": "error"})
        for level in ("info", "error"):
            client.call(
                "do", notify=["notifications/message", {"level": level}], stderr="with {API_TOKEN}"
            )
        self.assertEqual(client.notice("notifications/message")["params"], {"level": "error"})
        self.assertEqual(self.heard(server, "logging/setLevel")[0]["params"], {"level": "error"})
        self.assertEqual(client.request("custom/thing", {"a": 1})["result"]["got"], {"a": 1})
        client.write("not json")
        self.assertEqual(client.reply_to(None)["error"]["code"], -32700)
        client.close()
        self.assertEqual(self.log(), "with ***\n" * 2)


class Failures(Proxying):
    def test_a_crash_fails_the_calls_and_the_next_one_restarts(self):
        server = self.puppet(open_tool("do"))
        client = self.serve({"a": server})
        slow = client.begin("tools/call", {"name": "do", "arguments": {"sleep": 60}})
        self.assertFails(
            client.call("do", exit=1), "status 3", "not repeated", "the disk is on fire"
        )
        self.assertFails(client.reply_to(slow), "status 3")
        self.assertIn("state from earlier calls was lost", client.text("do"))
        self.assertEqual(client.echo("do")["tool"], "do")
        self.assertEqual(len(self.heard(server, "tools/call")), 4)

    def test_bad_servers_leave_the_others_working(self):
        odd = self.puppet({"name": "odd", "description": None, "inputSchema": {}}, {"title": "?"})
        servers = {
            "gone": {"command": "no-such-program"},
            "dies": self.server(crash="no key"),
            "odd": odd,
            "off": {**odd, "disabled": True},
        }
        client = self.serve(servers)
        self.assertEqual(
            client.tools()["odd__odd"], {"name": "odd__odd", "inputSchema": {"type": "object"}}
        )
        self.assertEqual(client.echo("odd__odd")["tool"], "odd")
        self.assertFails(client.call("dies__anything"), "no key")
        self.assertIn("no-such-program", self.log())

    def test_a_server_that_hangs_is_not_waited_for(self):
        client = self.serve({"hangs": self.server(hang=True), "a": self.puppet(open_tool("do"))})
        self.assertEqual(client.echo("a__do")["tool"], "do")

    def test_servers_whose_list_never_settles(self):
        for habit in ({"restless": True}, {"roots": "with each list"}):
            server = self.puppet(reader("do"), **habit)
            client = self.serve(
                {"a": server},
                "--mode",
                "search",
                capabilities={"roots": {}},
                answers={"roots/list": {"roots": []}},
            )
            self.assertEqual(client.echo("call_readonly", name="do")["tool"], "do")
            self.assertLess(len(self.heard(server, "tools/list")), 200)

    def test_after_a_failed_list_nothing_counts_as_read_only(self):
        client = self.serve({"a": self.puppet(reader("do"))}, "--mode", "search")
        client.call("do", tools=None)
        self.assertFails(client.call("call_readonly", name="do"), "No list now")
        client.call("do", tools=[reader("do")])
        self.assertEqual(client.echo("call_readonly", name="do")["tool"], "do")

    def test_the_only_server_fails_the_handshake(self):
        self.assertFails(self.serve({"a": self.server(crash="no key")}).greeting, "no key")

    def test_no_server_outlives_the_proxy(self):
        for end in (None, signal.SIGTERM, signal.SIGINT):
            server = self.puppet(open_tool("do"))
            client = self.serve({"a": server})
            client.call("do")
            client.begin("tools/call", {"name": "do", "arguments": {"sleep": 60}})
            if end:
                client.process.send_signal(end)
                client.process.wait(30)
            self.assertEqual(client.close(), -end if end else 0)
            self.assertFalse(is_running(self.heard(server, "start")[0]["pid"]))

    def test_it_does_not_start_itself(self):
        me = {"command": MCPW, "args": ["serve", "--config", "stack.json"]}
        disguised = {
            "command": "sh",
            "args": ["-c", f'true; exec "{MCPW}" serve --config stack.json'],
        }
        client = self.serve({"me": me, "sh": disguised, "a": self.puppet(open_tool("do"))})
        self.assertEqual([name for name in client.tools() if "do" in name], ["sh__do", "a__do"])
        self.assertIn("me is left out", self.log())

    def test_what_stops_it(self):
        config = self.config(a=self.puppet())
        self.assertIn("--config", self.mcpw("serve", status=2).stderr)
        for policy, complaint in (
            (None, "cannot read"),
            ('{"servers": {"a": {"denny": []}}}', 'p.json:1:20: "a" has no key "denny"'),
            ('{"version": 2, "new": 1}', '"version" must be 1'),
            ('{"servers": {"a": {"deny": ["x"], "deny": []}}}', "twice"),
            ('{"servers": {"a": {"deny": "x"}}}', '"deny" must be an array'),
            ('{"servers": {"a": {"hide": [{}]}}}', 'needs "tools"'),
        ):
            if policy:
                self.write("p.json", policy)
            done = self.mcpw("serve", "--config", config, "--policy", "p.json", status=1)
            self.assertIn(complaint, done.stderr)
        other = self.config("other.json", a=self.puppet())
        self.assertIn(
            "two different",
            self.mcpw("serve", "--config", config, "--config", other, status=2).stderr,
        )

    def test_every_call_is_answered_once_while_the_server_is_killed(self):
        server = self.puppet(open_tool("do"))
        client = self.serve({"a": server})
        answered, total = [], int(os.environ.get("MCPW_TEST_CALLS", 3000))
        for sent in range(1, total + 64):
            if sent <= total:
                orders = {"exit": 1} if sent % 1000 == 500 else {"n": sent}
                client.begin("tools/call", {"name": "do", "arguments": orders})
            if sent >= 64:
                answered.append(client.expect(bool)["id"])
        self.assertEqual(sorted(answered), list(range(2, total + 2)))
        seen = [call["params"]["arguments"].get("n") for call in self.heard(server, "tools/call")]
        self.assertEqual(len(set(filter(None, seen))), len(list(filter(None, seen))))
        self.assertEqual(len(self.heard(server, "start")), total // 1000 + 1)


class Tasks(Proxying):
    def begin(self, modern, names, *flags, **client):
        offered = EXTENSION if modern else {"tasks": {"list": {}, "cancel": {}}}
        servers = {
            n: self.puppet(open_tool("do"), modern=modern, capabilities=offered) for n in names
        }
        client = {"modern": modern, "capabilities": EXTENSION, **client}
        return servers, self.serve(servers, *flags, **client)

    def start_task(self, client, tool, text, name="job"):
        orders = {"task": name, "result": {"content": [{"type": "text", "text": text}]}}
        params = {"name": tool, "arguments": orders, **({} if client.modern else {"task": {}})}
        result = client.request("tools/call", params, progressToken=name)["result"]
        return result.get("task", result)["taskId"]

    def result_of(self, client, task):
        if client.modern:
            answer = client.request("tasks/get", {"taskId": task})["result"]
            self.assertEqual(answer["taskId"], task)
            return text_of(answer)
        reply = client.request("tasks/result", {"taskId": task})
        self.assertEqual(reply["result"]["_meta"][META + "related-task"], {"taskId": task})
        return text_of(reply)

    def test_an_id_reaches_its_own_server(self):
        for modern in (False, True):
            servers, client = self.begin(modern, "ab")
            first, second = (self.start_task(client, f"{n}__do", f"by {n}") for n in "ab")
            self.assertEqual((first, second), ("job", "b__job"))
            self.assertEqual([self.result_of(client, t) for t in (first, second)], ["by a", "by b"])
            cancelled = client.request("tasks/cancel", {"taskId": second})["result"]
            self.assertHas(cancelled, taskId=second, status="cancelled")
            self.assertEqual(self.heard(servers["a"], "tasks/cancel"), [])
            self.assertEqual([len(self.heard(s, "tools/call")) for s in servers.values()], [1, 1])
            self.assertFails(client.request("tasks/get", {"taskId": "none"}), "No such task")

    def test_the_list_has_all_pages_of_all_servers(self):
        _, client = self.begin(False, "ab")
        ids = [self.start_task(client, f"{n}__do", "", name) for n in "ab" for name in "xyz"]
        listed = client.request("tasks/list")["result"]["tasks"]
        self.assertEqual([task["taskId"] for task in listed], ids)

    def test_a_result_is_trimmed_as_that_of_a_call(self):
        for modern in (False, True):
            _, client = self.begin(modern, "a", "--result-budget", "300")
            text = "\n".join(f"line {n}" for n in range(3000))
            shown = self.result_of(client, self.start_task(client, "do", text))
            self.assertLess(len(shown), 3000)
            self.assertEqual(self.path(shown.rsplit("ref: ", 1)[1].strip()).read_text(), text)

    def test_an_error_is_trimmed_as_that_of_a_call(self):
        _, client = self.begin(False, "a", "--result-budget", "300")
        for lines in (3000, 30000):
            text = "\n".join(f"line {n}" for n in range(lines))
            orders = {"task": "job", "result": {"error": {"code": 5, "message": text}}}
            client.request("tools/call", {"name": "do", "arguments": orders, "task": {}})
            error = client.request("tasks/result", {"taskId": "job"})["error"]
            self.assertEqual(error["code"], 5)
            self.assertLess(len(error["message"]), 3000)
            stored = self.path(error["message"].rsplit("ref: ", 1)[1].strip()).read_text()
            self.assertIn(f"line {lines - 1}", stored)

    def test_progress_outlasts_the_call(self):
        servers, client = self.begin(False, "a")
        self.start_task(client, "do", "")
        token = self.heard(servers["a"], "tools/call")[0]["params"]["_meta"]["progressToken"]
        client.call(
            "do", notify=["notifications/progress", {"progressToken": token, "progress": 2}]
        )
        self.assertHas(client.notice("notifications/progress")["params"], progressToken="job")

    def test_who_cannot_take_a_task_gets_the_result(self):
        orders = {"task": "job", "result": {"content": [{"type": "text", "text": "done"}]}}
        server = self.puppet(open_tool("do"), modern=True, capabilities=EXTENSION)
        legacy = self.serve({"a": server}, capabilities=EXTENSION)
        modern = self.serve({"a": server}, capabilities=EXTENSION, modern=True)
        modern.capabilities = {}
        self.assertEqual([c.text("do", **orders) for c in (legacy, modern)], ["done", "done"])
