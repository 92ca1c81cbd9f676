"""Fit the weights of the estimates, or measure their errors. It needs a build, and SciPy.

    scripts/fit_estimates.py fit BUILD SAMPLES      rewrite the table of weights; then build again
    scripts/fit_estimates.py measure BUILD SAMPLES  print the errors of that build

Each line of SAMPLES is {"text": "...", "claude": N, "claude-3": N, "gemini": N}, where each N is
the model's count without any message frame. To measure, a line also needs a "kind" and a
"source". The texts of one source, such as the tools of a server, are added up.

The features are those of lib/text/tokenizer/estimate_tables.c. This script only counts them.
"""

# The project's checks run without SciPy.
# mypy: disable-error-code="import"

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from scipy.sparse import csr_matrix
from scipy.sparse.linalg import lsqr

ROOT = Path(__file__).resolve().parent.parent
FOLDER = "lib/text/tokenizer"
# In the order of mw_family.
MODELS = ("claude", "claude-3", "gemini")
# How many tokens and pairs get a weight of their own, besides the weights that they share.
OWN_WEIGHTS = 6000
# How strongly weights are drawn to zero, which keeps a rare feature from learning noise.
DAMPING = 0.15
WEIGHTS_PER_LINE = 3

Sample = dict[str, Any]


def read_features(build: Path) -> dict[str, Any]:
    path = build / FOLDER / "features.json"
    ranks = ROOT / FOLDER / "vocab/cl100k_base.tiktoken"
    subprocess.run([build / FOLDER / "generate", ranks, "features", path], check=True)
    features: dict[str, Any] = json.loads(path.read_text())
    return features


def count_features(features: dict[str, Any], ids: list[int]) -> Counter[int]:
    counts: Counter[int] = Counter()
    previous = edge = 0
    for token in ids:
        first, last, *numbers = features[str(token)]
        counts.update([features["by_joint"] + edge * features["edges"] + first, *numbers])
        if min(edge, first) >= features["wide_edge"]:
            pair = (previous * features["pair_stride"] + token) % features["pairs"]
            counts[features["by_pair"] + pair] += 1
        previous, edge = token, last
    return counts


def fit(build: Path, samples: list[Sample]) -> None:
    """Damped least squares on what each text takes beyond its count in cl100k_base."""
    import mcpw

    features = read_features(build)
    values: list[float] = []
    columns: list[int] = []
    row_starts = [0]
    targets: list[list[float]] = [[] for _ in MODELS]
    for sample in samples:
        ids = mcpw.encode(sample["text"])
        # The error of a sum grows with the root of its length.
        scale = 1 / math.sqrt(len(ids) or 1)
        counts = count_features(features, ids)
        columns += counts
        values += (count * scale for count in counts.values())
        row_starts.append(len(columns))
        for model, target in zip(MODELS, targets, strict=True):
            target.append((sample[model] - len(ids)) * scale)
    matrix = csr_matrix((values, columns, row_starts))

    def solve(chosen: list[int]) -> dict[int, tuple[float, ...]]:
        part = matrix[:, chosen]
        weights = [lsqr(part, target, damp=DAMPING, iter_lim=500)[0] for target in targets]
        return dict(zip(chosen, zip(*weights, strict=True), strict=True))

    # A first fit shows which tokens and pairs gain most from a weight of their own.
    uses = Counter(columns)
    trial = solve(sorted(uses))
    shared = [feature for feature in trial if feature < features["by_pair"]]
    own = sorted(trial.keys() - shared, key=lambda f: (-uses[f] * math.hypot(*trial[f]) ** 2, f))
    write_weights(solve(sorted(shared + own[:OWN_WEIGHTS])), features["unit"])


def write_weights(fitted: dict[int, tuple[float, ...]], unit: int) -> None:
    rows = [
        f"{{{feature}, {{{', '.join(str(round(weight * unit)) for weight in weights)}}}}},"
        for feature, weights in fitted.items()
    ]
    lines = [
        f"/* Written by scripts/fit_estimates.py: a feature, then {', '.join(MODELS)}. */",
        *(" ".join(rows[i : i + WEIGHTS_PER_LINE]) for i in range(0, len(rows), WEIGHTS_PER_LINE)),
    ]
    (ROOT / FOLDER / "estimate_weights.inc").write_text("\n".join(lines) + "\n")


def measure(samples: list[Sample]) -> None:
    import mcpw

    def error(source: list[Sample], model: str) -> float:
        estimate: int = sum(mcpw.count(sample["text"], model) for sample in source)
        truth: int = sum(sample[model] for sample in source)
        return abs(estimate / truth - 1)

    kinds: dict[str, dict[str, list[Sample]]] = defaultdict(lambda: defaultdict(list))
    for sample in samples:
        kinds[sample["kind"]][sample["source"]].append(sample)
    print("Median and worst error of a source:", ", ".join(MODELS))
    for kind, sources in kinds.items():
        errors = [[error(source, model) for source in sources.values()] for model in MODELS]
        cells = (f"{statistics.median(each):.1%}, {max(each):.1%}" for each in errors)
        print(f"| {kind} | {len(sources)} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["fit", "measure"])
    parser.add_argument("build", type=Path)
    parser.add_argument("samples", type=Path)
    args = parser.parse_args()
    os.environ["MCPW_LIBRARY"] = str(args.build.resolve() / "lib/libmcpw.so")
    sys.path.insert(0, str(ROOT / "bindings/python"))
    samples = [json.loads(line) for line in args.samples.read_bytes().splitlines()]
    if args.action == "fit":
        fit(args.build, samples)
    else:
        measure(samples)


if __name__ == "__main__":
    main()
