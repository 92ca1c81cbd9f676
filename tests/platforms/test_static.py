"""The programs of scripts/release need nothing but their system."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path
from unittest import mock

import test_networks
from harness import MCPW, Machine
from imports import imports
from platforms import DIST, ROOT, emulated, release_program, windows_path

LINUX, MACOS = ["linux-x64", "linux-arm64"], ["darwin-arm64", "darwin-x64"]
TARGETS = [*LINUX, *MACOS, "win32-x64"]
PART_OF_WINDOWS = (
    r"^(api-ms-win-[a-z0-9-]+|advapi32|bcrypt|crypt32|dbghelp|iphlpapi|kernel32|ntdll|ole32|psapi"
    r"|secur32|shell32|user32|userenv|ws2_32)\.dll$"
)


def contents(target):
    return release_program(target).read_bytes()


class Files(unittest.TestCase):
    def test_the_linux_programs_load_nothing(self):
        self.assertIn("libc.so.6", imports(Path(MCPW).read_bytes()))
        for target in LINUX:
            self.assertEqual(imports(contents(target)), [], target)

    def test_the_macos_programs_load_only_the_system(self):
        for target in MACOS:
            self.assertEqual(imports(contents(target)), ["/usr/lib/libSystem.B.dylib"], target)

    def test_the_windows_program_and_library_load_only_the_system(self):
        with zipfile.ZipFile(DIST / "libmcpw-win32-x64.zip") as archive:
            library = archive.read("bin/libmcpw-0.dll")
            self.assertLessEqual(
                {"include/mcpw/mcpw.h", "lib/libmcpw.dll.a"}, {*archive.namelist()}
            )
        for names in imports(contents("win32-x64")), imports(library):
            self.assertIn("kernel32.dll", names)
            for name in names:
                self.assertRegex(name, PART_OF_WINDOWS)

    def test_the_macos_programs_link_without_warnings(self):
        for target in MACOS:
            with self.subTest(target), tempfile.TemporaryDirectory() as scratch:
                folder = ROOT / "build-cross" / target
                ask = ["ninja", "-t", "commands", "-s", "cli/mcpw"]
                link = subprocess.check_output(ask, cwd=folder, text=True)
                link = link.removeprefix("ccache ").replace("-o cli/mcpw ", f"-o {scratch}/mcpw ")
                done = subprocess.run(link, shell=True, cwd=folder, capture_output=True, text=True)
                self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""))
                self.assertTrue(Path(scratch, "mcpw").is_file())

    def test_no_program_names_a_folder_of_the_machine_that_built_it(self):
        for target in TARGETS:
            for folder in ROOT, (ROOT / ".tools/zig").resolve(), "build-cross":
                self.assertEqual(contents(target).find(str(folder).encode()), -1, (target, folder))

    def test_each_program_has_the_licences_of_what_it_holds(self):
        for target in TARGETS:
            text = (DIST / f"LICENSES-{target}.txt").read_text()
            is_held = {
                "OpenAI": True,
                "Zig contributors": True,
                "Petri Lehtinen": True,
                "libuv project contributors": True,
                "Martin Porter": True,
                "Philip Hazel": True,
                "Daniel Stenberg": target not in MACOS,
                "Rich Felker": target in LINUX,
                "Mbed TLS": target in LINUX,
                "David M. Gay": target == "win32-x64",
                "cmocka": False,
            }
            self.assertEqual({name: name in text for name in is_held}, is_held, target)

    def test_every_file_has_its_checksum(self):
        files = [path for path in DIST.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
        lines = [
            f"{hashlib.sha256(p.read_bytes()).hexdigest()}  {p.relative_to(DIST)}" for p in files
        ]
        self.assertCountEqual((DIST / "SHA256SUMS").read_text().splitlines(), lines)


class Https(test_networks.Networks):
    """All tests of authorities and proxies run again, since this program has its own TLS."""

    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch("harness.MCPW", release_program("linux-x64")))
        self.empty = self.root / "empty"
        self.empty.mkdir()
        shutil.copy(release_program("linux-x64"), self.empty / "mcpw")

    def put(self, certificate, path):
        return self.write(self.empty / path, Path(certificate).read_bytes())

    def scan_in_empty_root(self, origin=None, **env):
        """There is no /dev, /proc, /tmp or /etc but what a test puts there."""
        entry = {"type": "http", "url": (origin or self.direct) + "/mcp"}
        self.config(self.empty / "stack.json", notes=entry)
        command = [shutil.which("unshare"), "--map-root-user", f"--root={self.empty}", "/mcpw"]
        command += ["scan", "--json", "--config", "/stack.json"]
        done = subprocess.run(command, env={"HOME": "/", **env}, capture_output=True, timeout=100)
        self.assertTrue(done.stdout, done.stderr)
        return json.loads(done.stdout)["servers"][0]

    def assertRefused(self, row, hint):
        self.assertIn("cannot trust the certificate", row["error"])
        self.assertIn(hint, row["hint"])

    def test_the_authorities_of_each_distribution_are_found(self):
        for path in [
            "etc/ssl/certs/ca-certificates.crt",
            "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "etc/pki/tls/certs/ca-bundle.crt",
            "etc/ssl/ca-bundle.pem",
            "etc/ssl/cert.pem",
            "etc/ssl/certs/0a1b2c3d.0",
        ]:
            with self.subTest(path):
                file = self.put(self.ca, path)
                row = self.scan_in_empty_root()
                file.unlink()
                self.assertHas(row, status="ok")
                self.assertGreater(row["totalTokens"], 0)

    def test_a_system_without_authorities_is_told_so(self):
        self.assertRefused(self.scan_in_empty_root(), "this system has no CA certificates")

    def test_an_untrusted_server_is_refused(self):
        self.put(self.site("other")[0], "etc/ssl/cert.pem")
        self.assertRefused(self.scan_in_empty_root(), "if a private CA signed it")

    def test_a_certificate_for_another_host_is_refused(self):
        self.put(self.ca, "etc/ssl/cert.pem")
        row = self.scan_in_empty_root(f"https://localhost:{self.port}")
        self.assertRefused(row, "if a private CA signed it")

    def test_a_named_file_replaces_the_systems(self):
        self.put(self.ca, "etc/ssl/certs/ca-certificates.crt")
        other, port = self.site("other")
        self.put(other, "mine.pem")
        self.assertHas(self.scan_in_empty_root(SSL_CERT_FILE="/mine.pem"), status="error")
        row = self.scan_in_empty_root(f"https://127.0.0.1:{port}", SSL_CERT_FILE="/mine.pem")
        self.assertHas(row, status="ok")

    def test_named_folders_and_an_extra_file_add_to_the_systems_file(self):
        other, port = self.site("other")
        self.put(other, "etc/ssl/cert.pem")
        self.put(self.ca, "mine/company.pem")
        self.write(self.empty / "mine/README", "This is no certificate.")
        for env in {"SSL_CERT_DIR": "/missing:/mine"}, {"NODE_EXTRA_CA_CERTS": "/mine/company.pem"}:
            for origin in self.direct, f"https://127.0.0.1:{port}":
                self.assertHas(self.scan_in_empty_root(origin, **env), status="ok")

    def test_a_name_is_looked_up_in_the_hosts_file(self):
        self.put(self.ca, "etc/ssl/cert.pem")
        self.write(self.empty / "etc/hosts", f"127.0.0.1 {test_networks.HOST}\n")
        self.assertHas(self.scan_in_empty_root(self.far), status="ok")


class WindowsHttps(Machine):
    """Without a named file Wine trusts any certificate, so its root store cannot be tested."""

    serve, site = test_networks.Networks.serve, test_networks.Networks.site

    def row(self, port, **env):
        config = self.config(notes={"type": "http", "url": f"https://127.0.0.1:{port}/mcp"})
        scan = "scan", "--json", "--config", windows_path(config)
        command = emulated(release_program("win32-x64"), *scan)
        unset = dict.fromkeys(["CURL_CA_BUNDLE", "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"], "")
        env = {**os.environ, **unset, **env}
        done = subprocess.run(command, env=env, input=b"", capture_output=True, timeout=100)
        self.assertTrue(done.stdout, done.stderr)
        return json.loads(done.stdout)["servers"][0]

    def test_a_private_authority_is_trusted_and_no_other(self):
        (authority, port), (_, other_port) = self.site("company"), self.site("other")
        for name in "SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS":
            with self.subTest(name):
                env = {name: windows_path(authority)}
                self.assertHas(self.row(port, **env), status="ok")
                self.assertIn("cannot trust", self.row(other_port, **env)["error"])
