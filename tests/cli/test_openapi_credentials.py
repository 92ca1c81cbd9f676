"""Where the requests of an OpenAPI document go, and where its credentials do."""

import base64
import json
from urllib.parse import quote

from rest_api import HANG_UP, Api, reply
from shop_api import SECRET, Shop, operation

BEARER = {"type": "http", "scheme": "bearer"}
BASIC = {"type": "http", "scheme": "basic"}
USUAL_HEADERS = {"Host", "Accept", "Accept-Encoding", "User-Agent"}


def key(place, name):
    return {"type": "apiKey", "in": place, "name": name}


def basic(login):
    return "Basic " + base64.b64encode(login.encode()).decode()


def carried(request):
    """The query of a request, and the headers that not every request has."""
    headers = {name: value for name, value in request.headers.items() if name not in USUAL_HEADERS}
    return {**headers, **{"?" + name: value for name, value in request.query.items()}}


class Giving(Shop):
    def giving(self, **given):
        self.env.update({f"V{i}": value for i, value in enumerate(given.values())})
        return [f"--header-env={name}=V{i}" for i, name in enumerate(given)]

    def sent(self, **given):
        self.call(*self.giving(**given))
        return carried(self.api.asked[-1])


class Placing(Giving):
    def test_each_scheme_puts_the_value_in_its_place(self):
        bearer = {"Authorization": "Bearer " + SECRET}
        login = {"Authorization": basic("ann:my word")}
        for scheme, value, expected in (
            (key("header", "X-Key"), SECRET, {"X-Key": SECRET}),
            (key("query", "key"), "a&b c=${HOME}", {"?key": "a&b c=${HOME}"}),
            (key("cookie", "sid"), SECRET, {"Cookie": "sid=" + SECRET}),
            (BEARER, SECRET, bearer),
            (BEARER, "Bearer " + SECRET, bearer),
            (BEARER, "token " + SECRET, {"Authorization": "token " + SECRET}),
            ({"type": "oauth2", "flows": {}}, SECRET, bearer),
            ({"type": "openIdConnect", "openIdConnectUrl": self.api.url}, SECRET, bearer),
            (BASIC, "ann:my word", login),
            (BASIC, login["Authorization"], login),
            (BASIC, login["Authorization"].split()[1], login),
            (BASIC, SECRET, {"Authorization": basic(SECRET + ":")}),
        ):
            self.describe({"main": scheme}, security=[{"main": []}])
            for name in ("main", scheme.get("name", "Authorization")):
                with self.subTest(scheme=scheme, value=value, name=name):
                    self.api.play({})
                    self.assertEqual(self.sent(**{name: value}), expected)
                    self.assertEqual(len(self.api.asked), 1)

    def test_swagger_has_its_own_names(self):
        document = {
            "swagger": "2.0",
            "host": self.api.url.removeprefix("http://"),
            "schemes": ["http"],
            "securityDefinitions": {"login": {"type": "basic"}},
            "paths": {"/orders": {"get": operation("list")}},
        }
        self.write("shop.json", document)
        self.assertEqual(self.sent(login="ann:word"), {"Authorization": basic("ann:word")})

    def test_the_value_chooses_among_schemes_that_share_a_header(self):
        self.describe({"a": BASIC, "b": BEARER}, security=[{"a": []}, {"b": []}])
        self.assertEqual(self.sent(Authorization=SECRET), {"Authorization": "Bearer " + SECRET})
        self.assertEqual(self.sent(Authorization="ann:word"), {"Authorization": basic("ann:word")})

    def test_an_operation_gets_what_its_requirements_name(self):
        schemes = {name: key("header", name.upper()) for name in "abc"}
        for requirements, expected in (
            ([{"b": []}], "B"),
            ([{"a": [], "c": []}], "AC"),
            ([{"a": []}, {"c": []}], "AC"),
            ([{"a": [], "unknown": []}, {"b": []}], "B"),
            ([{}, {"c": []}], "C"),
            ([{}], ""),
            ([], ""),
        ):
            with self.subTest(requirements):
                self.describe(schemes, {"security": requirements}, security=[{"a": []}])
                self.assertEqual("".join(sorted(self.sent(a="1", b="2", c="3"))), expected)

    def test_a_key_that_may_go_in_two_places_goes_once(self):
        schemes = {"a": key("header", "key"), "b": key("query", "key")}
        self.describe(schemes, security=[{"a": []}, {"b": []}])
        self.assertEqual(self.sent(key=SECRET), {"key": SECRET})

    def test_any_other_name_is_a_header_of_every_request(self):
        self.describe({"main": BEARER}, {"security": []})
        self.assertEqual(self.sent(Tenant="north", main=SECRET), {"Tenant": "north"})

    def test_a_parameter_that_a_credential_fills_is_no_argument(self):
        parameter = {"name": "key", "in": "query", "required": True, "schema": {"type": "string"}}
        self.describe({"main": key("query", "key")}, {"parameters": [parameter]})
        self.assertEqual(self.sent(main=SECRET), {"?key": SECRET})

    def test_a_parameter_stays_where_the_credential_of_its_name_is_not_sent(self):
        own = {"name": "key", "in": "query", "required": True, "schema": {"type": "string"}}
        self.describe({"main": key("query", "key")}, get={"security": [], "parameters": [own]})
        self.call(*self.giving(main=SECRET), "--args", '{"key": "colour"}')
        self.assertEqual(self.api.paths, ["/orders?key=colour"])

    def test_a_value_cannot_leave_its_place(self):
        for scheme, value in ((BEARER, "one\r\nX: two"), (key("cookie", "sid"), "one; x=two")):
            self.describe({"main": scheme})
            said = self.call(*self.giving(main=value), status=1)
            self.assertIn("the credential for main holds a character", said)
        self.assertEqual(self.api.asked, [])


