"""The listing modes, policies, results and code mode."""

import json
import os
import re
from pathlib import Path

from harness import MCPW, tool, wait_until
from session import Proxying, open_tool, reader, text_of

MODES = ("full", "grouped", "search", "code")
ROWS = json.dumps([{"id": n, "title": f"Row {n}", "body": "words " * 200} for n in range(30)])
LONG = {"content": [{"type": "text", "text": ROWS}]}


class Stack(Proxying):
    def setUp(self):
        super().setUp()
        create = tool(
            "create_issue",
            "Open an issue. More.",
            title={"type": "string"},
            labels={"type": "array", "items": {"type": "string"}},
        )
        create["inputSchema"]["required"] = ["title"]
        filler = [open_tool(f"filler_{n}", "Pads the list. " * 20) for n in range(40)]
        self.hub = self.puppet(
            reader("get_issue"),
            create,
            open_tool("drop_secret"),
            *filler,
            instructions="Mind the labels.",
        )
        self.stack = {"hub": self.hub, "my.notes": self.puppet(reader("find"))}

    def proxy_id(self, client):
        return re.search(r"--proxy (\w+)", client.text("shell_tools"))[1]


class Modes(Stack):
    def test_what_each_mode_advertises(self):
        search = ["search_tools", "call_readonly", "call_tool", "read_ref"]
        for mode, names, most in (
            ("auto", search, 1000),
            ("search", search, 1000),
            ("grouped", ["hub_read", "hub_write", "my_notes_read", "read_ref"], 600),
            ("code", ["shell_tools"], 50),
        ):
            client = self.serve(self.stack, "--mode", mode)
            self.assertEqual(list(client.tools()), names)
            self.assertLessEqual(self.weigh(client), most)
            self.assertNotIn("instructions", client.greeting["result"])
            self.assertEqual(client.echo("my_notes__find")["tool"], "find")
            saved = self.write("listing.json", list(client.tools().values()))
            self.assertEqual(self.json("lint", "--tools", saved)["findings"], [], mode)
        client = self.serve(self.stack, "--mode", "full", "--result-budget", 0)
        self.assertEqual(len(client.tools()), 44)
        self.assertEqual(client.tools()["hub__get_issue"]["annotations"], {"readOnlyHint": True})
        self.assertEqual(client.greeting["result"]["instructions"], "# hub\nMind the labels.")

    def test_the_list_budget_goes_to_pins_then_servers_then_tools(self):
        policy = {"servers": {"hub": {"pin": ["create_*", "filler_*"]}}}
        sizes = {}
        for budget in (0, 230, 400, 5000):
            client = self.serve(
                self.stack, "--mode", "search", "--list-budget", budget, policy=policy
            )
            sizes[budget] = (self.weigh(client), client.tools())
        self.assertNotIn("hub", json.dumps(sizes[0][1]))
        self.assertIn("hub__create_issue", sizes[400][1])
        self.assertIn(
            "\nhub: get_issue drop_secret\nmy.notes: find",
            sizes[5000][1]["search_tools"]["description"],
        )
        for budget in (230, 400, 5000):
            self.assertLessEqual(sizes[budget][0], budget)

    def test_auto_never_costs_more_than_the_server(self):
        client = self.serve({"a": self.puppet(open_tool("read_ref"))}, "--list-budget", 0)
        self.assertEqual(list(client.tools()), ["read_ref", "mcpw_read_ref"])
        self.assertEqual(client.echo("read_ref")["tool"], "read_ref")

    def test_auto_in_front_of_one_server_lists_every_tool(self):
        names = list(self.serve({"hub": self.hub}).tools())
        self.assertEqual(names[:3], ["get_issue", "create_issue", "drop_secret"])
        self.assertEqual(names[3:], [*(f"filler_{n}" for n in range(40)), "read_ref"])

    def test_an_argument_that_a_client_adds_stops_no_call(self):
        for mode, via, key in (
            ("search", "call_tool", "name"),
            ("search", "call_readonly", "name"),
            ("grouped", "hub_read", "action"),
        ):
            client = self.serve(self.stack, "--mode", mode)
            got = client.echo(via, **{key: "get_issue"}, arguments={"n": 7}, wait_for_previous=True)
            self.assertEqual(got["arguments"], {"n": 7})

    def test_definitions_stay_if_anything_may_refer_to_them(self):
        def schema(pet):
            return {"type": "object", "properties": {"pet": pet}, "$defs": {"Cat": {}}}

        doubtful = [
            schema({"$ref": "#/definitions/Cat"}),
            schema({"discriminator": {"mapping": {"cat": "#/$defs/Cat"}}}),
        ]
        tools = [open_tool(f"t{n}", inputSchema=s) for n, s in enumerate([*doubtful, schema({})])]
        listed = self.serve({"a": self.puppet(*tools)}).tools()
        self.assertEqual([listed[name]["inputSchema"] for name in ("t0", "t1")], doubtful)
        self.assertNotIn("$defs", listed["t2"]["inputSchema"])

    def test_an_output_schema_of_any_root_reaches_a_client_that_takes_it(self):
        server = {"a": self.puppet(open_tool("rows", outputSchema={"type": "array"}), modern=True)}
        listed = self.serve(server, "--protocol", "modern", modern=True).tools()
        self.assertEqual(listed["rows"]["outputSchema"], {"type": "array"})
        self.assertNotIn("outputSchema", self.serve(server, "--protocol", "modern").tools()["rows"])

    def test_search_leads_to_definitions_and_instructions(self):
        client = self.serve(self.stack)
        hits = client.text("search_tools", query="open a new issue").splitlines()
        self.assertEqual(
            hits[0], "hub__create_issue(title: string, labels?: string[]) Open an issue."
        )
        self.assertIn('Search for "hub"', hits[-1])
        definition, *rest = client.text("search_tools", query="create_issue").splitlines()
        self.assertEqual(json.loads(definition)["inputSchema"]["required"], ["title"])
        self.assertIn("Mind the labels.", rest)
        self.assertRegex(
            client.text("search_tools", query="hub"), r"(?s)get_issue\(\) \[read-only\].*Mind"
        )
        self.assertIn("hub, my.notes", client.text("search_tools", query="zzzz"))

    def test_names_that_models_use(self):
        client = self.serve(self.stack)
        for name in (
            "hub__get_issue",
            "hub.get_issue",
            "get_issue",
            "mcp__stack__hub__get_issue",
            "mcp_my_stack_hub__get_issue",
            "stack-hub__get_issue",
        ):
            self.assertEqual(client.echo("call_readonly", name=name)["tool"], "get_issue", name)
        self.assertFails(client.call("call_tool", name="never_get_issue"), "no tool")
        got = client.echo("call_tool", name="create_issue", arguments='{"title": "x"}')
        self.assertEqual(got["arguments"], {"title": "x"})

    def test_errors_teach_and_run_nothing(self):
        signature = "hub__create_issue(title: string, labels?: string[])"
        client = self.serve(self.stack)
        self.assertFails(client.call("call_tool", name="hub__create_isue"), signature)
        self.assertEqual(client.call("hub__create_isue")["error"]["code"], -32602)
        self.assertFails(
            client.call("call_tool", name="create_issue"), '"title" is missing', signature
        )
        self.assertFails(
            client.call("call_tool", name="create_issue", title="x"), 'inside "arguments"'
        )
        self.assertFails(client.call("call_tool"), "call_tool(name: string")
        self.assertFails(client.call("call_readonly", name="drop_secret"), "Use call_tool")
        client = self.serve(self.stack, "--mode", "grouped")
        self.assertIn("\ncreate_issue(title,labels[]?)", client.tools()["hub_write"]["description"])
        self.assertFails(client.call("hub_read", action="drop_secret"), "Use hub_write")
        self.assertFails(client.call("hub_read", action="find"), "no tool")
        self.assertIn('"required"', client.text("hub_write", action="create_issue", help=True))
        self.assertIn("Mind the labels.", client.text("hub_read", action="help"))
        self.assertEqual(self.heard(self.hub, "tools/call"), [])
        self.assertEqual(client.echo("hub_read", action="get_issue")["tool"], "get_issue")


