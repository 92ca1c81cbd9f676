"""The views of page snapshots, HTML, XML and YAML, and of what changed since the last result."""

import random
import re

import mcpw
from harness import Machine
from session import Proxying, reader


def result(text):
    return {"content": [{"type": "text", "text": text}]}


def snapshot(first_ref=0, extra=""):
    lines = ["- generic:", "  - main:", '    - heading "Orders" [level=1]']
    for n in range(400):
        lines += [
            "    - listitem:",
            f'      - link "Order {n}" [cursor=pointer]:',
            f"        - /url: /orders/{n}",
            '      - button "Remove"',
        ]
    lines += ["    - link:", "      - code: next_page()", '    - textbox "Coupon"']
    lines += ["    - 'button \"Pay: now\"'", "  - alert:", "    - text: Your card has expired"]
    numbered = [
        line
        if re.search("/url|- text:|- code:", line)
        else re.sub(r"(:|')?$", rf" [ref=e{first_ref + n}]\1", line, count=1)
        for n, line in enumerate(lines)
    ]
    head = "### Page\n- Page URL: http://shop.test/\n- Page Title: Shop\n### Snapshot\n```yaml\n"
    return head + "\n".join(numbered) + f"\n{extra}```\n"


def pod(n):
    phase = "Failed" if n == 217 else "Running"
    return (
        f"kind: Pod\nmetadata:\n  name: web-{n}\n  notes: |\n    not: a key\n"
        f"spec:\n  containers:\n  - image: shop:1\n    name: app\nstatus:\n  phase: {phase}\n"
    )


PODS = "items:\n" + "".join("- " + pod(n).replace("\n", "\n  ")[:-2] for n in range(300))
PAGE = (
    "<!DOCTYPE html>\n<html><head><title>Fish &amp; chips</title>\n"
    "<script>if (a<b) write('<h1>scripted</h1>')</script><style>p { color: red }</style></head>\n"
    "<body><nav>"
    + "".join(f'<a href="/{n}">Dish {n}</a>\n' for n in range(300))
    + '</nav><main><p title="a > b">Caf&eacute; <b>menu</b>&#8212;&#x41; &odd; 1 < 2</p>\n'
    + "".join(f"<p>Paragraph {n} is about the food.</p>\n" for n in range(300))
    + '<h2>Ordering</h2>\n<input name=email type="email"><button>Send</button>\n</main></body>'
)
REPORT = (
    '<?xml version="1.0"?>\n<testsuite tests="500">\n'
    + "".join(
        f'<testcase name="case_{n}">'
        + ('<failure message="1 &lt; 2"><![CDATA[at <main>]]></failure>' if n == 321 else "")
        + "</testcase>\n"
        for n in range(500)
    )
    + "</testsuite>\n"
)
LOCK = "".join(
    f'[[package]]\nname = "lib{n}"\nversion = "1.{n}.0"\nneeds = [\n  "libc",\n]\n\n'
    for n in range(400)
)
LOG = "".join(f"step {n} of the job is done\n" for n in range(2000))


class Views(Machine):
    def view(self, text, previous=None, budget=1000):
        trimmed = mcpw.trim(
            result(text),
            budget=budget,
            previous=previous and result(previous),
            env={"HOME": str(self.home)},
        )
        view = trimmed["content"][0]["text"]
        self.assertLessEqual(mcpw.count(view), budget)
        return view

    def assert_shows(self, view, *facts):
        for fact in facts:
            self.assertIn(fact, view)


class Snapshots(Views):
    def test_fields_and_alerts_come_before_the_hundredth_link(self):
        view = self.view(snapshot())
        self.assert_shows(
            view,
            "Page URL: http://shop.test/",
            'heading "Orders" [level=1] [ref=e2]',
            '1611: textbox "Coupon" [ref=e1605]',
            'button "Pay: now" [ref=e1606]\n',
            "Your card has expired",
            'link "Order 0" [ref=e4]\n',
        )
        self.assertNotRegex(view, "Order 99|generic|listitem|cursor|```")

    def test_a_tree_with_uids(self):
        links = "".join(f'  uid=1_{n} link "Item {n}" url="/{n}"\n' for n in range(1, 900))
        text = f'## Snapshot\nuid=1_0 RootWebArea "Shop" url="http://shop.test/"\n{links}'
        view = self.view(text + '  uid=1_900 checkbox "Gift" checked\n')
        self.assert_shows(view, '"Shop" url="http://shop.test/"', '1_900 checkbox "Gift" checked')

    def test_a_tree_after_many_messages(self):
        self.assertIn('textbox "Coupon"', self.view(LOG + snapshot()))


