"""The servers of plugins, extensions and profiles."""

import json
import os
import time

from harness import APP_SETTINGS, Machine, tool
from test_prune import DAY, TOOLS, UNUSED, Pruning

CLAUDE_MANIFEST = ".claude-plugin/plugin.json"
DESKTOP = f"{APP_SETTINGS}/Claude/Claude Extensions"
CAT = {"command": "cat"}


class Installing(Machine):
    """Each method installs a plugin as its client does, and returns the plugin's folder."""

    def setUp(self):
        super().setUp()
        self.env["XDG_CONFIG_HOME"] = str(self.home / ".config")

    def merge(self, name, key, **members):
        path = self.path(name)
        content = json.loads(path.read_text()) if path.exists() else {}
        self.write(name, {**content, key: {**content.get(key, {}), **members}})

    def claude(self, name, servers, on=True, settings="~/.claude/settings.json", **manifest):
        folder = self.path(f"~/.claude/plugins/cache/shop/{name}/1.0.0")
        self.write(folder / CLAUDE_MANIFEST, {"name": name, **manifest})
        self.write(folder / ".mcp.json", servers)
        record = {f"{name}@shop": [{"scope": "user", "installPath": str(folder)}]}
        self.merge("~/.claude/plugins/installed_plugins.json", "plugins", **record)
        self.merge(settings, "enabledPlugins", **{f"{name}@shop": on})
        return folder

    def codex(self, name, servers, on=True, version="1.0.0", settings="~/.codex/config.toml"):
        folder = self.path(f"~/.codex/plugins/cache/shop/{name}/{version}")
        self.write(folder / ".codex-plugin/plugin.json", {"name": name})
        self.write(folder / ".mcp.json", {"mcpServers": servers})
        path, header = self.path(settings), f'[plugins."{name}@shop"]\n'
        text = path.read_text() if path.exists() else 'model = "qwen3-coder"\n'
        if header not in text:
            self.write(path, f"{text}\n{header}enabled = {json.dumps(on)}\n")
        return folder

    def copilot(self, name, servers, on=True):
        folder = self.path(f"~/.copilot/installed-plugins/_direct/{name}")
        self.write(folder / "plugin.json", {"name": name})
        self.write(folder / ".mcp.json", {"mcpServers": servers})
        path = self.path("~/.copilot/config.json")
        records = json.loads(path.read_text())["installedPlugins"] if path.exists() else []
        records.append({"name": name, "marketplace": "", "cache_path": str(folder), "enabled": on})
        self.write(path, {"installedPlugins": records})
        return folder

    def gemini(self, name, servers, on=True, **manifest):
        folder = self.path(f"~/.gemini/extensions/{name}")
        manifest.update(name=name, mcpServers=servers)
        self.write(folder / "gemini-extension.json", manifest)
        if not on:
            rules = {"overrides": [f"{self.root}/*", f"!{self.project}/*"]}
            self.write("~/.gemini/extensions/extension-enablement.json", {name: rules})
        return folder

    def desktop(self, name, entry, values, on=True, **declared):
        server = {"type": "binary", "mcp_config": entry}
        manifest = {"name": name, "server": server, "user_config": declared}
        self.write(f"{DESKTOP} Settings/{name}.json", {"isEnabled": on, "userConfig": values})
        return self.write(f"{DESKTOP}/{name}/manifest.json", manifest).parent

    def verdicts(self, *args, **options):
        return {row["name"]: row for row in self.json("check", *args, **options)["verdicts"]}

    def recorder(self, *args, **more):
        """An entry that writes down its folder, its arguments and two variables."""
        path = self.write(
            self.root / "record.sh",
            'printf "%s\\n" "$(pwd)" "$@" > "$HOME/seen"\n'
            'printenv CLAUDE_PLUGIN_ROOT REGION >> "$HOME/seen"\n',
        )
        return {"command": "sh", "args": [str(path), *args], **more}

    def seen(self):
        self.mcpw("scan")
        return self.path("~/seen").read_text().splitlines()


