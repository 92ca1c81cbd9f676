"""The first views of logs, blobs, plain text, and texts inside JSON or among blocks."""

import base64
import json
import random
import re
import unittest

import mcpw
from harness import Machine


def name(n):
    return "".join("ghijklmnop"[int(digit)] for digit in str(n))


def buried(line, middle, count=2400):
    """`middle`, with many lines of `line` before it and after it."""
    lines = [line(n) + "\n" for n in range(count)]
    return "".join(lines[: count // 2]) + middle + "\n" + "".join(lines[count // 2 :])


def served(n):
    return f"2026-03-01 10:{n // 60 % 60:02}:{n % 60:02} INFO served {n * 7919:08x} in {n + 1}ms"


# For each tool: a line that says nothing, and a failure of which every line must be shown.
RUNS = {
    "pytest": (
        lambda n: f"tests/test_a.py::test_error_{name(n)} PASSED   [ {n // 25}%]",
        "    def test_sum():\n>       assert total() == 2\nE       assert 1 == 2\n"
        "tests/test_a.py:9: AssertionError",
    ),
    "unittest": (
        lambda n: f"test_fail_{name(n)} (t.T.test_fail_{name(n)}) ... ok",
        "Traceback (most recent call last):\n"
        + "".join(f'  File "{name(n)}.py", line 3, in go\n    {name(n)}()\n' for n in range(9))
        + "KeyError: 'city'",
    ),
    "doctest": (
        lambda n: f"Trying:\n    {name(n)}()\nExpecting nothing\nok",
        "Failed example:\n    total()\nExpected:\n    2\nGot:\n    1",
    ),
    "jest": (
        lambda n: f"  ✓ reports an error for {name(n)} (3 ms)",
        "  ● cart › adds tax\n    Expected: 108\n    Received: 100\n      at sum (cart.js:4:9)",
    ),
    "go test": (
        lambda n: f"=== RUN   TestError{name(n)}\n--- PASS: TestError{name(n)} (0.00s)",
        "    sum_test.go:12: got 3, want 4\n--- FAIL: TestSum (0.00s)",
    ),
    "cargo": (
        lambda n: f"   Compiling {name(n)}-error v1.{n}.0",
        'error[E0308]: mismatched types\n --> src/main.rs:2:18\n2 |     let x: i32 = "a";',
    ),
    "gcc": (
        lambda n: f"a.c:{n + 1}:5: warning: unused variable '{name(n)}' [-Wunused-variable]",
        "b.c:7:9: error: 'nope' undeclared\n    7 |     return nope;",
    ),
    "maven": (
        lambda n: f"[INFO] Tests run: {n + 1}, Failures: 0, Errors: 0, Skipped: 0",
        "java.lang.IllegalStateException: closed\n\tat a.Pool.take(Pool.java:40)\n"
        "Caused by: java.io.IOException: Broken pipe",
    ),
    "npm": (
        lambda n: f"npm http fetch GET 200 https://example.com/http-errors-{name(n)} 9ms",
        "npm ERR! code ERESOLVE",
    ),
    "nginx": (
        lambda n: f'10.0.0.{n % 250} - - [01/Mar/2026:10:00:01 +0000] "GET /{n} HTTP/1.1" 200 512',
        '10.0.0.9 - - [01/Mar/2026:10:00:01 +0000] "GET /77 HTTP/1.1" 502 512',
    ),
    "Python's logging": (
        lambda n: f"2026-03-01 10:00:{n % 60:02},{n % 900 + 100} INFO app: served {n + 1}",
        "2026-03-01 10:00:07,120 ERROR app: the disk is full",
    ),
    "fields between bars": (
        lambda n: f"2026-03-01 10:00:{n % 60:02}.120 | INFO     | app:run:12 - served {n + 1}",
        "2026-03-01 10:00:07.120 | ERROR    | app:run:40 - the disk is full",
    ),
    "fields between tabs": (
        lambda n: f"2026-03-01T10:00:{n % 60:02}Z\tINFO\tapp/run.go:12\tserved {n + 1}",
        "2026-03-01T10:00:07Z\tERROR\tapp/run.go:40\tthe disk is full",
    ),
    "Chinese": (
        lambda n: f"2026-03-01 10:00:{n % 60:02} 信息 任务{name(n)}完成，错误：0",
        "2026-03-01 10:00:07 信息 任务执行失败，请重试",
    ),
    "JSON lines": (
        lambda n: json.dumps({"level": 30, "time": n, "msg": "served", "error": None}),
        json.dumps({"level": 50, "time": 7, "msg": "the disk is full"}),
    ),
}


def numbered(view):
    """The view, with the number of each line that follows a mark of its place."""
    lines, number = [], None
    for line in view.split("\n"):
        if mark := re.fullmatch(r"\[… line (\d+):\]", line):
            number = int(mark[1])
        elif number and not line.startswith(("ref: ", "run.")):
            lines.append(f"{number}: {line}")
            number += 1
        else:
            lines.append(line)
    return "\n".join(lines)


class Views(Machine):
    def view(self, *texts, budget=None, **members):
        result = {"content": [{"type": "text", "text": text} for text in texts], **members}
        trimmed = mcpw.trim(result, budget=budget, reader="read_ref", env=self.env)
        view = "\n".join(block["text"] for block in trimmed["content"])
        self.assertLessEqual(mcpw.count(view), budget or 2000)
        self.assertRegex(view, r"\A\[Partial result: ")
        self.assertRegex(view, r"\nref: /.*\Z")
        self.tokens = mcpw.count(view)
        return numbered(view)

    def test_errors_in_other_languages_are_counted(self):
        for failure in "数据库连接失败", "接続エラー", "ОШИБКА диска", "Fehler beim Lesen":
            text = buried(lambda n: f"{served(n)} 错误: 0", f"2026-03-01 10:00:07 {failure}")
            self.assertIn("look like errors: 1,", self.view(text))

    def test_with_little_room_the_error_comes_before_more_of_the_ends(self):
        text = buried(served, "2026-03-01 10:00:07 ERROR disk full")
        views = [self.view(text, budget=budget) for budget in range(200, 400, 10)]
        fuller = [view for view in views if view.count("INFO served") > 2]
        self.assertTrue(fuller)
        self.assertEqual([view for view in fuller if "disk full" not in view], [])

    def test_a_byte_order_mark_hides_no_first_line(self):
        document = "".join(f"# Part {n}\r\n\r\n{'Some words. ' * 99}\r\n" for n in range(40))
        self.assertIn("40 headings\n1: # Part 0\n", self.view("\ufeff" + document))
        ref = self.write("ref", "\ufeff" + document)
        self.assertIn("# Part 0", self.mcpw("ref", ref, "--match=^# Part 0$").stdout)

    def test_a_failure_is_shown_wherever_it_stands(self):
        for tool, (line, failure) in RUNS.items():
            with self.subTest(tool):
                text = buried(line, failure)
                view = self.view(text)
                self.assertIn("log, ", view.splitlines()[0])
                for wanted in failure.splitlines():
                    self.assertIn(f"\n{text.splitlines().index(wanted) + 1}: {wanted}\n", view)

    def test_quoted_source_is_not_shown_without_its_warning(self):
        def warning(n):
            return f"a.c:{n + 1}:5: warning: a sign may change\n {n + 1:4} |     {name(n)}();"

        view = self.view(buried(warning, "CC b.c"))
        self.assertIn("CC b.c", view)
        quoted = [int(number) for number in re.findall(r" (\d+) \| ", view)]
        self.assertEqual([number for number in quoted if 20 < number < 2380], [])

    def test_what_only_mentions_an_error_is_none(self):
        for tool, (line, _) in RUNS.items():
            with self.subTest(tool):
                view = self.view(buried(line, line(0)))
                self.assertIn("like errors: 0,", view)
        harmless = (
            "Found 0 errors\nfailed=0\nwrote error.log\ncc -Werror a.c\nINFO error page ready"
        )
        self.assertIn("like errors: 0,", self.view(buried(served, harmless)))
        self.assertIn("like errors: 1,", self.view(buried(served, "Found 10 errors")))

    def test_repeats_are_counted_and_a_rare_line_is_shown(self):
        view = self.view(buried(served, "2026-03-01 10:20:00 INFO the leader changed"))
        self.assertRegex(view, r"\[×2\d\d\d\] for line [12]\n")
        self.assertIn("1201: 2026-03-01 10:20:00 INFO the leader changed", view)
        self.assertLess(self.tokens, 600)

    def test_a_rare_error_is_not_crowded_out(self):
        def common(n):
            return f"10:00:00 ERROR unknown user {name(n)}"

        self.assertIn("disk is full", self.view(buried(common, "10:00:00 ERROR [db] disk is full")))

    def test_output_without_times_or_levels_is_a_log_if_it_reports_a_failure(self):
        view = self.view(buried(lambda n: f"Setting up {name(n)}", "dpkg: error processing x"))
        self.assertIn("1201: dpkg: error processing x", view)

    def test_colours_and_progress_are_dropped(self):
        view = self.view(buried(served, "10%\r50%\r\x1b[1;31merror\x1b[0m: no space\r"))
        self.assertIn("\n1201: error: no space\n", view)

    def test_a_given_budget_is_filled(self):
        for budget in (400, 1000, 6000):
            self.view(buried(served, "x"), budget=budget)
            self.assertGreater(self.tokens, budget * 0.8)

    def test_without_a_budget_a_middling_result_passes_whole(self):
        result = {"content": [{"type": "text", "text": buried(served, "x", 200)}]}
        self.assertGreater(mcpw.count(result["content"][0]["text"]), 4000)
        self.assertEqual(mcpw.trim(result, env=self.env), result)

    def test_an_error_result_gets_the_same_view(self):
        self.assertIn(
            "1201: panic: nil map", self.view(buried(served, "panic: nil map"), isError=True)
        )

    def test_plain_text_shows_its_start_and_end(self):
        view = self.view(buried(lambda n: f"Then {name(n)} came home", "x") + "again\n" * 50)
        self.assertIn("]\nThen g came home\nThen h came home\n", view)
        self.assertIn("\n2402: [×50] again\n", view)

    def test_strings_in_json_have_their_own_views(self):
        out, err = buried(served, "panic: nil map"), buried(served, "error: no space")
        view = self.view(json.dumps({"run": {"exit": 3, "stdout": out, "stderr": err}}))
        for wanted in ('"exit":3', "run.stdout (log, 2401 lines):", "1201: panic: nil map"):
            self.assertIn(wanted, view)
        ref = view.rpartition("ref: ")[2]
        line = mcpw.read_ref(ref, path="run.stderr", range="1201-1201").text.strip()
        self.assertIn(f"1201: {line}\n", view)

    def test_blocks_have_their_own_views_and_the_line_numbers_of_the_ref(self):
        rows = json.dumps([{"id": n, "title": f"Item {n}"} for n in range(2000)], indent=1)
        view = self.view(rows, buried(served, "panic: nil map"))
        self.assertIn("Item 0", view)
        number = re.search(r"(\d+): panic: nil map", view)[1]
        line = mcpw.read_ref(view.rpartition("ref: ")[2], range=f"{number}-{number}")
        self.assertEqual(line.text.strip(), "panic: nil map")

    def test_encoded_text_is_shown_decoded(self):
        data = buried(served, "panic: nil map ???>>>").encode()
        for encoded in (
            base64.b64encode(data).decode(),
            base64.encodebytes(data).decode(),
            base64.urlsafe_b64encode(data).decode().rstrip("="),
            "data:text/plain;base64," + base64.b64encode(data).decode(),
            json.dumps({"content": base64.encodebytes(data).decode()}),
            data.hex(),
        ):
            with self.subTest(encoded[:30]):
                view = self.view(encoded)
                self.assertIn(f"of log, {len(data)} bytes", view)
                self.assertIn("1201: panic: nil map ???>>>", view)

    def test_binary_data_is_only_described(self):
        view = self.view(base64.b64encode(b"\x89PNG" + random.Random(1).randbytes(50000)).decode())
        self.assertIn("Base64 of a PNG image, 50004 bytes.", view)
        self.assertLess(self.tokens, 150)


if __name__ == "__main__":
    unittest.main()
