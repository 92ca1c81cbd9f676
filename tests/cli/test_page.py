"""mcpw scan --format html, in a real browser, and scan --usage."""

import json
import sys

from harness import HERE, Machine, tool

sys.path.append(str(HERE.parent / "commands/report/html"))
from browser import Browser

HOSTILE = [
    '<img src="http://127.0.0.1:1/a" onerror="window.ran=1">',
    "</script><script>window.ran=1</script>",
    '" onmouseover="window.ran=1" x=\'',
    "</pre></td></table><!-- &amp; %s %n",
    "é😀" + "x" * 300,
]
AREA = "e.getBoundingClientRect().width * e.getBoundingClientRect().height"
# The WCAG contrast of an element's text against the nearest colour behind it.
CONTRAST = """{
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const luminance = (...layers) => {
    for (pen.fillStyle of layers) pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = Array.from(pen.getImageData(0, 0, 1, 1).data, (c) => (c / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (e) => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : [];
  const ratio = luminance(getComputedStyle(e).color) / luminance(...behind(e));
  return Math.max(ratio, 1 / ratio);
}"""


def sized(name, words):
    return tool(name, "word " * words)


def calls(*names, day="2026-03-04"):
    """A transcript of Claude Code."""
    lines = []
    for name in names:
        use = {"type": "tool_use", "id": f"toolu_{day}{len(lines)}", "name": name, "input": {}}
        message = {"role": "assistant", "content": [use]}
        line = {"type": "assistant", "sessionId": day, "timestamp": f"{day}T10:00:00.000Z"}
        lines.append(json.dumps({**line, "uuid": use["id"], "message": message}) + "\n")
    return "".join(lines)


class Stack(Machine):
    def setUp(self):
        super().setUp()
        self.notes = self.server(sized("read", 1200), sized("write", 300), sized("erase", 90))
        self.mail = self.server(sized("send", 600))
        broken = self.server(crash="no database")
        self.config("~/.claude.json", mail=self.mail, notes=self.notes, db=broken)
        self.config("~/.cursor/mcp.json", notes=self.notes)

    def transcript(self):
        return self.write("~/.claude/projects/p/a.jsonl", calls(*["mcp__notes__read"] * 2))


class Usage(Stack):
    def test_text_and_markdown_name_what_was_never_used(self):
        self.transcript()
        for form in ("text", "markdown"):
            text = " ".join(self.mcpw("scan", "--usage", "--format", form).stdout.split())
            self.assertRegex(text, r"claude-code: 3 of 4 tools \(1,0\d\d tokens\) never used")
            self.assertIn("1 conversation from 2026-03-04 to 2026-03-04", text)
            self.assertRegex(text, "mail: the whole server, .* notes: 2 of 3 tools")
            self.assertIn("cursor: Use is unknown", text)
        self.assertNotIn("never used", self.mcpw("scan").stdout)

    def test_without_transcripts_nothing_is_unused(self):
        text = self.mcpw("scan", "--usage").stdout
        self.assertEqual((text.count("Use is unknown"), text.count("never used")), (2, 0))

    def test_an_unread_transcript_or_an_empty_period_proves_nothing(self):
        self.transcript()
        self.assertEqual(self.mcpw("scan", "--since", "2026-04-01").stdout.count("is unknown"), 2)
        self.write("~/.claude/projects/p/b.jsonl.zst", b"\x28\xb5\x2f\xfd")
        done = self.mcpw("scan", "--usage")
        self.assertIn("claude-code: Use is unknown, since some", done.stdout)
        self.assertIn("b.jsonl.zst", done.stderr)

    def test_named_transcripts_add_up_and_since_narrows_them(self):
        old = self.write("old.jsonl", calls("mcp__mail__send", day="2025-01-01"))
        new = self.write("new.jsonl", calls("mcp__notes__read") + "{broken\n")
        named = ["--client", "claude-code", "--transcripts", old, "--transcripts", new]
        done = self.mcpw("scan", *named)
        self.assertIn("claude-code: 2 of 4 tools", done.stdout)
        self.assertIn("new.jsonl:2", done.stderr)
        self.assertIn("3 of 4 tools", self.mcpw("scan", *named, "--since", "2026-01-01").stdout)

    def test_a_hidden_tool_had_no_chance(self):
        self.config("~/.gemini/settings.json", notes={**self.notes, "excludeTools": ["erase"]})
        done = self.mcpw("scan", "--client", "gemini-cli", "--transcripts", self.transcript())
        self.assertIn("notes: 1 of 3 tools", done.stdout)

    def test_wrong_input_is_named(self):
        self.assertIn("gone.jsonl", self.mcpw("scan", "--transcripts=gone.jsonl", status=1).stderr)
        self.assertIn("lately", self.mcpw("scan", "--since", "lately", status=2).stderr)
        self.assertIn("mcpw usage", self.mcpw("scan", "--usage", "--json", status=2).stderr)