class Discovery(Installing):
    def test_only_enabled_plugins_count_under_the_names_of_their_clients(self):
        for install in self.claude, self.codex, self.copilot, self.gemini:
            install("kept", {"notes": self.server(tool("read"))})
            install("dropped", {"other": CAT}, on=False)
        self.desktop("kept", self.server(tool("read")), {})
        self.desktop("dropped", CAT, {}, on=False)
        power = {"mcpServers": {"notes": self.server(tool("read"))}}
        self.write("~/.kiro/powers/installed/kept/mcp.json", power)
        rows = self.json("scan")["servers"]
        self.assertEqual({row["status"] for row in rows}, {"ok"})
        self.assertEqual(
            sorted((row["client"], row["name"], row["plugin"]) for row in rows),
            [
                ("claude-code", "plugin:kept:notes", "kept@shop"),
                ("claude-desktop", "kept", "kept"),
                ("codex", "notes", "kept@shop"),
                ("copilot-cli", "notes", "kept"),
                ("gemini-cli", "notes", "kept"),
                ("kiro", "power-kept-notes", "kept"),
            ],
        )
        self.assertEqual(self.json("check")["findings"], [])
        self.assertIn("Not counted", self.mcpw("scan", "--client", "claude-code").stdout)
        self.assertNotIn("Not counted", self.mcpw("scan", "--client", "kiro").stdout)

    def test_old_versions_and_uninstalled_plugins_do_not_count(self):
        self.claude("kept", {"now": CAT})
        self.write("~/.claude/plugins/cache/shop/kept/0.9.0/.mcp.json", {"old": CAT})
        self.write("~/.claude/plugins/cache/shop/gone/1.0.0/.mcp.json", {"gone": CAT})
        for version in "1.9.0", "1.10.0", "1.10.0-beta":
            self.codex("kept", {f"v{version}": CAT}, version=version)
        self.assertEqual(sorted(self.verdicts()), ["plugin:kept:now", "v1.10.0"])

    def test_servers_in_a_manifest_its_files_and_a_local_marketplace(self):
        folder = self.claude("a", {}, mcpServers=["./more.json", {"inline": {"command": "sh"}}])
        self.write(folder / "more.json", {"mcpServers": {"listed": CAT}})
        self.claude("b", {"copy": CAT})
        shop = self.root / "shop"
        item = {"name": "b", "source": "./b", "mcpServers": {"item": {"command": "tee"}}}
        self.write(shop / ".claude-plugin/marketplace.json", {"plugins": [item]})
        self.write(shop / "b/.mcp.json", {"source": {"command": "head"}})
        known = {"source": {"source": "directory"}, "installLocation": str(shop)}
        self.write("~/.claude/plugins/known_marketplaces.json", {"shop": known})
        self.assertEqual(
            sorted(self.verdicts()),
            ["plugin:a:inline", "plugin:a:listed", "plugin:b:item", "plugin:b:source"],
        )

    def test_claude_code_drops_a_server_that_is_configured_too(self):
        entry = self.server(tool("read"))
        self.claude("kept", {"notes": entry})
        self.config("~/.claude.json", mine=entry)
        statuses = {name: row["status"] for name, row in self.scan().items()}
        self.assertEqual(statuses, {"mine": "ok", "plugin:kept:notes": "shadowed"})

    def test_rules_name_the_tools_of_a_plugin_as_claude_code_does(self):
        self.claude("kept", {"notes": self.server(tool("read"), tool("drop"))})
        self.merge("~/.claude/settings.json", "permissions", deny=["mcp__plugin_kept_notes__drop"])
        tools = self.scan()["plugin:kept:notes"]["tools"]
        self.assertEqual([each["name"] for each in tools if each.get("filtered")], ["drop"])

    def test_a_plugin_that_a_project_enables_or_brings_needs_trust(self):
        entries = [self.server(tool("read")) for _ in range(4)]
        self.claude("enabled", {"a": entries[0]}, settings=".claude/settings.json")
        self.write(".claude/skills/brought/" + CLAUDE_MANIFEST, {"name": "brought"})
        self.write(".claude/skills/brought/.mcp.json", {"b": entries[1]})
        self.codex("enabled", {"c": entries[2]}, settings=".codex/config.toml")
        self.write("gemini-extension.json", {"name": "linked", "mcpServers": {"d": entries[3]}})
        link = {"type": "link", "source": str(self.project)}
        self.write("~/.gemini/extensions/linked/.gemini-extension-install.json", link)
        rows = self.json("scan")["servers"]
        self.assertEqual([row["status"] for row in rows], ["untrusted"] * 4)
        self.assertEqual([self.starts(entry) for entry in entries], [[]] * 4)
        rows = self.scan("--trust-project").values()
        self.assertEqual([row["status"] for row in rows], ["ok"] * 4)


