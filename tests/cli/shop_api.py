"""A machine that calls a scripted REST API through an OpenAPI document."""

from rest_api import Api
from session import Proxying

SECRET = "made-up-4f9c2b7e1d"


def operation(name, **more):
    return {"operationId": name, "responses": {"200": {"description": "Done."}}, **more}


class Shop(Proxying):
    """`shop.json` describes `self.api`, and the variable KEY holds SECRET."""

    def setUp(self):
        super().setUp()
        self.api = Api(self)
        self.env["KEY"] = SECRET
        self.describe()

    def describe(self, schemes=None, get=None, **root):
        orders = {"get": operation("list", **get or {}), "post": operation("create")}
        document = {
            "openapi": "3.0.3",
            "info": {"title": "Shop", "version": "1"},
            "servers": [{"url": self.api.url}],
            "paths": {"/orders": orders},
            "components": {"securitySchemes": schemes or {}},
        }
        self.write("shop.json", {**document, **root})

    def call(self, *flags, tool="list", status=0):
        done = self.mcpw("call", "--openapi", "shop.json", *flags, f"shop.{tool}", status=status)
        return done.stdout + done.stderr
