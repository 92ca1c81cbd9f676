"""Peak memory on large input, which unlike time is the same on a busy machine."""

import json
import os
import subprocess
import sys

from harness import MCPW, Machine, tool

# A child starts with its parent's peak, so a fresh and small Python is the parent.
MEASURE = """
import os, sys
pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
print(os.wait4(pid, 0)[2].ru_maxrss)
"""
NUMBERS = "[" + "1," * 10_000_000 + "1]"
LISTING = '{"tools":[{"name":"a","inputSchema":{"type":"object","enum":' + NUMBERS + "}}]}"
# It answers every request after the handshake with the text of a file.
REPLAY = """
import json, shutil, sys
hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
         "serverInfo": {"name": "s", "version": "1"}}
for request in map(json.loads, sys.stdin):
    start = '{"jsonrpc":"2.0","id":%s,' % json.dumps(request.get("id"))
    if request["method"] == "initialize":
        print(start + '"result":' + json.dumps(hello) + "}", flush=True)
    elif request["method"] == "tools/list":
        print(start + '"result":', end="")
        shutil.copyfileobj(open(sys.argv[1]), sys.stdout)
        print("}", flush=True)
    elif "id" in request:
        print(start + '"error":{"code":-32601,"message":"No."}}', flush=True)
"""


class Memory(Machine):
    def setUp(self):
        if sys.platform != "linux" or os.environ["MCPW_TEST_SANITIZERS"] != "none":
            self.skipTest("the bounds are those of Linux without a sanitizer")
        super().setUp()

    def within(self, megabytes, *args):
        """All that the command prints."""
        done = subprocess.run(
            [sys.executable, "-S", "-c", MEASURE, MCPW, *map(str, args)],
            env=self.env,
            cwd=self.project,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=True,
        )
        said, _, kilobytes = done.stdout.rstrip().rpartition("\n")
        self.assertLess(int(kilobytes) / 1024, megabytes, args)
        return said

    def test_a_file_of_bare_numbers_is_refused_before_its_tree_is_built(self):
        self.write("numbers.json", '{"tools":' + NUMBERS + "}")
        for command in (
            ["check", "numbers.json"],
            ["diff", "numbers.json", "numbers.json"],
            ["scan", "--tools", "numbers.json"],
            ["tools", "--manifest", "numbers.json"],
            ["serve", "--policy", "numbers.json", "--", "true"],
            ["usage", "numbers.json"],
        ):
            self.assertIn("the limit of 4 million values", self.within(100, *command), command)

    def test_so_is_toml(self):
        self.write("numbers.toml", "a = " + NUMBERS)
        self.assertIn("the limit of 250000 values", self.within(100, "check", "numbers.toml"))

    def test_so_is_a_deep_part_of_an_openapi_document(self):
        parameter = '{"name":"a","in":"query","schema":{"enum":' + NUMBERS + "}}"
        paths = '{"/a":{"get":{"parameters":[' + parameter + "]}}}"
        self.write("api.json", '{"openapi":"3.0.0","paths":' + paths + "}")
        said = self.within(100, "tools", "--openapi", "api.json")
        self.assertIn("the limit of 4 million values", said)

    def test_so_are_endless_comments_and_repeated_keys(self):
        for oddity in ("/**/", ',"":1'):
            self.write("odd.json", '{"mcpServers":{}' + oddity * 3_000_000 + "}")
            self.assertIn("the limit of 100000 comments", self.within(100, "check", "odd.json"))

    def test_such_a_list_from_a_server_is_an_error_and_not_an_empty_list(self):
        server = ["--", sys.executable, "-S", "-c", REPLAY, self.write("list.json", LISTING)]
        for command in ("scan", "lint", "tools"):
            said = self.within(100, command, *server)
            self.assertIn("tools/list is larger than the limit of 4 million values", said, command)

    def test_a_plan_keeps_no_trees_of_schemas(self):
        fields = {f"field{n}": {"type": "string", "description": f"Field {n}."} for n in range(30)}
        tools = [tool(f"tool{n}", **fields) for n in range(250)]
        listing = self.write("list.json", json.dumps({"tools": tools}))
        servers = {
            f"s{n}": {"command": sys.executable, "args": ["-S", "-c", REPLAY, str(listing), str(n)]}
            for n in range(12)
        }
        said = self.within(45, "slim", "--json", "--config", self.config(**servers))
        self.assertEqual([row["tools"] for row in json.loads(said)["servers"]], [250] * 12)
