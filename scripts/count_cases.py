"""Print how many test cases passed, failed and were skipped, from Meson's testlog.json.

Meson counts programs, so it would report one whose cases all skip as a pass.
"""

import argparse
import json
import re
from pathlib import Path
from typing import NamedTuple


class Counts(NamedTuple):
    passed: int
    failed: int
    skipped: int


def total(pattern: str, output: str) -> int:
    return sum(int(number) for number in re.findall(pattern, output, re.MULTILINE))


def cmocka_cases(output: str) -> Counts:
    passed = output.count("[       OK ]")
    skipped = total(r"^\[  SKIPPED \] .*?(\d+) test\(s\)", output)
    return Counts(passed, output.count("[ RUN      ]") - passed - skipped, skipped)


def unittest_cases(output: str) -> Counts:
    failed = total(r"^FAILED \(failures=(\d+)", output) + total(r"^FAILED .*errors=(\d+)", output)
    skipped = total(r"^(?:OK|FAILED) .*skipped=(\d+)", output)
    # Subtests and whole classes fail and skip too, but are not among those that "ran".
    return Counts(
        max(total(r"^Ran (\d+) tests? in", output) - failed - skipped, 0), failed, skipped
    )


def cases(result: str, output: str) -> Counts:
    """The exit status has the last word: a crash or a leak fails, whatever was printed."""
    counts = cmocka_cases(output) if "[ RUN      ]" in output else unittest_cases(output)
    if result not in ("OK", "SKIP", "EXPECTEDFAIL"):
        return counts._replace(failed=max(counts.failed, 1))
    if counts.passed or counts.skipped:
        return counts._replace(failed=0)
    return Counts(0, 0, 1) if result == "SKIP" else Counts(1, 0, 0)


def reasons_to_skip(output: str) -> list[str]:
    """One for each skipped case. A cmocka case that gives none is known by its name."""
    found = re.findall(
        r"^(?:skipped: (.*)\n)?\[  SKIPPED \] (\w+)$", without_summary(output), re.MULTILINE
    )
    unittest_reasons: list[str] = re.findall(r"\bskipped (['\"].*)$", output, re.MULTILINE)
    return [reason or name for reason, name in found] + unittest_reasons


def without_summary(output: str) -> str:
    """Without cmocka's summary, which names the skipped cases again."""
    return re.sub(r"^\[  SKIPPED \] .*test\(s\).*\n(\[  SKIPPED \].*\n)*", "", output, flags=re.M)


def read_runs(log: Path, status: int | None) -> list[tuple[str, str]]:
    """The result and the output of each program."""
    text = log.read_text(encoding="utf-8", errors="replace")
    if status is not None:
        # Before Python 3.12, unittest succeeds where it finds no tests.
        has_run = total(r"^Ran (\d+) tests? in", text) > 0
        return [("OK" if status == 0 and has_run else "FAIL", text)]
    runs = [json.loads(line) for line in text.split("\n") if line]
    return [(run["result"], f"{run['stdout']}\n{run.get('stderr', '')}") for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--status", type=int, help="the log is unittest's, which exited with this")
    parser.add_argument("--skips", action="store_true", help="print why cases skipped, instead")
    options = parser.parse_args()
    runs = read_runs(options.log, options.status)
    if options.skips:
        print(*(reason for _, output in runs for reason in reasons_to_skip(output)), sep="\n")
    else:
        print(*map(sum, zip(*(cases(*run) for run in runs), strict=True)))


if __name__ == "__main__":
    main()