class Names(Proxying):
    LONG = "get_template_checks_before_deployment_instruct"

    def named(self, **names):
        """Servers whose instructions are their names, with a tool and a prompt for each name."""
        return {
            server: self.puppet(
                *map(open_tool, own), prompts=[{"name": name} for name in own], instructions=server
            )
            for server, own in names.items()
        }

    def test_each_tool_and_prompt_gets_a_valid_name_that_reaches_it(self):
        names = {
            "生产": ["work"],
            "测试": ["work", "查询"],
            "my.notes": ["work"],
            "my_notes": ["work"],
            "a": ["b__c"],
            "a__b": ["c"],
            "acme.infrastructure-mcp-server": [self.LONG + "ions", self.LONG + "ors"],
            "x" * 70: ["work"],
        }
        servers = self.named(**names)
        wanted = [(server, name) for server, own in names.items() for name in own]
        client = self.serve(servers, "--mode", "full", "--result-budget", 0)
        tools = client.tools()
        prompts = [prompt["name"] for prompt in client.request("prompts/list")["result"]["prompts"]]
        self.assertEqual(list(tools), prompts)
        self.assertLessEqual({"my_notes__work", "a__b__c"}, set(tools))
        self.assertEqual(tools[prompts[0]]["description"], "[生产] Does it.")
        for listed, (server, own) in zip(tools, wanted, strict=True):
            self.assertRegex(listed, r"^[A-Za-z0-9_-]{1,64}$")
            client.call(listed, via=listed)
            called = self.heard(servers[server], "tools/call")[-1]["params"]
            self.assertEqual((called["name"], called["arguments"]), (own, {"via": listed}))
            got = client.request("prompts/get", {"name": listed})["result"]
            self.assertEqual((got["by"], got["got"]["name"]), (server, own))

        client = self.serve(dict(reversed(servers.items())), "--mode", "full", "--result-budget", 0)
        self.assertEqual(set(client.tools()), set(tools))
        client = self.serve(servers, "--mode", "search")
        for server, own in wanted:
            self.assertEqual(client.echo("call_tool", name=f"{server}.{own}")["tool"], own)
        groups = list(self.serve(servers, "--mode", "grouped", "--result-budget", 0).tools())
        self.assertEqual(len(groups), len(servers))
        self.assertLessEqual(max(map(len, groups)), 64)

    def test_one_server_keeps_any_name(self):
        names = ["查询", "a b/c", "x" * 100]
        client = self.serve(self.named(生产=names), "--result-budget", 0)
        self.assertEqual([client.echo(name)["tool"] for name in client.tools()], names)

    def test_a_long_name_stays_while_a_rule_spells_it_out(self):
        name = f"infrastructure-mcp-server__{self.LONG}"
        servers = self.named(**{"infrastructure-mcp-server": [self.LONG], "b": ["work"]})
        self.assertNotIn(name, self.serve(servers).tools())
        self.write("~/.claude/settings.json", {"permissions": {"deny": [f"mcp__stack__{name}"]}})
        self.assertEqual(list(self.serve(servers).tools()), [name, "b__work", "read_ref"])


