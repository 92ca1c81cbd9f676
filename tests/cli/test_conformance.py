"""The client scenarios of the official conformance suite, run against conformance/driver.c."""

import json
import re
import shlex
import shutil
import subprocess

from harness import Machine, from_environment
from reference import on_loopback_only

# The one scenario that holds the client to a clock.
TIMED = "sse-retry"
TIMED_ATTEMPTS = 5


def is_pass(checks):
    """The suite also passes a client that did nothing, and so met no check."""
    statuses = {check["status"] for check in checks}
    return "SUCCESS" in statuses and not statuses & {"FAILURE", "WARNING"}


class Conformance(Machine):
    def setUp(self):
        self.program = from_environment("MCPW_TEST_NPM") / ".bin/conformance"
        self.driver = shlex.quote(str(from_environment("MCPW_TEST_DRIVER")))
        super().setUp()

    def suite(self, *args):
        command = on_loopback_only([self.program, *args])
        done = subprocess.run(
            command, env=self.env, cwd=self.project, capture_output=True, text=True, timeout=200
        )
        return done.stdout + done.stderr

    def scored(self, revision):
        listing = self.suite("list", "--requirements", revision)
        section = re.search(r"^Client scenarios.*\n((?: +- .*\n)+)", listing, re.M)
        self.assertTrue(section, listing)
        return re.findall(r"- (\S+)", section[1])

    def run_scenarios(self, *args):
        """The checks of each scenario, by its name."""
        results = self.project / "results"
        shutil.rmtree(results, ignore_errors=True)
        self.suite("client", "--command", self.driver, "-o", results, *args)
        return {
            re.sub(r"-\d{4}-\d\d-\d\dT.*", "", str(path.relative_to(results))): json.loads(
                path.read_text()
            )
            for path in results.rglob("checks.json")
        }

    def assertFullMarks(self, revision, scenarios, checks):
        names = self.scored(revision)
        results = self.run_scenarios("--requirements", revision)
        for _ in range(TIMED_ATTEMPTS):
            if TIMED in names and not is_pass(results[TIMED]):
                results |= self.run_scenarios("--scenario", TIMED, "--spec-version", revision)
        failed = {
            name: [c["id"] for c in results[name] if c["status"] in ("FAILURE", "WARNING")]
            for name in names
            if not is_pass(results[name])
        }
        self.assertFalse(failed)
        passed = [c for name in names for c in results[name] if c["status"] == "SUCCESS"]
        self.assertEqual((len(names), len(passed)), (scenarios, checks))

    def test_2025_11_25(self):
        self.assertFullMarks("2025-11-25", scenarios=18, checks=250)

    def test_2026_07_28(self):
        self.assertFullMarks("2026-07-28", scenarios=32, checks=416)
