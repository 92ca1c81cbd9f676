"""The real servers that scripts/test --all installs from npm."""

import functools
import shutil
import socket
import subprocess

from harness import HERE, Machine, from_environment, wait_until

REAL = HERE.parent / "real"


@functools.cache
def no_network():
    """A prefix that runs a command without a network, where the machine allows that."""
    prefix = ["unshare", "-rn"]
    works = (
        shutil.which("unshare")
        and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0
    )
    return prefix if works else []


def on_loopback_only(command):
    """Real servers may use any interface, so give them no other, where that works."""
    if not no_network() or not shutil.which("ip"):
        return command
    return [*no_network(), "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RealServers(Machine):
    def setUp(self):
        self.modules = from_environment("MCPW_TEST_NPM")
        super().setUp()

    def script_of(self, name):
        return str(self.modules / f"@modelcontextprotocol/server-{name}/dist/index.js")

    def node(self, *args):
        command, *rest = [*no_network(), "node", *map(str, args)]
        return {"command": command, "args": rest}

    def reference(self, name, *args):
        return self.node(self.script_of(name), *args)

    def beside_modules(self, name):
        """A copy of one of our scripts in a place where it can import the packages."""
        if not (self.root / "node_modules").exists():
            (self.root / "node_modules").symlink_to(self.modules)
        return shutil.copy(REAL / name, self.root)

    def everything_over(self, transport):
        """Start server-everything on loopback, and return its origin."""
        port = free_port()
        server = subprocess.Popen(
            ["node", "-r", REAL / "loopback.cjs", self.script_of("everything"), transport],
            env={**self.env, "PORT": str(port)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        wait_until(lambda: is_listening(port))
        return f"http://127.0.0.1:{port}"
