"""Gitea, driven from the document that it publishes. MCPW_TEST_GITEA names its `bin` folder."""

import getpass
import json
import os
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

from harness import HERE, MCPW, from_environment, wait_until
from reference import free_port, is_listening, on_loopback_only
from session import Proxying

PASSWORD = "made-up-8d1e6a"
SETTINGS = """\
RUN_USER = {user}
; In a user namespace, every user looks like root.
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
"""


class Gitea(Proxying):
    def start_gitea(self):
        folder, port = from_environment("MCPW_TEST_GITEA"), free_port()
        user = getpass.getuser()
        settings = self.write("~/app.ini", SETTINGS.format(user=user, port=port))
        gitea = [folder / "gitea", "--config", settings, "--work-path", self.home]
        env = {"HOME": self.home, "USER": user, "PATH": f"{folder}:{os.defpath}"}
        options = {"env": env, "cwd": self.home, "text": True}
        subprocess.check_output([*gitea, "migrate"], **options)
        account = ["--username=tester", f"--password={PASSWORD}", "--email=tester@example.invalid"]
        created = subprocess.check_output(
            [*gitea, "admin", "user", "create", *account, "--access-token"], **options
        )
        self.env["TOKEN"] = "token " + re.search(r"\b[0-9a-f]{40}\b", created)[0]
        self.env["LOGIN"] = "tester:" + PASSWORD
        server = subprocess.Popen([*gitea, "web"], stdout=subprocess.DEVNULL, **options)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        wait_until(lambda: is_listening(port), 120)
        url = f"http://127.0.0.1:{port}"
        with build_opener(ProxyHandler({})).open(url + "/swagger.v1.json") as document:
            self.write("gitea.json", document.read())
        self.source = ("--openapi", "gitea.json", "--base-url", url)

    def call(self, tool, *words, given="Authorization=TOKEN", status=0):
        credential = ["--header-env", given] if given else []
        done = self.mcpw("call", *self.source, *credential, f"gitea.{tool}", *words, status=status)
        return done.stdout + done.stderr

    def first_value(self, text):
        return json.JSONDecoder().raw_decode(text)[0]

    def drive(self):
        self.start_gitea()
        found = self.mcpw("tools", *self.source, "--search", "create an issue").stdout
        self.assertIn("issueCreateIssue", found)

        refused = self.call("createCurrentUserRepo", "--name=notes", given=None, status=1)
        self.assertRegex(refused, "HTTP 401.*--header-env BasicAuth=VAR")
        made = self.call("createCurrentUserRepo", "--name=notes", "--private=true")
        self.assertHas(self.first_value(made), full_name="tester/notes", private=True)

        where = ("--owner=tester", "--repo=notes")
        for title in ("one", "two"):
            self.call("issueCreateIssue", *where, f"--title={title}")
        self.call("issueCreateIssue", *where, "--title=thrée", given="BasicAuth=LOGIN")
        pages = [self.call("issueListIssues", *where, "--limit=2", f"--page={n}") for n in (1, 2)]
        titles = [[issue["title"] for issue in self.first_value(page)] for page in pages]
        self.assertEqual(titles, [["thrée", "two"], ["one"]])
        self.assertIn('call again with "page": 2', pages[0])
        self.assertNotIn("next page", pages[1])

        client = self.talk_to(
            MCPW, "serve", *self.source, "--header-env", "Authorization=TOKEN", "--read-only"
        )
        self.assertLessEqual(self.weigh(client), 300)
        repository = {"owner": "tester", "repo": "notes"}
        refusal = client.call("call_tool", name="repoDelete", arguments=repository)
        self.assertFails(refusal, "only read-only tools")
        read = client.text("call_tool", name="repoGet", arguments=repository)
        self.assertHas(self.first_value(read), open_issues_count=3)

    def test_a_repository_and_its_issues(self):
        from_environment("MCPW_TEST_GITEA")
        # Gitea and the commands must share one loopback, so all of `drive` runs in the namespace.
        inner = [sys.executable, "-B", "-m", "unittest", f"{__name__}.Gitea.drive"]
        done = subprocess.run(on_loopback_only(inner), cwd=HERE, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
