"""`npx mcpw`, from the packages of scripts/release in a registry on loopback."""

import json
import os
import shutil
import signal
import subprocess
import tarfile

from harness import is_running, wait_until
from platforms import DIST, release_program
from session import Proxying
from test_slim import TOOLS
from verdaccio import Verdaccio

NPX = ["npx", "--yes", "mcpw"]


def packages():
    """Each archive, by the name of its package."""
    return {path.name.rpartition("-")[0]: path for path in DIST.glob("npm/*.tgz")}


def manifest_of(path):
    with tarfile.open(path) as archive:
        return json.load(archive.extractfile("package/package.json"))


class Packages(Proxying):
    def sh(self, *command, status=0, **options):
        options = {"env": self.env, "cwd": self.project, "input": "", **options}
        done = subprocess.run(command, capture_output=True, text=True, timeout=200, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def unpack(self, *names):
        """Returns the command that runs the launcher."""
        for name in names:
            folder = self.path("node_modules") / name
            folder.mkdir(parents=True)
            self.sh("tar", "-xf", packages()[name], "--strip-components=1", cwd=folder)
        return ["node", self.path("node_modules/mcpw/mcpw.js")]

    def test_each_system_has_one_package_of_this_version_and_none_has_a_script(self):
        manifests = {name: manifest_of(path) for name, path in packages().items()}
        self.assertFalse([name for name, each in manifests.items() if "scripts" in each])
        wanted = manifests.pop("mcpw")["optionalDependencies"]
        self.assertEqual(wanted, {name: each["version"] for name, each in manifests.items()})
        self.assertEqual(len(wanted), 5)
        for name, manifest in manifests.items():
            _, system, cpu = name.split("-")
            self.assertEqual((manifest["os"], manifest["cpu"][0]), ([system], cpu))

    def test_an_entry_wrapped_through_npx_outlives_its_cache(self):
        registry = Verdaccio(self)
        for path in packages().values():
            registry.npm("publish", path)
        self.write("~/.npmrc", f"registry={registry.url}\nupdate-notifier=false\naudit=false\n")
        config = self.config("~/.claude.json", a=self.server(*TOOLS))
        before = config.read_bytes()
        self.sh(*NPX, "slim", "--apply", "--yes", "--mode", "search")
        installed = [path.name for path in self.home.glob(".npm/_npx/*/node_modules/mcpw*")]
        self.assertCountEqual(installed, ["mcpw", "mcpw-linux-x64"])

        shutil.rmtree(self.home / ".npm")
        entry = json.loads(config.read_text())["mcpServers"]["a"]
        program = self.path(entry["command"])
        self.assertTrue(program.read_bytes() == release_program("linux-x64").read_bytes())
        self.env["PATH"] = str(self.root / "no-node")
        session = self.talk_to(program, *entry["args"])
        self.assertIn("get_7", session.text("search_tools", query="record 7"))
        self.assertEqual(session.close(), 0)
        self.sh(program, "slim", "--undo", "--yes")
        self.assertEqual(config.read_bytes(), before)

    def test_the_archives_install_without_a_registry(self):
        archives = [packages()[name] for name in ("mcpw", "mcpw-linux-x64")]
        self.sh("npm", "install", "--global", "--offline", "--prefix", self.home, *archives)
        self.assertEqual(self.sh(self.home / "bin/mcpw", "count", input="one two").stdout, "2\n")

    def test_arguments_streams_and_the_status_pass_through(self):
        launcher = self.unpack("mcpw", "mcpw-linux-x64")
        self.assertEqual(self.sh(*launcher, "count", input="hello world").stdout, "2\n")
        name = "a \"b\" 'é' $HOME *;.txt"
        self.write(name, "one two three")
        self.assertEqual(self.sh(*launcher, "count", name).stdout, "3\n")
        self.assertIn("--nonsense", self.sh(*launcher, "count", "--nonsense", status=2).stderr)

    def test_a_signal_reaches_the_program_and_ends_the_launcher_likewise(self):
        launcher = self.unpack("mcpw", "mcpw-linux-x64")
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            with self.subTest(number.name):
                entry = self.server(hang=True)
                process = subprocess.Popen(
                    [*launcher, "scan", "--config", self.config(a=entry)],
                    env=self.env,
                    cwd=self.project,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    # A shell makes its background jobs ignore SIGINT.
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
                self.addCleanup(process.kill)
                wait_until(lambda entry=entry: self.starts(entry))
                os.kill(process.pid, number)
                self.assertEqual(process.wait(30), -number)
                self.assertFalse(is_running(self.starts(entry)[0]))

    def test_a_missing_package_is_named_with_its_cure(self):
        said = self.sh(*self.unpack("mcpw"), "scan", status=127).stderr
        self.assertIn("the package mcpw-linux-x64", said)
        self.assertIn("npm install --include=optional mcpw@", said)

    def test_a_program_that_cannot_run_is_named(self):
        launcher = self.unpack("mcpw", "mcpw-linux-x64")
        program = self.path("node_modules/mcpw-linux-x64/mcpw")
        program.chmod(0o644)
        self.assertIn(f"cannot run {program}", self.sh(*launcher, "scan", status=126).stderr)