class Values(Installing):
    def test_claude_code(self):
        words = "${CLAUDE_PLUGIN_DATA}", "${user_config.zone}", "${user_config.size}"
        declared = {"zone": {"default": "far"}, "size": {"default": 3}}
        folder = self.claude("kept", {"a": self.recorder(*words)}, userConfig=declared)
        for settings, zone in ("~/.claude/settings.json", "near"), (".claude/settings.json", "x"):
            self.merge(settings, "pluginConfigs", **{"kept@shop": {"options": {"zone": zone}}})
        data = self.path("~/.claude/plugins/data/kept-shop")
        self.assertEqual(self.seen(), [str(self.project), str(data), "near", "3", str(folder)])

    def test_codex_expands_nothing_and_takes_cwd_from_the_plugin(self):
        folder = self.codex("kept", {"a": self.recorder("${PLUGIN_ROOT}", cwd=".")})
        self.assertEqual(self.seen(), [str(folder), "${PLUGIN_ROOT}"])

    def test_copilot_starts_in_the_plugin(self):
        folder = self.copilot("kept", {"a": self.recorder("${PLUGIN_ROOT}")})
        self.assertEqual(self.seen(), [str(folder)] * 3)

    def test_gemini(self):
        entry = self.recorder("${extensionPath}${/}a", "${REGION}")
        folder = self.gemini("kept", {"a": entry}, settings=[{"envVar": "REGION"}])
        self.write(folder / ".env", "REGION=north\n")
        self.assertEqual(self.seen(), [str(self.project), f"{folder}/a", "north", "north"])

    def test_desktop(self):
        own = self.recorder("${__dirname}", "${user_config.folders}")
        entry = {"command": "absent", "platform_overrides": {"linux": own, "darwin": own}}
        folder = self.desktop("kept", entry, {}, folders={"default": ["${DESKTOP}", "/srv"]})
        self.assertEqual(self.seen()[1:], [str(folder), f"{self.home}/Desktop", "/srv"])

    def test_a_secret_that_only_the_client_has_is_no_fault(self):
        entry = {**self.server(tool("read")), "env": {"API_KEY": "${user_config.key}"}}
        self.desktop("sealed", entry, {"key": "__encrypted__:abcd"}, key={"sensitive": True})
        self.claude("kept", {"a": entry}, userConfig={"key": {"sensitive": True}})
        self.gemini("kept", {"b": self.server(tool("read"))})
        self.assertEqual(self.json("check")["findings"], [])
        rows = self.scan()
        for name in "sealed", "plugin:kept:a":
            self.assertEqual(rows[name]["status"], "auth")
            self.assertIn("mcpw cannot start it", rows[name]["error"])
        self.assertEqual(self.starts(entry), [])


class NamedFiles(Installing):
    def test_sound_files_have_no_findings(self):
        def entry(root):
            return {"command": "sh", "args": [root + "/run.sh"]}

        server = {"type": "binary", "mcp_config": entry("${__dirname}")}
        files = {
            CLAUDE_MANIFEST: {"name": "a"},
            ".mcp.json": {"a": entry("${CLAUDE_PLUGIN_ROOT}")},
            ".codex-plugin/plugin.json": {"name": "a", "mcpServers": {"a": CAT}},
            "gemini-extension.json": {"name": "a", "mcpServers": {"a": entry("${extensionPath}")}},
            "manifest.json": {"name": "a", "server": server},
        }
        script = self.write("run.sh", "")
        for name, content in files.items():
            self.write(name, content)
        for name in files:
            self.assertEqual(self.json("check", name)["findings"], [], name)
            self.assertHas(self.verdicts(name)["a"], verdict="launchable", plugin="a")
        script.unlink()
        self.assertIn("run.sh", self.mcpw("check", ".mcp.json", status=1).stdout)

    def test_a_plugin_need_not_have_servers(self):
        self.mcpw("check", self.write(CLAUDE_MANIFEST, {"name": "skills"}))

    def test_without_a_plugin_the_root_key_is_needed(self):
        self.assertIn(
            "mcpServers", self.mcpw("check", self.write(".mcp.json", {"a": CAT}), status=2).stdout
        )
        self.assertIn(
            "mcpServers", self.mcpw("check", self.write(".cursor/mcp.json", CAT), status=2).stdout
        )

    def test_fix_repairs_the_file_of_an_author_but_not_an_installed_one(self):
        faulty = {"a": {"command": "cat", "arg": ["-u"]}}
        installed = self.claude("kept", faulty) / ".mcp.json"
        self.write(CLAUDE_MANIFEST, {"name": "mine"})
        before = installed.read_text()
        for args in (), (installed,):
            self.assertEqual(
                [
                    each.get("fixable", False)
                    for each in self.json("check", *args, status=1)["findings"]
                ],
                [False],
            )
            self.mcpw("check", "--fix", *args, status=1)
            self.assertEqual(installed.read_text(), before)
        own = self.write(".mcp.json", faulty)
        self.mcpw("check", "--fix", own)
        self.assertIn('"args"', own.read_text())

    def test_discovery_points_out_a_file_that_claude_code_never_reads(self):
        self.config(".claude/mcp.json", stray=CAT)
        self.config(".mcp.json", read=CAT)
        self.assertIn(".claude/mcp.json", self.mcpw("check").stdout)
        self.assertEqual(list(self.verdicts()), ["read"])


