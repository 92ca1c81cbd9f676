"""The published schema of a policy, and the reader that enforces it."""

import json
import subprocess

from harness import HERE, from_environment
from session import Proxying

SCHEMA = HERE.parent.parent / "docs/schemas/policy.schema.json"
WHEN = {"fileExists": "a", "fileMissing": "b", "envSet": "C", "envUnset": "D"}


def rules(**given):
    return {"servers": {"*": given}}


GOOD = [
    {},
    {"$schema": "policy.schema.json", "version": 1, "listBudget": 0, "resultBudget": 9},
    *({"mode": mode} for mode in ("auto", "full", "grouped", "search", "code", "brief")),
    rules(allow=["*"], deny=[], pin=["a"], aliases={"old": "new"}, keep={"*": ["a.b"]}),
    rules(hide=[{"tools": ["a"]}, {"tools": ["b"], "when": WHEN}]),
    {"readOnly": False, **rules(readOnly=False)},
]
MISSHAPEN = [
    [],
    {"other": 1},
    {"version": 2},
    {"mode": "default"},
    {"listBudget": -1},
    {"resultBudget": 1.5},
    {"servers": []},
    {"readOnly": "true"},
    rules(readOnly=1),
    rules(other=[]),
    rules(allow="a"),
    rules(deny=[""]),
    rules(pin=[1]),
    rules(aliases={"old": ["new"]}),
    *(rules(keep={"a": paths}) for paths in ([], [".a"], ["a."], ["a..b"])),
    rules(hide=[{"when": WHEN}]),
    rules(hide=[{"tools": ["a"], "when": {"other": "a"}}]),
]


class Shape(Proxying):
    def test_the_reader_takes_the_good_and_refuses_the_misshapen(self):
        config = self.config(a=self.puppet())
        for policy in GOOD:
            with self.subTest(policy):
                client = self.serve({"a": self.puppet()}, policy=policy)
                self.assertTrue(client.tools())
        for policy in MISSHAPEN:
            with self.subTest(policy):
                path = self.write("bad.json", json.dumps(policy))
                done = self.mcpw("serve", "--config", config, "--policy", path, status=1)
                self.assertIn("bad.json:1:", done.stderr)

    def test_the_schema_agrees_with_the_reader(self):
        ajv = from_environment("MCPW_TEST_NPM") / "ajv/dist/2020"
        script = """
            const [Ajv, schema, cases] = process.argv.slice(1).map((path) => require(path));
            const accepts = new Ajv().compile(schema);
            console.log(JSON.stringify(cases.filter((each) => accepts(each))));"""
        cases = self.write("cases.json", GOOD + MISSHAPEN)
        accepted = subprocess.check_output(["node", "-e", script, ajv, SCHEMA, cases])
        self.assertEqual(json.loads(accepted), GOOD)