class Refusals(Giving):
    def test_a_refusal_names_the_missing_option(self):
        schemes = {"a": key("header", "A"), "b": key("query", "b"), "login": BASIC}
        self.describe(schemes, security=[{"a": [], "b": []}, {"login": []}])
        for status in (401, 403):
            self.api.play(reply(status=status))
            self.assertIn(
                "no credential was sent; the user must run mcpw with --header-env login=VAR "
                "holding user:password, or --header-env a=VAR and --header-env b=VAR",
                self.call(status=1),
            )
        self.assertIn("or --header-env b=VAR)", self.call(*self.giving(a=SECRET), status=1))
        self.assertNotIn("--header-env", self.call(*self.giving(login="ann:word"), status=1))

    def test_a_refusal_of_a_bare_key_suggests_a_prefix(self):
        self.describe({"main": key("header", "Authorization")}, security=[{"main": []}])
        self.api.play(reply(status=401))
        self.assertIn('such as "Bearer "', self.call(*self.giving(main=SECRET), status=1))
        self.assertNotIn("Bearer", self.call(*self.giving(main="token " + SECRET), status=1))

    def test_a_credential_is_masked_wherever_it_comes_back(self):
        secret = SECRET + "/+ x"
        self.describe({"main": key("query", "k")})
        for step, status in (
            (lambda request: {"url": request.path, "k": request.query["k"]}, 0),
            (lambda request: reply({"message": "no such " + request.path}, 404), 1),
            (lambda request: reply(status=302, Location="/login?k=" + quote(secret)), 1),
            (HANG_UP, 1),
        ):
            self.api.play(step)
            self.assertNotIn(SECRET, self.call(*self.giving(main=secret), status=status))
            self.assertEqual(self.api.asked[0].query, {"k": secret})

    def test_a_login_is_masked_in_both_forms(self):
        self.describe({"main": BASIC})
        self.api.play(lambda request: {"a": request.headers["Authorization"], "b": SECRET})
        said = self.call(*self.giving(main="ann:" + SECRET))
        self.assertNotIn(SECRET, said)
        self.assertNotIn(basic("ann:" + SECRET).split()[1], said)


