"""An OpenAPI document, through the Python module."""

import os
import sys

import mcpw
from shop_api import SECRET, Shop


class Documents(Shop):
    def setUp(self):
        super().setUp()
        self.describe({"main": {"type": "apiKey", "in": "query", "name": "key"}})
        self.where = {"openapi": "shop.json", "cwd": self.project, "env": self.env}

    def test_a_connection_places_and_masks_its_credential(self):
        self.api.play(lambda request: request.query)
        given = {"base_url": self.api.url + "/v2", "headers": {"main": SECRET}}
        with mcpw.connect(**given, **self.where) as server:
            self.assertEqual([tool.name for tool in server.tools()], ["list", "create"])
            self.assertIn("masked-credential", server.call("list").text)
        self.assertEqual(self.api.paths, ["/v2/orders?key=" + SECRET])

    def test_the_documents_server_is_logged(self):
        with self.assertLogs("mcpw", "WARNING") as logged:
            mcpw.call("shop.list", headers={"main": SECRET}, **self.where)
        self.assertIn(f"sending your credential to {self.api.url}", logged.output[0])

    def test_a_base_url_needs_a_document(self):
        with self.assertRaisesRegex(mcpw.ArgumentError, "goes with an OpenAPI document"):
            mcpw.connect(manifest="api.json", base_url=self.api.url)

    def test_serve_can_be_read_only(self):
        self.env.update({name: os.environ[name] for name in ("PYTHONPATH", "MCPW_LIBRARY")})
        script = "import mcpw; mcpw.serve(openapi='shop.json', read_only=True)"
        client = self.talk_to(sys.executable, "-c", script)
        self.assertEqual(client.tools().keys() - {"read_ref"}, {"list"})
        self.assertFails(client.call("create"), "only read-only tools")
