"""The page, and what was never used, from Python."""

import os
from unittest import mock

import mcpw
from harness import HERE
from test_page import Stack


class Rendering(Stack):
    def test_usage_shows_in_each_report_for_people(self):
        self.transcript()
        here = {"cwd": self.project, "env": self.env}
        snapshot, usage = mcpw.scan(**here), mcpw.usage(**here)
        for form in ("text", "markdown", "html"):
            self.assertIn("2 of 3 tools", snapshot.render(form, usage=usage))
            self.assertNotIn("never used", snapshot.render(form).split("</head>")[-1])
        self.assertEqual(snapshot.render("json", usage=usage), snapshot.render("json"))

    def test_a_page_does_not_spell_out_the_home_folder(self):
        with mock.patch.dict(os.environ, self.env):
            snapshot = mcpw.scan(cwd=self.project, env=self.env)
            pages = [snapshot.render(form) for form in ("html", "markdown")]
        for page in pages:
            self.assertIn("~/.cursor/mcp.json", page)
            self.assertNotIn(str(self.home), page)

    def test_a_server_in_two_clients_counts_once(self):
        snapshot = mcpw.scan(cwd=self.project, env=self.env)
        self.assertEqual((snapshot.totals.servers, snapshot.distinct_totals.servers), (4, 3))

    def test_the_memory_of_such_a_server_counts_once(self):
        self.needs_memory_figures()
        snapshot = mcpw.scan(cwd=self.project, env=self.env)
        held = {row.distinct_name: row.memory_bytes for row in snapshot.servers}
        self.assertIsNone(held["db"])
        self.assertEqual(snapshot.distinct_totals.memory_bytes, held["mail"] + held["notes"])

    def test_a_snapshot_of_mcp_weight_claims_no_estimate(self):
        page = mcpw.Snapshot.load(HERE / "mcp-weight-snapshot.json").render("html")
        self.assertIn('class="map"', page)
        self.assertIn("does not say what is sent, so every definition is assumed", page)
