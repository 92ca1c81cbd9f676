"""The structure of lib/: which folder may include which, and what is said in one place only."""

import graphlib
import re
import unittest
from collections import defaultdict

from headers import HEADERS, ROOT

LIB = ROOT / "lib"
SOURCES = {path.relative_to(LIB): path.read_text() for path in sorted(LIB.rglob("*.[ch]"))}

# The groups that each group may include, besides itself.
BELOW = {
    "core": set(),
    "text": {"core"},
    "clients": {"core"},
    "protocol": {"core"},
    "gateway": {"core", "text", "clients", "protocol"},
    "commands": {"core", "text", "clients", "protocol", "gateway"},
}

# The group that implements each public header.
PUBLIC = {
    "core": "core context finding loop endpoint",
    "text": "tokenizer result",
    "clients": "config",
    "protocol": "rpc client server transport",
    "gateway": "oauth policy survey tools proxy",
    "commands": "audit check count diff fix lint report scan slim snapshot usage mcpw",
}
GROUP_OF = {f"{name}.h": group for group, names in PUBLIC.items() for name in names.split()}


def private_includes(text):
    return [LIB.joinpath(name).relative_to(LIB) for name in re.findall(r'#include "(.+)"', text)]


def public_includes(text):
    return re.findall(r"#include <mcpw/(.+)>", text)


def folder_of(path):
    """The folder directly below the group, such as core/doc. Deeper folders belong to it."""
    return "/".join(path.parent.parts[:2])


def without_comments(text):
    return re.sub(r"/\*.*?\*/", "", text, flags=re.S)


class Layout(unittest.TestCase):
    def test_lib_and_tests_have_the_documented_groups(self):
        self.assertEqual({path.name for path in LIB.iterdir() if path.is_dir()}, set(BELOW))
        self.assertLessEqual(set(BELOW), {path.name for path in (ROOT / "tests").iterdir()})
        manual = (ROOT / "docs/architecture.md").read_text()
        folders = {folder_of(path) for path in SOURCES}
        self.assertEqual({folder for folder in folders if f"`{folder}`" not in manual}, set())

    def test_a_group_includes_only_those_below_it(self):
        for path, text in SOURCES.items():
            group = path.parts[0]
            used = {included.parts[0] for included in private_includes(text)}
            used |= {GROUP_OF[name] for name in public_includes(text)}
            with self.subTest(path=path):
                self.assertLessEqual(used, BELOW[group] | {group})

    def test_a_public_header_includes_only_those_below_it(self):
        for header in HEADERS:
            group = GROUP_OF[header.name]
            used = {GROUP_OF[name] for name in public_includes(header.read_text())}
            with self.subTest(header=header.name):
                self.assertLessEqual(used, BELOW[group] | {group})

    def test_the_folders_of_a_group_form_no_circle(self):
        uses = defaultdict(set)
        for path, text in SOURCES.items():
            # A client's file both describes the client to the loaders and calls them from hooks.
            if path.parent.name == "clients" and path.suffix == ".c":
                continue
            uses[folder_of(path)] |= set(map(folder_of, private_includes(text))) - {folder_of(path)}
        order = list(graphlib.TopologicalSorter(uses).static_order())
        self.assertEqual(order[0], "core/base")

    def test_an_internal_header_stays_in_its_folder(self):
        for path, text in SOURCES.items():
            for included in private_includes(text):
                if included.name.endswith("internal.h"):
                    with self.subTest(path=path):
                        self.assertIn(included.parent, path.parents)

    def test_only_the_group_of_clients_spells_their_ids(self):
        own = "".join(text for path, text in SOURCES.items() if path.parent.name == "clients")
        ids = set(re.findall(r'\.id = "([\w-]+)"', own))
        self.assertGreaterEqual(len(ids), 14)
        for path, text in SOURCES.items():
            if path.parts[0] != "clients":
                with self.subTest(path=path):
                    spelt = set(re.findall(r'"([\w-]+)"', without_comments(text)))
                    # A cursor is also the place in a paged list.
                    self.assertEqual(spelt & ids - {"cursor"}, set())

    def test_no_private_type_has_two_meanings(self):
        places = defaultdict(set)
        for path, text in SOURCES.items():
            for name in re.findall(r"^(?:typedef )?(?:struct|enum|union) (mw_\w+) \{", text, re.M):
                # A file in posix/ and its twin in win32/ are never built together.
                places[name].add(str(path).replace("/win32/", "/posix/"))
        self.assertEqual({name: paths for name, paths in places.items() if len(paths) > 1}, {})
