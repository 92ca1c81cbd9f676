"""Company networks: private authorities and proxies, all on loopback."""

import select
import shutil
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import protected
from harness import Machine
from reference import free_port
from test_audit import basic, entry, packument

HOST = "company.invalid"  # Only the proxy knows this name.
EC_KEY = "ec -pkeyopt ec_paramgen_curve:P-256"


class Site(protected.Handler):
    """An MCP server that needs no sign-in, and an npm registry."""

    def admits(self, method):
        return True

    def do_GET(self):
        if self.command == "GET":
            return self.answer(200, {"name": "notes", **packument("1.0.0")})
        return super().do_GET()

    do_POST = do_GET


class Proxy(BaseHTTPRequestHandler):
    """Leads every tunnel to the port that it asks for, on loopback."""

    def log_message(self, *args):
        pass

    def do_CONNECT(self):
        self.server.log.append(self.path)
        is_known = self.headers["Proxy-Authorization"] == basic("me:right-one")
        status = self.server.status if is_known else 407
        self.send_response(status)
        self.end_headers()
        if status != 200:
            return
        with socket.create_connection(("127.0.0.1", int(self.path.split(":")[1]))) as far:
            other = {far: self.connection, self.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)

    do_POST = do_CONNECT


class Networks(Machine):
    def setUp(self):
        super().setUp()
        if not shutil.which("openssl"):
            self.skipTest("openssl is not installed")
        self.ca, self.port = self.site("company")
        self.direct, self.far = (f"https://{host}:{self.port}" for host in ("127.0.0.1", HOST))
        self.proxy = self.serve(ThreadingHTTPServer(("127.0.0.1", 0), Proxy))
        self.proxy.status = 200
        self.proxy_name = f"http://127.0.0.1:{self.proxy.server_port}"

    def serve(self, server):
        server.log, server.failing, server.handle_error = [], {}, lambda *_: None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def site(self, name, kind=EC_KEY, newest=ssl.TLSVersion.TLSv1_3):
        """The certificate, which is its own authority, and the port of a new site."""
        pem, key = self.home / f"{name}.pem", self.home / f"{name}.key"
        command = (
            f"openssl req -x509 -newkey {kind} -nodes "
            f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1,DNS:{HOST}"
        )
        subprocess.run(
            [*command.split(), "-keyout", key, "-out", pem], check=True, capture_output=True
        )
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(pem, key)
        tls.maximum_version = newest
        server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        return str(pem), self.serve(server).server_port

    def proxy_url(self, password="right-one"):
        return self.proxy_name.replace("//", f"//me:{password}@")

    def row(self, origin, **more):
        self.config("~/.claude.json", notes={"type": "http", "url": origin + "/mcp", **more})
        return self.scan()["notes"]

    def audit(self, registry, *lines, status=0, **env):
        self.write("~/.npmrc", "\n".join([f"registry={registry}", *lines]))
        done = self.mcpw("audit", self.config(n=entry("npx -y notes@1.0.0", **env)), status=status)
        return " ".join((done.stdout + done.stderr).split())

    def test_both_kinds_of_key_work_with_both_versions_of_tls(self):
        for kind in EC_KEY, "rsa:2048":
            for version in ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3:
                with self.subTest(kind=kind, version=version):
                    self.env["SSL_CERT_FILE"], port = self.site("site", kind, version)
                    self.assertHas(self.row(f"https://127.0.0.1:{port}"), status="ok")
                    self.assertRegex(self.row(self.direct)["error"], r"cannot trust .*\w\Z(?<!\\n)")

    def test_extra_authorities_add_to_the_usual_ones(self):
        usual, port = self.site("usual")
        self.assertIn("NODE_EXTRA_CA_CERTS", self.row(self.direct)["hint"])
        self.env["NODE_EXTRA_CA_CERTS"] = self.ca
        self.assertHas(self.row(f"https://127.0.0.1:{port}"), status="error")
        self.env["SSL_CERT_FILE"] = usual
        for origin in (self.direct, f"https://127.0.0.1:{port}"):
            self.assertHas(self.row(origin), status="ok")

    def test_a_missing_extra_file_is_named_only_when_it_matters(self):
        self.env["NODE_EXTRA_CA_CERTS"] = "missing.pem"
        self.assertIn("no PEM certificate", self.row(self.direct)["hint"])
        self.env["SSL_CERT_FILE"] = self.ca
        self.assertHas(self.row(self.direct), status="ok")

    def test_an_entry_may_name_the_authority(self):
        self.assertHas(self.row(self.direct, env={"NODE_EXTRA_CA_CERTS": self.ca}), status="ok")
        self.audit(self.direct, NODE_EXTRA_CA_CERTS=self.ca)

    def test_the_users_settings_count_and_a_projects_do_not(self):
        self.write(".claude/settings.json", {"env": {"NODE_EXTRA_CA_CERTS": self.ca}})
        self.assertHas(self.row(self.direct), status="error")
        env = {"NODE_EXTRA_CA_CERTS": self.ca, "HTTPS_PROXY": self.proxy_url()}
        self.write("~/.claude/settings.json", {"env": env})
        self.assertHas(self.row(self.far), status="ok")

    def test_errors_name_the_proxy_without_its_password(self):
        name, dead = self.proxy_name, f"127.0.0.1:{free_port()}"
        for proxy, origin, status, expected in [
            (self.proxy_url("hunter2"), self.far, 200, f"the proxy {name} wants a valid login"),
            (self.proxy_url("hunter2"), f"http://{HOST}", 200, f"{name} wants a valid login"),
            (self.proxy_url(), self.far, 403, f"{name} does not connect to {self.far} (HTTP 403)"),
            (self.proxy_url(), self.far, 200, f"of {self.far} through the proxy {name}"),
            (f"me:hunter2@{dead}", self.far, 200, f"cannot reach the proxy {dead}"),
            (f"http://me:hunter2/x@{dead}", self.far, 200, f"cannot reach the proxy http://{dead}"),
        ]:
            with self.subTest(expected):
                self.env["all_proxy"], self.proxy.status = proxy, status
                row = str(self.row(origin))
                self.assertIn(expected, row)
                self.assertNotRegex(row, "hunter2|right-one")

    def test_npms_authorities_replace_the_others(self):
        other, _ = self.site("other")
        one, two = ("\\n".join(self.path(p).read_text().splitlines()) for p in (self.ca, other))
        self.audit(self.direct, status=1)
        self.audit(self.direct, "cafile=~/company.pem")
        self.audit(self.direct, f'ca="{one}"', "cafile=missing.pem")
        self.audit(self.direct, f'ca[]="{one}"', f'ca[]="{two}"')
        self.env["NODE_EXTRA_CA_CERTS"] = self.ca
        self.audit(self.direct, "ca=null")
        self.assertIn("`cafile`", self.audit(self.direct, f"cafile={other}", status=1))

    def test_npms_proxies(self):
        self.env["NODE_EXTRA_CA_CERTS"] = self.ca
        right, wrong = self.proxy_url(), self.proxy_url("hunter2")
        self.audit(self.far, f"proxy={right}", "https-proxy=false")
        self.audit(self.far, f"proxy={wrong}", f"https-proxy={right}")
        self.audit(self.far, f"https-proxy={wrong}", npm_config_https_proxy=right)
        self.assertEqual(self.proxy.log, [f"{HOST}:{self.port}"] * 3)
        said = self.audit(self.direct, f"proxy={wrong}", status=1)
        self.assertIn(f"the proxy {self.proxy_name} wants a valid login", said)
        self.assertNotIn("hunter2", said)
        self.audit(self.direct, f"proxy={wrong}", "noproxy[]=127.0.0.1", "noproxy[]=other.invalid")
        closed = f"https://127.0.0.1:{free_port()}"
        said = self.audit(closed, f"proxy={wrong}", "noproxy=127.0.0.1", status=1)
        self.assertIn(f"cannot connect to {closed}", said)