class Profiles(Installing):
    def states(self):
        return {name: row["verdict"] for name, row in self.verdicts().items()}

    def test_vscode_and_insiders(self):
        user = f"{APP_SETTINGS}/Code/User"
        self.write(f"{user}/mcp.json", {"servers": {"usual": CAT}})
        self.write(f"{user}/profiles/1a/mcp.json", {"servers": {"work": CAT}})
        self.write(f"{APP_SETTINGS}/Code - Insiders/User/mcp.json", {"servers": {"early": CAT}})
        self.assertEqual(
            self.states(), {"usual": "launchable", "work": "inactive", "early": "launchable"}
        )
        state = {"profileAssociations": {"workspaces": {self.project.as_uri(): "1a"}}}
        self.write(f"{user}/globalStorage/storage.json", state)
        self.assertEqual(
            self.states(), {"usual": "inactive", "work": "launchable", "early": "launchable"}
        )

    def test_codex(self):
        self.write("~/.codex/config.toml", '[mcp_servers.usual]\ncommand = "cat"\n')
        profile = '[mcp_servers.usual]\nargs = ["-u"]\n[mcp_servers.work]\ncommand = "cat"\n'
        self.write("~/.codex/work.config.toml", profile)
        self.assertEqual(self.states(), {"usual": "launchable", "work": "inactive"})
        self.assertIn("--profile work", self.mcpw("check").stdout)


class Slimming(Installing, Pruning):
    def install(self, client, install, busy="busy"):
        folder = install("kit", {"busy": self.server(*TOOLS), "idle": self.server(*TOOLS)})
        for path in self.home.rglob("*"):
            os.utime(path, (time.time() - 60 * DAY,) * 2)
        self.talk(client, calls=[(busy, "get_0")])
        return folder

    def prune(self, folder):
        """Returns the rows of a scan after pruning. The plugin stays, and undo is exact."""
        before = self.settings()
        planned = self.apply()
        changed = {path for path, text in self.settings().items() if before.get(path) != text}
        self.assertTrue(changed, planned)
        self.assertFalse([path for path in changed if folder in path.parents])
        rows = {name.split(":")[-1]: row for name, row in self.live_rows()}
        self.mcpw("slim", "--undo")
        self.assertEqual(self.settings(), before)
        self.assertEqual(rows["idle"]["status"], "disabled")
        return [each["name"] for each in rows["busy"]["tools"] if each.get("filtered")]

    def live_rows(self):
        rows = self.json("scan")["servers"]
        return [(row["name"], row) for row in rows if row["status"] != "shadowed"]

    def test_it_wraps_nothing_and_says_why(self):
        self.install("gemini-cli", self.gemini)
        before = self.settings()
        for row in self.json("slim", "--apply", "--yes", "--mode", "search")["servers"]:
            self.assertLeft(row, "comes from the plugin kit")
        self.assertEqual(self.settings(), before)

    def test_prune_in_claude_code(self):
        self.assertEqual(
            self.prune(self.install("claude-code", self.claude, "plugin_kit_busy")), UNUSED
        )

    def test_prune_in_codex(self):
        self.assertEqual(self.prune(self.install("codex", self.codex)), UNUSED)

    def test_prune_in_gemini(self):
        self.assertEqual(self.prune(self.install("gemini-cli", self.gemini)), UNUSED)

    def test_prune_in_copilot_can_only_switch_off(self):
        self.assertEqual(self.prune(self.install("copilot-cli", self.copilot)), [])