class Markup(Views):
    def test_html_loses_its_markup(self):
        for text in (PAGE, PAGE.replace("\n", ""), PAGE[PAGE.index("<nav>") :]):
            view = self.view(text)
            self.assert_shows(
                view,
                "Café menu—A &odd; 1 < 2",
                "## Ordering",
                "[input name=email type=email]",
                "[button] Send",
            )
            self.assertNotRegex(view, "scripted|color|<p|Dish 99")
        self.assertIn("2: # Fish & chips", self.view(PAGE))

    def test_a_heading_of_minified_html_has_its_offset(self):
        text = PAGE.replace("\n", "")
        self.assertIn(f"b{text.index('Ordering')}: ## Ordering", self.view(text))

    def test_xml_counts_repeats_and_names_the_rare_one(self):
        self.assert_shows(
            self.view(REPORT),
            "tests = 500; testcase ×500",
            "324: testsuite.testcase[321].failure.message = 1 < 2 (in case_321)",
            "failure = at <main>",
        )


class Yaml(Views):
    def test_a_list_is_counted_and_the_rare_value_is_named(self):
        view = self.view(PODS)
        self.assert_shows(
            view,
            "items (300 items)",
            "items[].status: phase = Running ×299, Failed",
            "items[].spec.containers[]: image = shop:1 ×300",
            "notes = not: a key",
            "items[217].status.phase = Failed (in web-217)",
        )

    def test_several_documents(self):
        view = self.view("".join("---\n" + pod(n) for n in range(300)))
        self.assert_shows(view, "300 documents", "status.phase = Failed (in web-217)")

    def test_toml_is_read_by_its_sections(self):
        self.assert_shows(self.view(LOCK), "package ×400", 'needs = [ "libc", ] ×400', '"lib9"')

    def test_other_texts_with_colons_are_not_yaml(self):
        for text in (
            "INFO: all is well\n" * 900,
            "# Notes\n\n- name: what it is called\n- size: how large it is\n\nSome prose.\n" * 200,
            "class Point:\n    x: int\n\n    def move(self):\n        self.x += 1\n\n" * 200,
        ):
            self.assertNotRegex(self.view(text).splitlines()[0], "YAML|snapshot")

    def test_cut_and_damaged_texts_still_get_a_view(self):
        rng = random.Random(1)
        for text in (PODS, REPORT, PAGE, snapshot()):
            for _ in range(5):
                chars = list(text[: rng.randrange(len(text) // 2, len(text))])
                for _ in range(100):
                    chars[rng.randrange(300, len(chars))] = rng.choice("<>\"'&:- \n[/")
                self.assertIn("\nref: ", self.view("".join(chars), previous=text))


class Places(Proxying):
    def test_a_match_says_where_it_stands(self):
        client = self.serve({"a": self.puppet(reader("work"))})
        for text, match, place in (
            (snapshot(), "next_page", "Orders > link [ref=e1603]"),
            (PAGE, "name=email", "Ordering"),
            (REPORT, "at <main>", "testsuite.testcase[321].failure (in case_321)"),
            (PODS, "Failed", "items[217].status.phase (in web-217)"),
            (LOCK, "1.77.0", "package[77].version"),
        ):
            ref = self.write("~/.cache/mcpw/refs/0123456789abcdef", text)
            self.assertIn(place, client.text("read_ref", ref=str(ref), match=match))


class Changes(Views):
    def changes(self, text, previous):
        return self.view(text, previous).partition("Of the whole result:")[0].splitlines()[1:]

    def test_added_removed_and_changed_lines(self):
        text = LOG.replace("step 700 of the job is done\n", "").replace("900 of the", "900 of a")
        self.assertEqual(
            self.changes(text + "the end\n", LOG),
            [
                "Since this tool's last result, lines new: 3, gone: 3",
                "701: was step 700 of the job is done",
                "900: was step 900 of the job is done",
                "900: now step 900 of a job is done",
                "1900: was step 1900 of the job is done",
                "1900: now step 1900 of a job is done",
                "2000: now the end",
            ],
        )

    def test_renumbered_refs_are_no_change(self):
        toast = "  - status [ref=e9999]: Saved\n"
        self.assertEqual(
            self.changes(snapshot(5000, toast), snapshot())[1:], ["1615: now " + toast.strip()]
        )
        self.assertIn("nothing changed but ids", self.view(snapshot(5000), snapshot()))

    def test_an_id_in_other_text_is_a_change(self):
        self.assertIn("now uid=0", self.view(LOG + "uid=0 ran\n", LOG + "uid=7 ran\n"))

    def test_an_item_among_its_like_shifts_nothing(self):
        text = "".join(pod(n) for n in range(300))
        more = text.replace(pod(100), pod(1000) + pod(100))
        self.assertIn("lines new: 11, gone: 0", self.view(more, text))

    def test_a_moved_line_is_a_change(self):
        self.assertIn("lines new: 1, gone: 1", self.view(LOG + "moved\n", "moved\n" + LOG))

    def test_a_change_far_into_a_line_is_shown(self):
        long = "word " * 200
        self.assertIn("word after", self.view(f"{LOG}{long}after\n", f"{LOG}{long}before\n", 500))

    def test_the_same_and_an_unrelated_result(self):
        self.assertIn("last result, nothing changed.", self.view(LOG, LOG))
        self.assertEqual(self.view(LOG, PODS), self.view(LOG))