class Policies(Stack):
    def test_deny_beats_all_on_every_path(self):
        rules = {
            "allow": ["drop_*", "get_*"],
            "pin": ["drop_*"],
            "aliases": {"old": "drop_secret", "fetch": "get_issue"},
        }
        policy = {"servers": {"hub": rules, "*": {"deny": ["*_secret"]}}}
        for mode in MODES:
            client = self.serve(self.stack, "--mode", mode, policy=policy)
            self.assertNotIn("secret", json.dumps(client.tools()))
            self.assertEqual(client.echo("hub__fetch")["tool"], "get_issue")
            for name in ("drop_secret", "old", "filler_1"):
                self.assertFails(client.call(f"hub__{name}"), "denied")
                if mode == "search":
                    self.assertFails(
                        client.call("call_tool", name=f"mcp__x__hub__{name}"), "denied"
                    )
                    self.assertNotIn("secret", client.text("search_tools", query=name))
                if mode == "grouped":
                    self.assertFails(client.call("hub_read", action=name), "denied")
                if mode == "code":
                    self.mcpw("call", "--proxy", self.proxy_id(client), f"hub.{name}", status=1)
        self.assertEqual(
            {call["params"]["name"] for call in self.heard(self.hub, "tools/call")}, {"get_issue"}
        )

    def test_odd_calls_do_not_get_past_deny(self):
        client = self.serve({"hub": self.hub}, policy={"servers": {"hub": {"deny": ["drop_*"]}}})
        client.call("get_issue")
        client.send(method="tools/call", params={"name": "drop_secret"})
        client.request("tools/call", {"name": "get_issue", "Name": "drop_secret"})
        self.assertNotIn("drop_secret", json.dumps(self.heard(self.hub, "tools/call")))

    def test_an_entrys_own_filter_denies(self):
        client = self.serve(
            {"hub": {**self.hub, "excludeTools": ["drop_secret"]}}, "--mode", "search"
        )
        self.assertFails(client.call("call_tool", name="drop_secret"), "denied")

    def test_state_conditions(self):
        hide = [
            {"tools": ["sign_in"], "when": {"fileExists": "~/token"}},
            {"tools": ["work"], "when": {"fileMissing": "~/token", "envUnset": "KEY"}},
            {"tools": ["other"], "when": {"envSet": "KEY"}},
            {"tools": ["unknown"], "when": {"fileMissing": "loop/x"}},
        ]
        self.path("loop").symlink_to("loop")
        server = self.puppet(*map(open_tool, ("sign_in", "work", "other", "unknown")))
        client = self.serve(
            {"a": server}, policy={"resultBudget": 0, "servers": {"a": {"hide": hide}}}
        )
        self.assertEqual(list(client.tools()), ["sign_in", "other", "unknown"])
        self.assertEqual(client.echo("work")["tool"], "work")
        client.call("sign_in", touch=str(self.home / "token"))
        client.notice("notifications/tools/list_changed")
        self.assertEqual(list(client.tools()), ["work", "other", "unknown"])
        (self.home / "token").unlink()
        client.notice("notifications/tools/list_changed")

    def test_a_tool_that_a_rule_names_is_reached_only_under_its_name(self):
        self.write(
            "~/.claude/settings.json", {"permissions": {"ask": ["mcp__stack__hub__drop_secret"]}}
        )
        policy = {"servers": {"hub": {"aliases": {"old": "drop_secret"}}}}
        for mode, via in (("search", "call_tool"), ("grouped", "hub_write"), ("code", None)):
            client = self.serve(self.stack, "--mode", mode, "--list-budget", 0, policy=policy)
            self.assertIn("hub__drop_secret", client.tools())
            self.assertFails(client.call("hub__old"), "directly")
            if via:
                key = "name" if mode == "search" else "action"
                self.assertFails(client.call(via, **{key: "drop_secret"}), "directly")
            else:
                done = self.mcpw(
                    "call", "--proxy", self.proxy_id(client), "hub.drop_secret", status=1
                )
                self.assertIn("directly", done.stdout)
        client = self.serve(self.stack, "--mode", "full", policy=policy)
        self.assertFails(client.call("hub__old"), "directly")
        self.assertEqual(self.heard(self.hub, "tools/call"), [])
        self.assertEqual(client.echo("hub__drop_secret")["tool"], "drop_secret")

    def test_a_rule_that_the_client_gains_or_loses_counts_at_once(self):
        for mode, via, key in (("auto", "call_tool", "name"), ("grouped", "hub_write", "action")):
            client = self.serve(self.stack, "--mode", mode)
            self.assertNotIn("hub__drop_secret", client.tools())
            before = self.heard(self.hub, "tools/call")
            rules = {"permissions": {"deny": ["mcp__stack__hub__drop_secret"]}}
            settings = self.write("~/.claude/settings.json", rules)
            self.assertFails(client.call(via, **{key: "drop_secret"}), "directly")
            self.assertEqual(self.heard(self.hub, "tools/call"), before)
            client.notice("notifications/tools/list_changed")
            self.assertIn("hub__drop_secret", client.tools())
            settings.unlink()
            self.assertEqual(client.echo(via, **{key: "drop_secret"})["tool"], "drop_secret")

    def test_another_entrys_rules_count_only_while_our_name_is_in_doubt(self):
        self.write(
            "~/.claude/settings.json",
            {"permissions": {"ask": ["mcp__renamed__drop_*", "mcp__other__get_*"]}},
        )
        words = [
            "serve",
            "--mode",
            "search",
            "--name",
            "hub",
            "--",
            self.hub["command"],
            *self.hub["args"],
        ]
        self.assertEqual(list(self.talk_to(MCPW, *words).tools())[:2], ["get_issue", "drop_secret"])
        self.config("~/.claude.json", renamed={"command": MCPW, "args": words})
        self.assertEqual(
            list(self.talk_to(MCPW, *words).tools())[:2], ["drop_secret", "search_tools"]
        )

    def test_rules_for_no_server_are_pointed_out(self):
        self.serve(self.stack, policy={"servers": {"hbu": {"deny": ["*"]}}})
        self.assertIn('did you mean "hub"', self.log())


