"""Reads the blocks of code in a page of the manual, and compares the outputs that they show.

The words after a block's opening fence say what it is. A reader of the rendered page sees none of
them but the language.

    LANGUAGE file=PATH   The content of a file.
    diff file=PATH       An edit of that file.
    console              Commands after "$ ", each followed by all that it prints. A last line of
                         "..." stands for the rest of an output.
      status=N           The exit code of the block's last command, if it is not 0.
      varies=KIND,...    The figures that differ from run to run. VARYING lists the kinds.
    sh                   Commands that install or build, which are not run.
"""

import re
from dataclasses import dataclass

REST = "..."
VARYING = {
    "memory": r"[\d,.]+ [MG]B\b",
    "time": r"[\d,.]+ m?s\b",
    "backup": r"(?<=/backups/)[0-9a-f]{16}",
}


@dataclass
class Block:
    language: str
    text: str
    file: str = ""
    status: str = "0"
    varies: str = ""

    def commands(self):
        """Each command with the output that is shown for it, and its exit code."""
        before, *parts = re.split(r"(?m)^\$ (.*)\n", self.text)
        if before:
            raise ValueError(f"no command printed this: {before}")
        statuses = [0] * (len(parts) // 2 - 1) + [int(self.status)]
        return zip(parts[::2], parts[1::2], statuses, strict=True)

    def applied_to(self, content):
        """The content of a file after the edits of a diff, whose hunks are parted by "@@"."""
        for hunk in self.text.split("@@\n"):
            lines = hunk.splitlines(keepends=True)
            old, new = ("".join(line[1:] for line in lines if line[0] != skip) for skip in "+-")
            if content.count(old) != 1:
                raise ValueError(f"{self.file} does not have this once: {old}")
            content = content.replace(old, new)
        return content

    def steady(self, output):
        """An output without the figures that this block says may vary."""
        for kind in filter(None, self.varies.split(",")):
            output = re.sub(VARYING[kind], f"<{kind}>", output)
        # A figure's width also moves the other columns of its table.
        return re.sub(r"  +", "  ", output) if self.varies else output


def blocks(page):
    for fence, text in re.findall(r"(?ms)^```([^\n]*)\n(.*?)^```$", page):
        language, *settings = fence.split()
        yield Block(language, text, **dict(setting.split("=") for setting in settings))


def cut_like(shown, output):
    """As much of a real output as the page shows of it."""
    shown_lines, lines = shown.splitlines(), output.splitlines()
    if shown_lines[-1:] == [REST] and len(lines) >= len(shown_lines):
        lines[len(shown_lines) - 1 :] = [REST]
    return "".join(line + "\n" for line in lines)
