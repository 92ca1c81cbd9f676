"""mcpw audit, against registries on loopback. The PATH holds only stubs."""

import base64
import datetime
import json
import re
import shlex
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from harness import HERE, Machine

NOW = datetime.datetime.now(datetime.timezone.utc).isoformat()


def packument(*versions, deprecated=None, time=NOW, **tags):
    releases = {v: {"version": v, "bin": {"x": "./dist/x.js"}} for v in versions}
    for version, notice in (deprecated or {}).items():
        releases[version]["deprecated"] = notice
    times = {"modified": NOW, **dict.fromkeys(versions, time)}
    return {"dist-tags": {"latest": versions[-1], **tags}, "versions": releases, "time": times}


def simple(*versions, yanked=None, **more):
    files = [
        {"filename": name, "yanked": (yanked or {}).get(v, False), "upload-time": NOW}
        for v in versions
        for name in (f"my-pkg-{v}.tar.gz", f"my_pkg-{v}-py3-none-any.whl")
    ]
    return {"meta": {"api-version": "1.4"}, "files": files, **more}


def basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


def entry(line, **env):
    command, *args = shlex.split(line)
    return {"command": command, "args": args, **({"env": env} if env else {})}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path).strip("/")
        self.server.seen.append((path, self.headers["Authorization"]))
        page = self.server.pages.get(path, 404)
        body = page if isinstance(page, bytes) else json.dumps(page).encode()
        self.send_response(page if isinstance(page, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Audit(Machine):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = str(self.root / "bin")

    def registry(self, pages):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.seen = pages, []
        server.address = f"//127.0.0.1:{server.server_port}"
        server.url = "http:" + server.address
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def stub(self, name, output):
        """Returns the file in which it logs its folder and arguments."""
        log = self.root / f"{name}.log"
        script = f"#!/bin/sh\necho \"$PWD $*\" >> '{log}'\necho '{output}'\n"
        self.write(self.root / "bin" / name, script).chmod(0o755)
        return log

    def audit(self, lines, *args, status=0):
        servers = {f"s{i}": entry(x) if isinstance(x, str) else x for i, x in enumerate(lines)}
        return self.json("audit", self.config(**servers), *args, status=status)["packages"]

    def expect(self, key, cases, *args, status=0):
        found = self.audit(cases, *args, status=status)
        self.assertEqual(dict(zip(cases, [p.get(key) for p in found], strict=True)), cases)


class Packages(Audit):
    def test_launchers_and_wrappers_lead_to_one_request(self):
        registry = self.registry({"@a/b": packument("1.2.3")})
        self.write("node_modules/@a/b/package.json", {"name": "@a/b", "version": "1.2.3"})
        lines = [
            "npx -y @a/b@1.2.3 --registry mine",
            "npx --cache /c --yes -- @a/b@1.2.3",
            "npx -p ./other --package=@a/b@1.2.3 b",
            "npx alias@npm:@a/b@1.2.3",
            "npx @a/b",
            "/opt/node/bin/npx @a/b@1.2.3",
            r"'C:\Program Files\nodejs\NPX.CMD' @a/b@1.2.3",
            "cmd /c npx -y @a/b@1.2.3",
            "cmd.exe /d /C 'npx -y @a/b@1.2.3'",
            "env -u X A=1 bash -lc 'B=2 exec npx \"@a/b@1.2.3\"'",
            "/opt/mcpw serve --name b --policy /b.json -- npx -y @a/b@1.2.3",
            "bunx --bun @a/b@1.2.3",
            "bun x @a/b@1.2.3",
            "pnpm --silent dlx @a/b@1.2.3",
            "yarn dlx -p @a/b@1.2.3 b",
            "npm exec --yes -- @a/b@1.2.3",
            "node -r x ./node_modules/@a/b/dist/x.js",
        ]
        self.expect("requested", dict.fromkeys(lines, "1.2.3"), "--registry", registry.url)
        self.assertEqual(registry.seen, [("@a/b", None)])

    def test_what_is_no_registry_package_is_not_asked_about(self):
        registry = self.registry({})
        specs = ["./x", "/x", "user/repo", "github:u/r", "x@git+ssh://h/r", "x.tgz", "x@file:.."]
        lines = [f"npx -y {spec}" for spec in specs] + ["npx", "node x.js", "npm run x"]
        lines += ["uvx --from git+ssh://h/r x", "uvx --from . x", "pipx run x.py", "uv run x"]
        lines += [
            "uvx --from 'x @ file:///x' x",
            "sh -c 'cd x && ./y'",
            "npx ${HOME}/x",
            "srv --allow npx",
        ]
        lines += [{**entry("npx x"), "url": 1, "command": None}]
        self.assertEqual(self.audit(lines, "--registry", registry.url), [])
        self.assertEqual(registry.seen, [])

    def test_every_package_of_an_entry_is_audited(self):
        pages = {"a": packument("1.0.0"), "ab": packument("1.0.0"), "py": simple("1.0")}
        url = self.registry(pages).url
        for line, expected in {
            "npx -p ab -p gone --package=a a": "a:ok ab:ok gone:missing",
            "uvx --with 'py[x,y]>=1,<2, gone' -w ./here py": "py:ok py:ok gone:missing",
            "uvx --from . --with=gone x": "gone:missing",
            "uv --directory d run --extra e -w py[x] -w gone z --with no": "py:ok gone:missing",
            "pipx run --with gone py": "py:ok gone:missing",
        }.items():
            found = self.audit([line], "--registry", url, status=2)
            self.assertEqual(" ".join(f"{p['name']}:{p['health']}" for p in found), expected)

    def test_an_entry_that_cannot_be_read_does_not_pass(self):
        url = self.registry({"py": simple("1.0")}).url
        for line in [
            "sh -c 'cd x&&npx -y y'",
            "cmd /c set A=1 && NPX.cmd y",
            "wsl -e /usr/bin/uvx y",
            "op run -- npm exec y",
            "bash -c 'nvm use 22; node node_modules/y/y.js'",
            "npx $PACKAGE",
            "wsl uv run --with y z.py",
            "uvx --with-requirements r.txt py",
        ]:
            with self.subTest(line):
                out = self.mcpw("audit", self.config(s=entry(line)), "--registry", url, status=1)
                self.assertRegex(out.stdout, r"(?s)\[entry-unread\].*; 1 server not audited\n")
        self.mcpw("audit", "stack.json", "--registry", url, "--ignore", "entry-unread:s")

    def test_an_argument_that_the_client_asks_for_hides_no_package(self):
        servers = {"a": entry("npx x --key ${input:k}"), "b": entry("npx ${input:k}")}
        config = self.write(".vscode/mcp.json", {"inputs": [{"id": "k"}], "servers": servers})
        report = self.json("audit", config, "--registry", self.registry({}).url, status=2)
        found = {(f["server"], f["rule"]) for f in report["findings"]}
        self.assertEqual(found, {("a", "package-missing"), ("b", "entry-unread")})

    def test_the_direct_form_runs_what_the_launcher_would(self):
        pages = {}
        for name, scripts in {
            "one": {"other": "o.js"},
            "two": {"two": "t.js", "more": "m.js"},
            "same": {"a": "s.js", "b": "s.js"},
            "vague": {"a": "a.js", "b": "b.js"},
            "text": "./t.mjs",
            "native": {"native": "bin/nodejs"},
        }.items():
            pages[name] = packument("1.0.0")
            pages[name]["versions"]["1.0.0"]["bin"] = scripts
        runs = {"npx one": "one/o.js", "npx two": "two/t.js", "npx same": "same/s.js"}
        runs |= {"npx -p two more": "two/m.js", "npx text": "text/t.mjs"}
        cases = {line: "node node_modules/" + path for line, path in runs.items()}
        cases |= dict.fromkeys(["npx vague", "npx native", "npx -p one one", "npx -p text sh"])
        cases |= dict.fromkeys(["npx -p two -c more", "npx -p two -p ./x two", "bunx one"])
        self.expect("direct", cases, "--registry", self.registry(pages).url)

    def test_npm_ranges(self):
        versions = ["0.1.0", "0.1.5", "0.2.0", "1.2.0", "1.9.0", "1.10.0", "1.11.0"]
        versions += ["3.0.0-rc.2", "3.0.0-rc.10", "2.1.0", "2.0.0"]
        page = packument(*versions, deprecated={"1.11.0": "Bad"}, next="3.0.0-rc.2")
        picks = {"latest": "2.0.0", "next": "3.0.0-rc.2", "^1.2": "1.10.0", "~1.2.0": "1.2.0"}
        picks |= {"^0.1.0": "0.1.5", "1.x": "1.10.0", "2": "2.0.0", ">2.0": "2.1.0"}
        picks |= {">= 1 <1.10": "1.9.0", "0.1 - 1.2": "1.2.0", "0.2 || 9": "0.2.0"}
        picks |= {"^3.0.0-rc.1": "3.0.0-rc.10", "v1.9.0": "1.9.0", "3": None, "nightly": None}
        cases = {f"npx 'x@{request}'": version for request, version in picks.items()}
        self.expect("version", cases, "--registry", self.registry({"x": page}).url, status=2)

    def test_python_specifiers(self):
        versions = ["0.9", "1.0", "1.0.post1", "1.9", "1.10", "1.11", "2.0.dev1", "2.0rc1"]
        registry = self.registry({"simple/my-pkg": simple(*versions, yanked={"1.11": True})})
        cases = {
            "uvx --python 3.12 My_Pkg": "1.10",
            "uvx my.pkg@latest": "1.10",
            "uvx my-pkg@1.0.0": "1.0",
            "uv tool run --from 'my-pkg[a,b] >=1, <1.10' x": "1.9",
            "pipx run --spec my-pkg~=1.0.0 x": "1.0.post1",
            "pipx run my-pkg==0.*": "0.9",
            "uvx --from 'my-pkg (<1)' x": "0.9",
            "uvx my-pkg>1.11": "2.0rc1",
        }
        self.expect("version", cases, "--registry", registry.url)


class Verdicts(Audit):
    def test_each_health_and_its_exit_code(self):
        pages = {
            "x": packument("1.0.0", "1.1.0", "2.0.0", deprecated={"1.0.0": "Old", "2.0.0": ""}),
            "quiet": packument("1.0.0", time="2020-01-01T00:00:00Z"),
            "held": packument("0.0.1-security"),
            "pulled": {"time": {"unpublished": {"time": NOW}}},
            "py": simple("1.0", "2.0", yanked={"1.0": "Broken"}),
            "shelved": simple("1.0", **{"project-status": {"status": "archived"}}),
            "other": {**packument("1.0.0"), "name": "x"},
            "portal": b"<html>",
            "empty": {},
            **{f"e{code}": code for code in (401, 403, 429, 500)},
        }
        url = self.registry(pages).url
        unknown = ["other", "portal", "empty", "e401", "e403", "e429", "e500"]
        for health, status, lines in [
            ("ok", 0, ["npx x", "npx x@2.0.0", "uvx py"]),
            ("behind", 0, ["npx x@1.1.0"]),
            ("stale", 0, ["npx quiet"]),
            ("unknown", 1, [f"{run} {name}" for name in unknown for run in ("npx", "uvx")]),
            ("deprecated", 2, ["npx x@1.0.0", "uvx shelved"]),
            ("yanked", 2, ["uvx py==1.0"]),
            ("missing", 2, ["npx no", "npx held", "npx pulled", "npx x@9.0.0", "uvx py==9"]),
        ]:
            with self.subTest(health):
                cases = dict.fromkeys(lines, health)
                self.expect("health", cases, "--registry", url, status=status)

    def test_an_index_may_serve_html(self):
        def page(head, *links):
            return f"<!DOCTYPE html><head>{head}</head><a href=..>Up</a>{''.join(links)}".encode()

        links = [
            '<A href="f?a>b" data-yanked="It&#39;s &lt;bad&gt;">My_Pkg-1.0-py3-none-any.whl</A>',
            "<a data-yanked href=f>\n my-pkg-1.1.tar.gz\n</a><br/>",
            "<a href='f' data-requires-python='&gt;=3'>my.pkg-2.0.zip</a>",
        ]
        pages = {
            "my-pkg": page("", *links),
            "old": page('<meta name="pypi:project-status" content="archived">', "<a>old-1.zip</a>"),
            "new": page('<meta name="pypi:repository-version" content="2.0">', "<a>new-1.zip</a>"),
            "newer": simple("1.0", meta={"api-version": "2.0"}),
            "other": page("", *links),
        }
        named = ["--python-index", self.registry(pages).url]
        cases = {"uvx my-pkg": "ok", "uvx my-pkg==1.1": "yanked", "uvx old": "deprecated"}
        cases |= dict.fromkeys(["uvx new", "uvx newer", "uvx other"], "unknown")
        self.expect("health", cases, *named, status=2)
        self.expect("notice", {"uvx my-pkg==1.0": "It's <bad>"}, *named, status=2)

    def test_a_registry_of_one_ecosystem_does_not_condemn_the_other(self):
        npm, python = self.registry({"x": packument("1.0.0")}), self.registry({})
        named = ["--registry", npm.url]
        self.expect("health", {"npx x": "ok", "uvx y": "unknown"}, *named, status=1)
        named += ["--python-index", python.url]
        self.expect("health", {"npx x": "ok", "uvx y": "missing"}, *named, status=2)

    def test_reports(self):
        notice = "Gone\x1b[2J\n::error::x"
        pages = {"x": packument("1.0.0", deprecated={"1.0.0": notice}), "y": packument("1.0.0")}
        config = self.config(a=entry("npx x"), b=entry("npx y"))
        args = ["audit", config, "--registry", self.registry(pages).url]
        for form in ("text", "github", "sarif"):
            out = self.mcpw(*args, "--format", form, status=2).stdout
            self.assertIn("Gone", out)
            self.assertNotRegex(out, "\x1b|\n::error::x")
        out = self.mcpw(*args, "--ignore", "package-deprecated:a").stdout
        for text in ("write y@1.0.0", "node node_modules/y/dist/x.js", "1 alive, 1 dead"):
            self.assertIn(text, out)

    def test_no_servers_and_bad_input(self):
        self.assertIn("No MCP servers", self.mcpw("audit", status=1).stdout)
        self.assertIn("config-unread", self.mcpw("audit", self.write("x", "{"), status=1).stdout)
        self.assertIn("http://", self.mcpw("audit", "--registry", "x", status=2).stderr)

    def test_every_rule_has_a_section_with_an_example(self):
        report = json.loads(self.mcpw("audit", "--format", "sarif", status=1).stdout)
        rules = {rule["id"] for rule in report["runs"][0]["tool"]["driver"]["rules"]}
        manual = (HERE.parents[1] / "docs/reference/audit.md").read_text()
        sections = dict(re.findall(r"^### `(.+?)`\n(.*?)(?=^#|\Z)", manual, re.M | re.S))
        self.assertEqual(set(sections), rules)
        for rule, text in sections.items():
            self.assertIn(f"[{rule}]\n```", text)


class Registries(Audit):
    def setUp(self):
        super().setUp()
        pages = {"x": packument("1.0.0"), "@a/x": packument("1.0.0"), "py": simple("1.0")}
        self.a, self.b = self.registry(pages), self.registry(pages)

    def asked(self, line):
        return self.audit([line])[0]["registry"]

    def test_npm_precedence(self):
        a, b = self.a.url, self.b.url
        self.assertHas(self.audit(["npx x"], status=1)[0], health="unknown")
        log = self.stub("npm", a)
        self.expect("registry", {"npx x": a, "npx @a/x": a})
        self.write("~/.npmrc", f'\ufeff; registry={a}\r\nregistry = "{b}/"\r\n')
        self.assertEqual(self.asked("npx x"), b)
        self.write(".npmrc", f"registry={a}")
        self.assertEqual(self.asked("npx x"), a)
        self.env["NPM_CONFIG_REGISTRY"] = b
        self.assertEqual(self.asked("npx x"), b)
        self.assertEqual(self.asked(entry("npx x", npm_config_registry=a)), a)
        self.assertEqual(self.asked(entry(f"npx --registry={b} x", npm_config_registry=a)), b)
        self.assertEqual(log.read_text(), "/ config get registry\n")

    def test_the_last_line_of_an_npmrc_wins_whatever_variables_its_key_has(self):
        a, b = self.a.url, self.b.url
        self.write("~/.npmrc", f"${{EARLY}}={b}\nregistry={b}\nregistry={a}\n${{LATE}}={b}")
        servers = [
            entry("npx x"),
            entry("npx x", LATE="registry"),
            entry("npx x", EARLY="registry"),
        ]
        self.assertEqual([p["registry"] for p in self.audit(servers)], [a, b, a])

    def test_a_token_goes_only_to_its_registry(self):
        self.env["T"] = "opaque-word"
        self.b.pages["@a/echo"] = packument("1.0.0", deprecated={"1.0.0": "is opaque-word"})
        lines = [f"registry={self.a.url}", f"@a:registry={self.b.url}"]
        self.write("~/.npmrc", "\n".join([*lines, self.b.address + "/:_authToken=${T}"]))
        found = self.audit(["npx x", "npx @a/echo", "npx @a/no"], status=2)
        self.assertEqual([p["health"] for p in found], ["ok", "deprecated", "missing"])
        self.assertNotIn("opaque-word", str(found))
        self.assertEqual(self.a.seen, [("x", None)])
        self.assertEqual({token for _, token in self.b.seen}, {"Bearer opaque-word"})
        del self.env["T"]
        self.expect("health", {"npx @a/no": "unknown"}, status=1)
        self.write("~/.npmrc", "\n".join(lines))
        self.expect("health", {"npx @a/no": "unknown"}, status=1)

    def test_an_untrusted_project_picks_no_host_and_sends_no_variable(self):
        self.env["WORD"] = "private"
        self.write("~/.npmrc", f"registry={self.a.url}")
        self.config(
            ".mcp.json",
            plain=entry("npx x"),
            flag=entry(f"npx --registry {self.b.url} x"),
            env=entry("npx x", npm_config_registry=self.b.url),
            wrapped=entry(f"env UV_INDEX={self.b.url} uvx py"),
            variable=entry("npx x-${WORD}"),
            invalid={**entry(f"npx --registry {self.b.url} x"), "env": 1},
        )
        found = self.json("audit", status=1)["packages"]
        self.assertEqual([p["health"] for p in found], ["ok"] + ["unknown"] * 5)
        self.assertEqual((self.a.seen, self.b.seen), ([("x", None)], []))
        self.write(".npmrc", f"registry={self.b.url}")
        found = self.json("audit", "--trust-project", "--server", "plain")["packages"]
        self.assertHas(found[0], registry=self.b.url)

    def test_a_name_that_an_untrusted_npmrc_routes_goes_nowhere(self):
        self.write("~/.npmrc", f"registry={self.a.url}")
        self.config("~/.claude.json", scoped=entry("npx @a/x"), plain=entry("npx x"))
        for line, asked in [
            (f"@a:registry={self.b.url}", ["x"]),
            (f"registry={self.b.url}", []),
            (f"registry={self.a.url}/", ["@a/x", "x"]),
            (f"registry={self.a.url.upper()}", ["@a/x", "x"]),
            (f"registry={self.a.url}/other", []),
            (f"registry={self.a.url.replace('//', '//me:word@')}", []),
        ]:
            self.a.seen.clear()
            self.write(".npmrc", line)
            found = self.json("audit", status=int(len(asked) < 2))["packages"]
            self.assertEqual([p["name"] for p in found if p["health"] != "unknown"], asked)
            self.assertEqual((sorted(name for name, _ in self.a.seen), self.b.seen), (asked, []))
        self.write(".npmrc", f"{self.a.address}/:_authToken=theirs")
        del self.a.pages["x"]
        self.assertHas(self.json("audit", status=1)["packages"][1], health="unknown")
        self.assertEqual({token for _, token in self.a.seen}, {None})

    def test_a_workspace_has_the_npmrc_of_its_root(self):
        self.write("~/.npmrc", f"registry={self.a.url}")
        self.write(".npmrc", f"registry={self.b.url}")
        self.write("package.json", {"workspaces": ["./apps/*"]})
        config = self.config(s=entry("npx x"))
        for folder, registry in [("apps/web", self.b), ("apart", self.a)]:
            cwd = self.write(f"{folder}/package.json", {}).parent
            self.assertHas(
                self.json("audit", config, cwd=cwd)["packages"][0], registry=registry.url
            )

    def test_a_registry_in_a_file_that_is_not_read_is_not_guessed(self):
        self.env |= {"npm_config_registry": self.a.url, "UV_DEFAULT_INDEX": self.a.url}
        self.write("../.yarnrc.yml", f"npmRegistryServer: {self.b.url}")
        self.write("~/.config/.bunfig.toml", f'[install]\nregistry = "{self.b.url}"')
        self.write("app/pyproject.toml", f'[[tool.uv.index]]\nurl = "{self.b.url}"')
        lines = ["yarn dlx x", "bunx x", "uv run --project app/src --with py z"]
        self.expect("health", dict.fromkeys(lines, "unknown"), status=1)
        self.assertEqual(self.a.seen + self.b.seen, [])
        self.expect("health", {"uv run --with py z": "ok"})

    def test_pnpm_has_files_of_its_own(self):
        a, b = self.a.url, self.b.url
        self.write("~/.npmrc", f"registry={a}")
        self.env["XDG_CONFIG_HOME"] = str(self.home / ".config")
        self.write("~/.config/pnpm/rc", f"@a:registry={b}")
        self.write("~/.config/pnpm/auth.ini", f"{self.b.address}/:_authToken=word")
        self.expect("registry", {"pnpm dlx @a/x": b, "npx @a/x": a})
        self.assertEqual(self.b.seen, [("@a/x", "Bearer word")])
        self.write("~/.config/pnpm/config.yaml", f"registries:\n  default: {b}")
        self.expect("health", {"pnpm dlx x": "unknown", "npx x": "ok"}, status=1)

    def test_passwords_are_sent_and_masked(self):
        a, b = self.a, self.b
        encoded = base64.b64encode(b"open sesame").decode()
        lines = [f"{a.address}/:username=me", f'{a.address}/:_password="{encoded}"']
        self.write("~/.npmrc", "\n".join([f"registry={a.url}", *lines]))
        a.pages["x"] = packument("1.0.0", deprecated={"1.0.0": "is open sesame"})
        self.expect("notice", {"npx x": "is ***"}, status=2)
        self.assertEqual(a.seen, [("x", basic("me:open sesame"))])

        self.env |= {"UV_INDEX_MY_OWN_USERNAME": "me", "UV_INDEX_MY_OWN_PASSWORD": "word"}
        index = f'[[index]]\nname = "my.own"\nurl = "{b.url}"\ndefault = true\n'
        self.write("~/.config/uv/uv.toml", index)
        self.write("~/.netrc", "machine other login x password y\ndefault login z password z")
        for line, header in [
            ("uvx py", basic("me:word")),
            (f"uvx --index my-own={b.url} py", basic("me:word")),
            (f"uvx --index other={b.url} py", None),
        ]:
            self.audit([line])
            self.assertEqual(b.seen.pop(), ("py", header))
        self.write("~/.netrc", '# mine\r\nmachine 127.0.0.1\r\n login me password "a b"\r\n')
        self.audit([f"pipx run -i {b.url} py"])
        self.assertEqual(b.seen, [("py", basic("me:a b"))])

    def test_hints_keep_what_the_entry_needs(self):
        a, b = self.a.url, self.b.url
        self.write("~/.npmrc", f"registry={a}")
        for server, hint in [
            (entry(f"uvx -i {a} --from py[x,y] z"), "write py[x,y]==1.0\n"),
            (entry("npx mine@npm:x"), "write mine@npm:x@1.0.0\n"),
            (entry("npx x"), "npm install x@1.0.0\n"),
            (entry(f"npx --registry {b} x"), f"npm install x@1.0.0 --registry={b}\n"),
            (entry("npx x", npm_config_registry=b), f"npm install x@1.0.0 --registry={b}\n"),
            (entry(f"npx --@a:registry={b} @a/x"), f"install @a/x@1.0.0 --@a:registry={b}\n"),
        ]:
            self.assertIn(hint, self.mcpw("audit", self.config(s=server)).stdout)

    def test_the_default_tag_picks_the_release(self):
        pages = {"a": packument("2.0.0-rc", "1.0.0", next="2.0.0-rc"), "b": packument("1.0.0")}
        options = ["--registry", self.registry(pages).url]
        self.expect("version", {"npx --tag next a": "2.0.0-rc", "npx a": "1.0.0"}, *options)
        self.write("~/.npmrc", "tag=next\n")
        self.expect(
            "version", {"npx a": "2.0.0-rc", "npx a@1": "1.0.0", "npx b": "1.0.0"}, *options
        )

    def test_python_settings_in_the_system_config_folders(self):
        index = self.registry({"my-pkg": simple("1.0")})
        self.env["XDG_CONFIG_DIRS"] = f"{self.root}/none:{self.root}/site"
        self.write(self.root / "site/uv/uv.toml", f'index-url = "{index.url}"\n')
        self.expect("version", {"uvx my-pkg": "1.0"})
        self.write(self.root / "site/pip/pip.conf", f"[global]\nindex-url = {index.url}\n")
        self.expect("version", {"pipx run my-pkg": "1.0"})

    def test_a_login_that_we_lack_condemns_no_package_and_spreads_no_name(self):
        private, public = self.registry({}), self.registry({})
        self.env.update(UV_INDEX=private.url, UV_DEFAULT_INDEX=public.url)
        self.expect("health", {"uvx --keyring-provider subprocess my-pkg": "unknown"}, status=1)
        self.write("~/.netrc", "machine 127.0.0.1 login me password it".encode("utf-16"))
        self.expect("health", {"uvx my-pkg": "unknown"}, status=1)
        self.assertEqual(public.seen, [])

    def test_settings_are_read_in_each_form_that_pip_and_npm_take(self):
        url = self.b.url
        self.write("~/.npmrc", f"; a note\rregistry={url}\r")
        self.expect("registry", {"npx x": url})
        for key in ("Index-URL", "--index-url", "index-url\u00a0"):
            self.write("~/.config/pip/pip.conf", f"[global]\r{key}= {url}\r")
            self.expect("registry", {"pipx run py": url})

    def test_python_precedence(self):
        a, b = self.a.url, self.b.url
        self.assertHas(self.audit(["uvx py"], status=1)[0], health="unknown")
        self.stub("pip", f"  -i, --index-url <url>  Base URL (default\n   {a}). More.")
        self.expect("registry", {"uvx py": a, "pipx run py": a})
        self.write("~/.config/pip/pip.conf", f"[global]\nindex_url =\n  {b}\ntimeout = 1\n")
        self.write("~/.config/uv/uv.toml", f'[[index]]\nurl = "{a}"\ndefault = true\n')
        cases = {"uvx py": a, "pipx run py": b, f"uvx --index n={b} py": b}
        cases |= {f"uvx --index {b}/none py": a, f"pipx run --pip-args '-i {a}' py": a}
        self.expect("registry", cases)
        self.assertEqual(self.asked(entry("uvx py", UV_DEFAULT_INDEX=b)), b)
