"""The server and the proxy, from Python."""

import os
import sys

import mcpw
from session import Proxying, open_tool

SERVER = '''
import mcpw
server, seen = mcpw.ToolServer("py", instructions="Add."), []

@server.tool({"type": "object"}, aliases=["plus"])
def add(a, b):
    """Adds."""
    server.progress(1, 2)
    seen.append(a)
    return {"sum": a + b}

@server.tool(visible=lambda: bool(seen))
def greet():
    answer = yield "elicitation/create", {"message": "Name?"}
    server.remove_tool("add")
    return f"Hello, {answer['content']['name']}"

server.run()
'''


class Serving(Proxying):
    def python(self, program, *args, **client):
        self.env.update({name: os.environ[name] for name in ("PYTHONPATH", "MCPW_LIBRARY")})
        return self.talk_to(sys.executable, "-B", "-c", program, *args, **client)

    def test_a_tokenizer_of_ones_own_stays_on_the_thread_of_the_loop(self):
        program = """
import sys, threading, mcpw
threads = set()
def count(text):
    threads.add(threading.get_ident())
    return len(text) // 4
mcpw.serve(sys.argv[1], tokenizer=count)
print("threads:", len(threads), file=sys.stderr)
"""
        client = self.python(program, self.config(a=self.puppet(open_tool("do"))))
        client.tools()
        for rows in (1000, 5000):
            self.assertIn("ref: ", client.text("do", rows=rows))
        self.assertEqual(client.close(), 0)
        self.assertIn("threads: 1", self.log())

    def test_a_server(self):
        answers = {"elicitation/create": {"action": "accept", "content": {"name": "you"}}}
        for modern in (False, True):
            client = self.python(
                SERVER, modern=modern, capabilities={"elicitation": {}}, answers=answers
            )
            self.assertEqual([tool["description"] for tool in client.tools().values()], ["Adds."])
            call = {"name": "plus", "arguments": {"a": 1, "b": 2}}
            reply = client.request("tools/call", call, progressToken=9)
            self.assertEqual(reply["result"]["structuredContent"], {"sum": 3})
            self.assertHas(
                client.notice("notifications/progress")["params"], total=2, progressToken=9
            )
            self.assertFails(client.call("add", a=1), "TypeError")
            self.assertEqual(client.text("greet"), "Hello, you")
            self.assertEqual(list(client.tools()), ["greet"])

    def test_a_client_that_cannot_answer_or_leaves(self):
        self.assertFails(self.python(SERVER).call("greet"), "has not declared elicitation")
        client = self.python(SERVER, capabilities={"elicitation": {}})
        client.begin("tools/call", {"name": "greet"})
        client.notice("elicitation/create")
        self.assertEqual((client.close(), self.log()), (0, ""))

    def test_the_proxy(self):
        config = self.config(a=self.puppet(open_tool("do"), open_tool("no")))
        policy = {"servers": {"a": {"deny": ["no"]}}}
        program = f"import mcpw, sys; mcpw.serve(sys.argv[1], mode='code', policy={policy})"
        client = self.python(program, config)
        self.assertFails(client.call("no"), "denied")
        through = {
            "proxy": client.text("shell_tools").split("--proxy ")[1].split()[0],
            "env": self.env,
        }
        self.assertEqual([tool.name for tool in mcpw.tools(**through)], ["a.do"])
        answer = mcpw.call("a.do", {"x": "word " * 900}, result_budget=200, **through)
        self.assertIn("\nref: ", answer.text)
        with self.assertRaises(mcpw.ArgumentError):
            mcpw.serve(env=self.env, cwd=self.project)

    def test_the_skill(self):
        (path,) = mcpw.install_skill(self.project / "skills", env=self.env)
        self.assertEqual(path.read_text(), mcpw.skill())