class Results(Stack):
    def test_trimming_and_reading_on(self):
        client = self.serve(self.stack, "--result-budget", 500)
        text = client.text("hub__get_issue", result=LONG)
        ref = text.splitlines()[-1].removeprefix("ref: ")
        self.assertLessEqual(self.tokens(text), 500)
        self.assertEqual(Path(ref).read_text(), ROWS)
        self.assertIn("Row 29", client.text("read_ref", ref=ref, path="[29].title"))
        self.assertLessEqual(self.tokens(client.text("read_ref", ref=ref)), 500)
        whole = client.call(
            "call_readonly", name="get_issue", arguments={"result": LONG}, full=True
        )
        self.assertEqual(whole["result"], LONG)

    def test_huge_errors_are_trimmed_and_stay_errors(self):
        client = self.serve(self.stack, "--result-budget", 500)
        failed = client.call("hub__get_issue", result={**LONG, "isError": True})
        error = client.call("hub__get_issue", error={"code": -7, "message": ROWS})["error"]
        self.assertEqual((failed["result"]["isError"], error["code"]), (True, -7))
        for text in (failed["result"]["content"][0]["text"], error["message"]):
            self.assertLessEqual(self.tokens(text), 500)
            self.assertIn("[Partial result: JSON", text)
            self.assertRegex(text, rf"\b{len(json.loads(ROWS))} (items|rows)")
            self.assertEqual(Path(text.rpartition("\nref: ")[2]).read_text(), ROWS)

    def test_a_store_that_fails_is_logged(self):
        self.write("~/.cache", "not a folder")
        client = self.serve(self.stack, "--result-budget", 500)
        self.assertEqual(client.call("hub__get_issue", result=LONG)["result"], LONG)
        self.assertIn("could not be stored", self.log())

    def test_a_running_proxy_removes_expired_refs(self):
        old = self.write("~/.cache/mcpw/refs/0123456789abcdef", "text")
        os.utime(old, (0, 0))
        self.serve(self.stack)
        wait_until(lambda: not old.exists())

    def test_a_later_proxy_reads_refs_and_no_other_file(self):
        client = self.serve(self.stack, "--result-budget", 500)
        ref = client.text("hub__get_issue", result=LONG).splitlines()[-1].removeprefix("ref: ")
        client.close()
        client = self.serve(self.stack)
        self.assertIn("Row 29", client.text("read_ref", ref=ref, path="[29].title"))
        private = self.write("private.txt", "my own words")
        for foreign in (private, Path(ref).parent / os.path.relpath(private, Path(ref).parent)):
            self.assertFails(client.call("read_ref", ref=str(foreign)), "partial result")

    def test_keep_applies_with_the_budget_off(self):
        policy = {"resultBudget": 0, "servers": {"hub": {"keep": {"get_*": ["title"]}}}}
        client = self.serve(self.stack, policy=policy)
        self.assertIn("read_ref", client.tools())
        self.assertNotIn("words", client.text("hub__get_issue", result=LONG))
        self.assertEqual(text_of(client.call("my_notes__find", result=LONG)), ROWS)


