"""An OpenAPI document wherever a source of tools can stand."""

from harness import MCPW
from shop_api import SECRET, Shop, operation

SOURCE = ("--openapi", "shop.json")


class Options(Shop):
    def test_each_command_takes_a_document(self):
        self.assertIn("create", self.mcpw("tools", *SOURCE, "shop").stdout)
        row = self.scan(*SOURCE)["shop"]
        self.assertHas(row, status="ok", transport="openapi")
        self.assertEqual([tool["name"] for tool in row["tools"]], ["list", "create"])
        self.mcpw("lint", *SOURCE)
        self.mcpw("check", *SOURCE)
        self.assertEqual(self.api.asked, [])

    def test_a_document_in_the_wrong_place_is_recognised(self):
        for words, status in ((("tools", "--manifest"), 1), (("check",), 2)):
            done = self.mcpw(*words, "shop.json", status=status)
            self.assertIn("with --openapi", done.stdout + done.stderr)

    def test_options_that_do_not_fit_are_refused(self):
        for words, message in (
            (("--base-url", self.api.url), "--base-url goes with --openapi"),
            ((*SOURCE, "--manifest", "api.json"), "give only one of"),
            ((*SOURCE, "--transport", "sse"), "--transport goes with --url"),
            ((*SOURCE, "--header-env", "A=UNSET"), "is not set"),
        ):
            self.assertIn(message, self.mcpw("tools", *words, status=2).stderr)
        self.assertIn("must start with https://", self.call("--base-url", "localhost", status=1))

    def test_check_names_each_operation_that_cannot_be_a_tool(self):
        self.describe(get={"parameters": [{"$ref": "#/components/parameters/gone"}]})
        (finding,) = self.json("check", *SOURCE)["findings"]
        self.assertHas(finding, rule="openapi", severity="warning")
        self.assertRegex(finding["message"], r"^list \(GET /orders\) cannot be used: .*gone")


class Policies(Shop):
    def served(self, *flags, **rules):
        policy = self.write("policy.json", {"servers": {"shop": rules}})
        return self.talk_to(MCPW, "serve", *SOURCE, "--policy", policy, *flags)

    def test_each_way_to_refuse_a_tool_holds_in_each_mode(self):
        for rules in ({"allow": ["l*"]}, {"deny": ["create"]}, {"readOnly": True}):
            with self.subTest(rules):
                self.api.play({})
                client = self.served("--mode", "full", **rules)
                self.assertEqual(client.tools().keys() - {"read_ref"}, {"list"})
                self.assertFails(client.call("create"), "not called")
                client = self.served("--mode", "search", **rules)
                self.assertFails(client.call("call_tool", name="create"), "not called")
                client.call("call_tool", name="list")
                self.assertEqual([request.method for request in self.api.asked], ["GET"])

    def test_keep_applies(self):
        self.api.play([{"id": 7, "note": "long " * 100}])
        text = self.served(keep={"list": ["id"]}).text("list")
        self.assertIn('{"id":7}', text)
        self.assertNotIn("long long", text)


class Entries(Shop):
    def entry(self, *flags):
        args = ["serve", *SOURCE, "--header-env", "Authorization=TOKEN", *flags]
        return {"command": MCPW, "args": args, "env": {"TOKEN": "${KEY}"}}

    def test_a_call_through_an_entry_has_its_base_url_and_credential(self):
        config = self.config(".mcp.json", store=self.entry("--base-url", self.api.url + "/v2"))
        self.api.play(lambda request: {"got": request.headers["Authorization"]})
        self.assertNotIn(SECRET, self.mcpw("call", "--config", config, "store.list").stdout)
        self.mcpw(
            "call", "--name", "api", "api.list", "--", MCPW, "serve", *SOURCE, "--bearer-env=KEY"
        )
        self.assertEqual(
            [(request.path, request.headers["Authorization"]) for request in self.api.asked],
            [("/v2/orders", SECRET), ("/orders", "Bearer " + SECRET)],
        )

    def test_check_reads_the_document_of_an_entry(self):
        config = self.config(".mcp.json", store=self.entry())
        self.assertEqual(self.json("check", config)["findings"], [])
        self.write("shop.json", {"name": "no document"})
        (finding,) = self.json("check", config, status=1)["findings"]
        self.assertHas(finding, rule="openapi", server="store")
        self.path("shop.json").unlink()
        self.assertIn("shop.json", self.mcpw("check", config, status=1).stdout)

    def test_check_finds_an_option_whose_variable_is_not_set(self):
        for flag, message in (
            ("--header-env=Key=SHOP_KEY", "--header-env Key needs a variable that is not set"),
            ("--bearer-env=SHOP_KEY", "--bearer-env needs a variable that is not set"),
            (f"--header-env=Key={SECRET}", "--header-env Key needs a variable that is not set"),
        ):
            with self.subTest(flag):
                config = self.config(".mcp.json", store=self.entry(flag))
                found = self.json("check", config, status=1)["findings"]
                (finding,) = [each for each in found if each["rule"] == "unset-variable"]
                self.assertEqual(finding["message"], message)
                self.assertNotIn(SECRET, self.mcpw("check", config, status=1).stdout)
        self.env["SHOP_KEY"] = SECRET
        config = self.config(".mcp.json", store=self.entry("--bearer-env=SHOP_KEY"))
        self.assertEqual(self.json("check", config)["findings"], [])

    def test_check_names_an_unset_variable_once(self):
        del self.env["KEY"]
        config = self.config(".mcp.json", store=self.entry())
        (finding,) = self.json("check", config, status=1)["findings"]
        self.assertEqual(finding["message"], "the variable KEY is not set")

    def test_scan_tells_apis_apart_by_their_base_urls(self):
        entries = {
            "a": self.entry("--base-url", self.api.url),
            "b": self.entry("--base-url", self.api.url, "--mode", "full"),
            "c": self.entry("--base-url", self.api.url + "/v2"),
        }
        rows = self.scan("--config", self.config(".mcp.json", **entries))
        self.assertEqual([row["distinctName"] for row in rows.values()], ["a", "a", "c"])

    def test_slim_leaves_it_alone(self):
        config = self.config(".mcp.json", store=self.entry())
        self.assertIn("already runs `mcpw serve`", self.mcpw("slim", "--config", config).stdout)

    def test_the_cache_of_lists_notices_a_changed_document(self):
        for words in (SOURCE, ["--openapi=shop.json"]):
            entry = {"command": MCPW, "args": ["serve", *words]}
            for name in ("first", "second_name"):
                self.describe(paths={"/orders": {"get": operation(name)}})
                client = self.serve({"store": entry})
                self.assertIn(name, client.tools())
                self.assertEqual(client.close(), 0)

    def test_a_change_in_a_file_that_the_document_refers_to_shows_at_once(self):
        self.describe(paths={"/orders": {"$ref": "orders.json"}})
        for name in ("first", "second"):
            self.write("orders.json", {"get": operation(name)})
            client = self.serve({"store": {"command": MCPW, "args": ["serve", *SOURCE]}})
            self.assertIn(name, client.tools())
            self.assertEqual(client.close(), 0)
