"""Every link in the manual, and every mention of a page in the source, leads somewhere."""

import re
import unittest
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("skills/**/*.md")]
SOURCES = ".ci", ".github", "bench", "bindings", "cli", "examples", "include", "lib", "scripts"


def prose(page):
    """The text of a page without its blocks of code."""
    return re.sub(r"(?ms)^ *(`{3,}).*?^ *\1$", "", page.read_text())


def anchors(page):
    """The anchors that GitHub gives the headings. It numbers those that repeat."""
    seen = Counter()
    for heading in re.findall(r"(?m)^#+ (.*)", prose(page)):
        words = re.sub(r"\]\(.*?\)", "", heading).lower()
        anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def links(page):
    """The targets of a page's links that are inside the project."""
    text = re.sub(r"(`+).+?\1", "", prose(page))
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", text)


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


class Links(unittest.TestCase):
    maxDiff = None

    def test_each_link_names_a_file_and_a_heading_that_exist(self):
        found = [(page, link) for page in PAGES for link in links(page)]
        self.assertGreater(len(found), 100)
        broken = [
            f"{page.relative_to(ROOT)}: {link}"
            for page, link in found
            if not leads_somewhere(page, link)
        ]
        self.assertEqual(broken, [])

    def test_each_page_that_the_source_names_exists(self):
        files = [path for folder in SOURCES for path in (ROOT / folder).rglob("*")]
        broken = [
            f"{path.relative_to(ROOT)}: {link}"
            for path in files
            if path.is_file() and path.suffix != ".pyc"
            for link in re.findall(
                r"(?<![\w/])docs/[\w/]+\.md(?:#[\w-]+)?", path.read_text(errors="replace")
            )
            if not leads_somewhere(ROOT / "README.md", link)
        ]
        self.assertEqual(broken, [])


if __name__ == "__main__":
    unittest.main()