class Servers(Shop):
    GIVEN = ("--header-env", "Authorization=KEY")

    def setUp(self):
        super().setUp()
        self.other = Api(self)

    def records(self):
        return list(self.path("~/.local/state/mcpw/openapi").glob("*"))

    def test_the_server_is_shown_before_its_first_credential(self):
        self.assertNotIn(self.api.url, self.call())
        self.assertNotIn(self.api.url, self.call(*self.GIVEN, "--base-url", self.api.url))
        self.assertEqual(self.records(), [])
        done = self.mcpw("call", "--openapi", "shop.json", *self.GIVEN, "shop.list")
        self.assertIn(f"sending your credential to {self.api.url}", done.stderr)
        self.assertEqual(done.stdout, "{}\n")
        self.assertNotIn(self.api.url, self.call(*self.GIVEN))
        self.assertEqual(
            [json.loads(record.read_text()) for record in self.records()],
            [{"version": 1, "document": str(self.path("shop.json")), "origin": self.api.url}],
        )

    def test_another_server_gets_nothing_until_the_user_names_it(self):
        self.call(*self.GIVEN)
        self.describe(servers=[{"url": self.other.url}])
        said = self.call(*self.GIVEN, status=1)
        for part in (self.api.url, self.other.url, "--base-url"):
            self.assertIn(part, said)
        self.assertEqual(self.other.asked, [])
        self.call(*self.GIVEN, "--base-url", self.other.url)
        self.call(*self.GIVEN)
        self.assertEqual(len(self.other.asked), 2)

    def test_a_record_that_cannot_be_read_lets_nothing_through(self):
        self.call(*self.GIVEN)
        (record,) = self.records()
        for text in ("{", json.dumps({"version": 2, "origin": self.api.url})):
            record.write_text(text)
            self.assertIn(record.name, self.call(*self.GIVEN, status=1))
            self.assertEqual(record.read_text(), text)
        self.assertEqual(len(self.api.asked), 1)

    def test_only_the_user_can_send_a_credential_unencrypted(self):
        # Our own server stands in as the proxy, so no request for this name leaves the machine.
        self.env["http_proxy"] = self.other.url
        self.describe(servers=[{"url": "http://shop.invalid"}])
        self.assertIn("unencrypted", self.call(*self.GIVEN, status=1))
        self.assertEqual((self.other.asked, self.records()), ([], []))

    def test_the_server_of_an_operation_gets_no_credential(self):
        self.describe(get={"servers": [{"url": self.other.url + "/v2"}]})
        self.call(*self.GIVEN)
        self.assertEqual(self.other.paths, ["/v2/orders"])
        self.assertEqual(carried(self.other.asked[0]), {})

    def test_a_base_url_replaces_every_host(self):
        own = {"servers": [{"url": self.other.url + "/v2"}]}
        self.describe(get=own, servers=[{"url": self.other.url + "/v1"}])
        for tool in ("list", "create"):
            self.call(*self.GIVEN, "--base-url", self.api.url + "/mine/", tool=tool)
        self.assertEqual((self.api.paths, self.other.paths), (["/v2/orders", "/mine/orders"], []))

    def test_the_server_of_an_operation_may_be_only_a_path(self):
        for own, expected in (("/v2", "/v2/orders"), ("/", "/orders"), ("/v1", "/mine/orders")):
            self.describe(get={"servers": [{"url": own}]}, servers=[{"url": self.api.url + "/v1"}])
            self.call("--base-url", self.api.url + "/mine")
            self.assertEqual(self.api.paths[-1], expected)
            self.call(*self.GIVEN)
            self.assertEqual(self.api.paths[-1], own.rstrip("/") + "/orders")
            self.assertEqual(carried(self.api.asked[-1]), {"Authorization": SECRET})

    def test_a_redirect_takes_no_credential_elsewhere(self):
        self.api.play(reply(status=307, Location=self.other.url))
        self.call(*self.GIVEN, status=1)
        self.assertEqual(self.other.asked, [])

    def test_a_relative_server_completes_a_bare_host(self):
        self.describe(servers=[{"url": "/api/v1"}])
        self.assertIn("--base-url", self.call(status=1))
        for ending in ("", "/", "/.", "/v2"):
            self.call("--base-url", self.api.url + ending)
        self.assertEqual(self.api.paths, ["/api/v1/orders"] * 2 + ["/orders", "/v2/orders"])