class Shell(Stack):
    def test_code_mode(self):
        policy = {
            "servers": {
                "hub": {"hide": [{"tools": ["filler_*"]}], "aliases": {"fetch": "get_issue"}}
            }
        }
        self.env["HOME"] = str(self.home / ("long " * 30))
        client = self.serve(self.stack, "--mode", "code", "--result-budget", 500, policy=policy)
        through = ("--proxy", self.proxy_id(client))
        names = [row["name"] for row in self.json("tools", *through)]
        self.assertEqual(
            names, ["hub.get_issue", "hub.create_issue", "hub.drop_secret", "my.notes.find"]
        )
        self.assertIn("Mind the labels.", self.mcpw("tools", *through, "hub").stdout)
        for name, reached in (
            ("my.notes.find", "find"),
            ("hub.fetch", "get_issue"),
            ("hub.filler_1", "filler_1"),
        ):
            self.assertEqual(json.loads(self.mcpw("call", *through, name).stdout)["tool"], reached)
        long = ("--args", json.dumps({"result": LONG}), "hub.get_issue")
        self.assertEqual(self.mcpw("call", *through, *long).stdout, ROWS + "\n")
        cut = self.mcpw("call", *through, "--result-budget", 300, *long)
        self.assertRegex(cut.stdout.splitlines()[-1], "^ref: /")
        self.assertIn("partial", cut.stderr)
        self.assertEqual(len(self.heard(self.hub, "start")), 1)

        folder = Path(self.env["HOME"], ".local/state/mcpw/proxies")
        self.assertEqual({path.stat().st_mode & 0o77 for path in (folder, *folder.iterdir())}, {0})
        client.close()
        self.assertEqual(list(folder.iterdir()), [])
        self.assertIn("no proxy", self.mcpw("call", *through, "hub.get_issue", status=1).stderr)

    def test_a_wrapped_entry_is_seen_through_and_its_policy_obeyed(self):
        rules = {
            "deny": ["drop_*"],
            "hide": [{"tools": ["filler_*"]}],
            "aliases": {"fetch": "get_issue"},
            "keep": {"get_issue": ["title"]},
        }
        self.write(
            "policy.json", {"mode": "search", "resultBudget": 100, "servers": {"inner": rules}}
        )
        wrapper = ["serve", "--name", "inner", "--policy", "policy.json", "--", self.hub["command"]]
        config = (
            "--config",
            self.config(hub={"command": MCPW, "args": wrapper + self.hub["args"]}),
        )
        self.assertEqual(
            [row["name"] for row in self.json("tools", *config)],
            ["hub.get_issue", "hub.create_issue"],
        )
        self.assertIn("denied", self.mcpw("call", *config, "hub.drop_secret", status=1).stderr)
        long = (*config, "--args", json.dumps({"result": LONG}))
        self.assertNotIn("words", self.mcpw("call", *long, "hub.fetch").stdout)
        self.assertEqual(self.mcpw("call", *long, "hub.filler_1").stdout, ROWS + "\n")
        self.assertIn(
            "\nref: ", self.mcpw("call", "--result-budget", 300, *long, "hub.filler_1").stdout
        )
        self.path("policy.json").unlink()
        self.assertIn("policy.json", self.mcpw("call", *config, "hub.drop_secret", status=1).stderr)
        self.assertIn("policy.json", self.mcpw("tools", *config, status=1).stderr)

    def test_the_skill(self):
        text = self.mcpw("skill").stdout
        self.assertEqual(text, (Path(__file__).parents[2] / "skills/mcpw/SKILL.md").read_text())
        self.write("~/.claude/skills/mcpw/SKILL.md", "my own words")
        paths = self.mcpw("skill", "--install").stdout.splitlines()
        self.assertEqual([Path(path).read_text() for path in paths], [text, text])
        kept = [path.read_text() for path in (self.home / ".local").rglob("*") if path.is_file()]
        self.assertIn("my own words", kept)