class Page(Stack):
    @classmethod
    def setUpClass(cls):
        cls.tab = Browser()
        cls.addClassCleanup(cls.tab.close)

    def open(self, *args, **view):
        self.file = self.write("page.html", self.mcpw("scan", "--format", "html", *args).stdout)
        self.tab.open(self.file, **view)
        self.assertQuiet()

    def assertQuiet(self):
        urls = [sent["request"]["url"] for sent in self.tab.reported("Network.requestWillBeSent")]
        self.assertEqual([url for url in urls if url != "data:,"], [self.file.as_uri()])
        self.assertEqual(self.tab.reported("Log.entryAdded"), [])
        self.assertEqual(self.tab.reported("Runtime.exceptionThrown"), [])

    def column(self, table, number):
        return self.tab.each(f"#{table} tbody tr > :nth-child({number})")

    def focused(self):
        return self.tab.each(":focus", "e.ariaLabel ?? e.textContent")[0]

    def test_each_window_is_drawn_to_scale(self):
        self.config("~/.gemini/settings.json", notes=self.notes)
        report = self.json("scan", "--context-window", "10000")
        self.open("--context-window", "10000")
        self.assertEqual(self.tab.each(".window h3")[0], "Gemini CLI")
        windows = sorted(report["clients"], key=lambda window: -window["sentTokens"])
        for part, key in ((":first-child", "sentTokens"), (".later", "laterTokens")):
            shares = self.tab.each(f".bar > {part}", "e.offsetWidth / e.parentElement.offsetWidth")
            for share, window in zip(shares, windows, strict=True):
                self.assertAlmostEqual(share, window[key] / 10000, places=2)
        shown = self.tab.each(".share")
        self.assertAlmostEqual(float(shown[0][:-1]), windows[0]["sentPercent"], delta=0.06)
        self.assertEqual(self.tab.each("h1 em"), [shown[-1], shown[0]])
        self.assertIn(windows[0]["assumption"], self.tab.each(".window")[0])
        rows = {row["name"]: row for row in report["servers"]}
        notes, mail = self.tab.each(".server", AREA)
        ratio = rows["notes"]["totalTokens"] / rows["mail"]["totalTokens"]
        self.assertAlmostEqual(notes / mail, ratio, places=1)
        read, write, *_ = self.tab.each(".tool", AREA)
        tools = rows["notes"]["tools"]
        self.assertAlmostEqual(read / write, tools[0]["tokens"] / tools[1]["tokens"], places=1)

    def test_a_stack_can_be_larger_than_its_window(self):
        self.config("~/.gemini/settings.json", notes=self.notes)
        self.open("--context-window", "1000")
        self.assertEqual(self.tab.each(".over h3"), ["Gemini CLI"])
        self.assertRegex(
            self.tab.each(".room")[0], r"^1,(\d+) of 1,000 tokens, which is \1 too many"
        )

    def test_a_project_has_its_own_servers_and_the_others_of_its_client(self):
        other = self.server(sized("other", 10))
        projects = {"/a": {"mcpServers": {"notes": other}}, "/b": {"mcpServers": {"own": other}}}
        shared = {"notes": self.notes, "mail": self.mail}
        self.open(
            "--config", self.write(".claude.json", {"mcpServers": shared, "projects": projects})
        )
        self.assertEqual(self.tab.each(".window h3"), ["Claude Code in /b", "Claude Code in /a"])
        self.assertEqual(
            self.tab.each(".bar i", "e.title"), ["notes", "mail", "own", "mail", "notes"]
        )

    def test_a_failure_comes_with_its_hint(self):
        row = self.scan()["db"]
        self.open("--server", "db")
        self.assertEqual(self.tab.each("h1"), ["No server was weighed"])
        for text in (row["error"], row["hint"], "no database", "~/.claude.json"):
            self.assertIn(text, self.tab.each("#remarks")[0])

    def test_columns_sort_both_ways_with_the_unknown_last(self):
        self.open()
        self.assertEqual(self.column("servers", 1), ["notes", "mail", "db"])
        self.tab.click("#servers th:nth-child(5) button")
        self.assertEqual(self.column("servers", 1), ["mail", "notes", "db"])
        self.tab.click("#servers th:nth-child(1) button")
        self.assertEqual(self.column("servers", 1), ["db", "mail", "notes"])
        self.tab.press("Enter")
        self.assertEqual(self.column("servers", 1), ["notes", "mail", "db"])
        sorted_by = self.tab.each("#servers [aria-sort]", "[e.textContent, e.ariaSort]")
        self.assertEqual(sorted_by, [["Server", "descending"]])

    def test_the_keyboard_leads_from_a_map_to_filtered_tools(self):
        self.open()
        for _ in range(len(self.tab.each("nav a")) + 1):
            self.tab.press("Tab")
        self.assertRegex(self.focused(), r"^notes: 1,6\d\d tokens, 3 tools")
        self.assertEqual(self.tab.each(".tip:not([hidden])"), [self.focused()])
        self.tab.press("Escape")
        self.assertEqual(self.tab.each(".tip:not([hidden])"), [])
        self.tab.press("ArrowRight")
        self.tab.press("Enter")
        self.assertEqual(self.column("tools", 1), ["send"])
        self.tab.press("Enter")
        self.assertEqual(len(self.column("tools", 1)), 4)
        self.tab.send("Input.insertText", text="cursor WRI")
        self.assertEqual(self.column("tools", 1), ["write"])
        self.assertQuiet()

    def test_every_control_has_a_name_for_a_screen_reader(self):
        self.open()
        nodes = self.tab.send("Accessibility.getFullAXTree")["nodes"]
        for role in ("link", "button", "searchbox", "table", "columnheader", "rowheader"):
            names = [n["name"]["value"] for n in nodes if n["role"]["value"] == role]
            self.assertTrue(names and all(names), (role, names))

    def test_both_schemes_are_legible(self):
        self.transcript()
        many = {f"s{i}": self.server(sized("a", 900)) for i in range(10)}
        self.config("~/.cursor/mcp.json", **many)
        papers = []
        for scheme in ("light", "dark"):
            self.open("--usage", scheme=scheme)
            papers += self.tab.each("body", "getComputedStyle(e).backgroundColor")
            texts = "h1, em, a:not(.server), p, dt, td, button, .status, .name b, .tool span"
            self.assertGreaterEqual(min(self.tab.each(texts, CONTRAST)), 4.5, scheme)
        light, dark = (int(paper[4:].split(",")[0]) for paper in papers)
        self.assertTrue(light > 200 and dark < 50, papers)

    def test_hostile_names_stay_text_and_fit_a_phone(self):
        tools = [sized(name, 90 - i * 9) for i, name in enumerate(HOSTILE)]
        servers = {name: self.server(*tools) for name in HOSTILE}
        crash = self.server(crash=HOSTILE[3] + HOSTILE[0])
        self.config("~/.cursor/mcp.json", **servers, crash=crash)
        self.open("--client", "cursor", "--transcripts", self.transcript(), width=360)
        self.assertEqual(self.column("servers", 1), [*HOSTILE, "crash"])
        self.assertCountEqual(self.column("tools", 1), HOSTILE * 5)
        self.assertCountEqual(self.tab.each("#unused li"), HOSTILE * 5)
        self.assertEqual(self.tab.each("pre"), [HOSTILE[3] + HOSTILE[0] + "\n"])
        self.tab.point_at(".tool")
        self.assertIn(HOSTILE[0], self.tab.each(".tip p")[0])
        self.tab.click(".tool")
        self.assertEqual(self.tab.each("img, body script, [onmouseover], [x]"), [])
        self.assertIsNone(self.tab.value("window.ran"))
        self.assertEqual(self.tab.value("document.documentElement.scrollWidth"), 360)
        viewport = self.tab.each("[name=viewport]", "e.content")
        self.assertEqual(viewport, ["width=device-width, initial-scale=1"])
        self.assertQuiet()

    def test_the_policy_forbids_requests_and_other_scripts(self):
        self.open()
        refused = self.tab.value("""new Promise((done) => {
          addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
          fetch("data:,").then(() => done("allowed"), () => {});
        })""")
        self.assertEqual(refused, "connect-src")
        self.tab.value("""document.body.append(
          Object.assign(document.createElement("script"), {text: "window.ran = 1"}))""")
        self.assertIsNone(self.tab.value("window.ran"))

    def test_unknown_use_is_not_drawn_as_unused(self):
        self.transcript()
        self.open("--usage")
        self.assertEqual(len(self.tab.each(".map .unused")), 3)
        self.assertEqual(self.tab.each("#unused li"), ["send", "write", "erase"])
        self.assertRegex(" ".join(self.tab.each("#unused .card")), "CursorUse is unknown")
        self.tab.click("#tools th:last-child button")
        self.assertEqual(self.column("tools", 7), ["2", "never"] + ["never in Claude Code"] * 2)
        self.open("--usage", "--client", "cursor")
        self.assertEqual(self.tab.each(".map .unused"), [])
        self.assertEqual(self.column("tools", 7), ["unknown"] * 3)

    def test_a_long_table_comes_in_pages_or_whole_without_script(self):
        tools = self.write("tools.json", [sized(f"t{i}", i % 50) for i in range(3000)])
        self.open("--tools", tools)
        self.assertLess(len(self.tab.each(".tool")), 1400)
        self.assertEqual(len(self.column("tools", 1)), 25)
        self.tab.click("#tools .more")
        self.assertEqual(self.tab.each("#tools [role=status]"), ["Showing 275 of 3,000"])
        self.tab.click("#tools th button")
        self.assertEqual(self.column("tools", 1)[:3], ["t0", "t1", "t2"])
        self.tab.open(self.file, script=False)
        self.assertEqual(self.tab.each("#tools tbody tr", "e.offsetHeight > 0"), [True] * 3000)
        self.assertEqual(self.tab.each("button, input"), [])
