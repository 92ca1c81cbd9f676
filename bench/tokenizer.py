"""Compare libmcpw's tokenizers with tiktoken, which must be installed.

    bench/tokenizer.py                   speed on one thread, on texts found on this machine
    bench/tokenizer.py PATH...           speed on these files, or on the files of these folders
    bench/tokenizer.py --random 1000000  the same ids on so many random strings?

Tool definitions come from the folder "corpus" under MCPW_TEST_DATA.

The peer is encode_ordinary(), tiktoken's fastest call, which has no way to only count. It gives a
list; libmcpw's C functions give a number ("count") or an array ("encode"). The sides take turns,
and each figure is the least CPU time of several rounds.
"""

# The project's checks run without tiktoken.
# mypy: disable-error-code="import"

import argparse
import base64
import ctypes
import json
import os
import random
import re
import struct
import sys
import sysconfig
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from unittest import mock

import tiktoken
from tiktoken_ext import openai_public

ROOT = Path(__file__).resolve().parent.parent
VOCAB = ROOT / "lib/text/tokenizer/vocab"
ENCODINGS = ("cl100k_base", "o200k_base")
SAMPLE_BYTES = 2_000_000
ROUNDS = 7

Run = Callable[[], None]


class Tokenizer:
    """A tokenizer of libmcpw."""

    def __init__(self, library: Path, name: str) -> None:
        self.lib = ctypes.CDLL(str(library))
        self.handle = ctypes.c_void_p()
        self.check(self.lib.mcpw_tokenizer_open(ctypes.byref(self.handle), name.encode(), None))

    @staticmethod
    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(f"libmcpw failed with status {status}")

    def count(self, text: bytes) -> int:
        tokens = ctypes.c_uint64()
        size = ctypes.c_size_t(len(text))
        self.check(
            self.lib.mcpw_tokenizer_count(self.handle, text, size, ctypes.byref(tokens), None)
        )
        return tokens.value

    def encode(self, text: bytes) -> memoryview:
        ids, count = ctypes.c_void_p(), ctypes.c_size_t()
        size = ctypes.c_size_t(len(text))
        self.check(
            self.lib.mcpw_tokenizer_encode(
                self.handle, text, size, ctypes.byref(ids), ctypes.byref(count), None
            )
        )
        copy = ctypes.string_at(ids, 4 * count.value)
        self.lib.mcpw_free(ids)
        return memoryview(copy).cast("I")

    def runs(self, texts: list[bytes]) -> tuple[Run, Run]:
        """Counting and encoding these texts, with the arguments converted beforehand."""
        lib, handle = self.lib, self.handle
        sized = [(text, ctypes.c_size_t(len(text))) for text in texts]
        ids = ctypes.c_void_p()
        to_ids, to_count = ctypes.byref(ids), ctypes.byref(ctypes.c_uint64())

        def count() -> None:
            for text, size in sized:
                lib.mcpw_tokenizer_count(handle, text, size, to_count, None)

        def encode() -> None:
            for text, size in sized:
                lib.mcpw_tokenizer_encode(handle, text, size, to_ids, to_count, None)
                lib.mcpw_free(ids)

        return count, encode


def reference(ranks_of: str, pattern_of: str) -> tiktoken.Encoding:
    """tiktoken with its own pattern, and our rank file in place of its download."""
    lines = (VOCAB / f"{ranks_of}.tiktoken").read_bytes().splitlines()
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}
    with mock.patch.object(openai_public, "load_tiktoken_bpe"):
        pattern = getattr(openai_public, pattern_of)()["pat_str"]
    return tiktoken.Encoding(ranks_of, pat_str=pattern, mergeable_ranks=ranks, special_tokens={})


def files(folder: str | Path, pattern: str) -> Iterator[str]:
    for path in sorted(Path(folder).glob(pattern)):
        if path.is_file() and not path.is_symlink():
            yield path.read_text("utf-8", "replace")


def translations(language: str) -> Iterator[str]:
    """The messages of each gettext catalogue that are not plain ASCII."""
    for path in sorted(Path("/usr/share/locale", language).glob("LC_MESSAGES/*.mo")):
        data = path.read_bytes()
        order = "<" if data[0] == 0xDE else ">"
        count, _, table = struct.unpack_from(order + "3I", data, 8)
        spans = struct.iter_unpack(order + "2I", data[table : table + 8 * count])
        messages = (data[at : at + size].decode("utf-8", "ignore") for size, at in spans)
        yield "\n".join(message for message in messages if not message.isascii())


def sample(texts: Iterable[str]) -> list[str]:
    chosen, size = [], 0
    for text in texts:
        chosen.append(text)
        size += len(text.encode())
        if size >= SAMPLE_BYTES:
            break
    return chosen


def found_texts() -> dict[str, list[str]]:
    data = os.environ.get("MCPW_TEST_DATA")
    lists = list(files(data, "corpus/*.json")) if data else []
    tools = [tool for text in lists for tool in json.loads(text)["tools"]]
    return {
        "tool lists": lists,
        "single tools": [json.dumps(t, ensure_ascii=False, separators=(",", ":")) for t in tools],
        "Python source": sample(files(sysconfig.get_path("stdlib"), "*.py")),
        "C headers": sample(files("/usr/include", "*.h")),
        "licences": sample(files("/usr/share/common-licenses", "*")),
        "manuals": sample(files("/usr/share/perl", "**/*.pod")),
        "Chinese": sample(translations("zh_CN")),
        "Japanese": sample(translations("ja")),
    }


def texts_at(path: Path) -> list[str]:
    return sample(files(path, "**/*")) if path.is_dir() else [path.read_text("utf-8", "replace")]


def seconds(run: Run) -> float:
    start = time.thread_time()
    run()
    return time.thread_time() - start


def race(ours: Tokenizer, theirs: tiktoken.Encoding, texts: list[str]) -> str:
    """One call for each text. Neither side keeps anything from one call to the next."""
    utf8 = [text.encode() for text in texts]
    for text, data in zip(texts, utf8, strict=True):
        if ours.encode(data).tolist() != theirs.encode_ordinary(text):
            sys.exit(f"the ids differ on {text[:60]!a}")

    def peer() -> None:
        for text in texts:
            theirs.encode_ordinary(text)

    # The peer runs before each of ours, which so never finds the caches as it left them.
    counting, encoding = ours.runs(utf8)
    rounds = [[seconds(run) for run in (peer, counting, peer, encoding)] for _ in range(ROUNDS)]
    first, count, second, encode = (min(times) for times in zip(*rounds, strict=True))
    base = min(first, second)
    megabytes = sum(map(len, utf8)) / 1e6
    return (
        f"{megabytes:6.2f}{megabytes / base:15.1f}{megabytes / count:12.0f}"
        f"{base / count:8.1f}x{base / encode:8.1f}x"
    )


def compare_speed(library: Path, kinds: dict[str, list[str]]) -> None:
    for name in ENCODINGS:
        ours, theirs = Tokenizer(library, name), reference(name, name)
        print(f"{name:18}    MB  tiktoken MB/s  count MB/s    count   encode")
        for kind, texts in kinds.items():
            print(f"  {kind:16}{race(ours, theirs, texts) if texts else '  none found'}")


def random_strings(count: int, seed: int) -> Iterator[str]:
    """Each string mixes a few alphabets, so that rare neighbours meet often."""
    unassigned = ("Cn", "Cs", "Co")
    alphabets = [
        [chr(c) for c in range(0x110000) if unicodedata.category(chr(c)) not in unassigned],
        [chr(c) for c in range(0x80)],
        re.findall(r" ?\w+|\W", Path(__file__).read_text("utf-8")),
        ["'", "'s", "'S", "'t", "'re", "'VE", "'m", "'lL", "'d", "'l", "'\u017f", "x"],
        [" ", "  ", "\n", "\r\n", "\t", "\v", " " * 20],
        [*"\x1c\x85\xa0\u2028\u3000\u200b\ufeff\ufffd\ue000\U0001f600"],
        [*"a\xe9B\xc9\u01c5\u02b0\u0301\u0939\u093f\u4e2d\u306e\xbd\u0663"],
        [*"/\n;-"],
        [" " * 150, "-" * 70, "=", "a" * 31, "ab" * 9],
        [*"0123456789"],
        [*"etaoinsETA"],
    ]
    rng = random.Random(seed)
    for _ in range(count):
        mix = rng.choices(alphabets, k=rng.randint(1, 5))
        length = rng.randint(0, 2000 if rng.random() < 0.002 else 60)
        yield "".join(map(rng.choice, rng.choices(mix, k=length)))


def compare_ids(library: Path, count: int, seed: int) -> None:
    pairs = {name: (Tokenizer(library, name), reference(name, name)) for name in ENCODINGS}
    pairs["r50k_base pattern"] = (
        Tokenizer(library, f"{VOCAB}/cl100k_base.tiktoken:r50k_base"),
        reference("cl100k_base", "r50k_base"),
    )
    for text in random_strings(count, seed):
        data = text.encode()
        for name, (ours, theirs) in pairs.items():
            expected = theirs.encode_ordinary(text)
            if ours.encode(data).tolist() != expected or ours.count(data) != len(expected):
                sys.exit(f"{name} differs on {text!a}")
    print(f"{', '.join(pairs)}: equal to tiktoken on {count} random strings")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/libmcpw.so")
    parser.add_argument("--random", type=int, metavar="COUNT")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.random is not None:
        compare_ids(args.library, args.random, args.seed)
    else:
        named = {path.name: texts_at(path) for path in args.paths}
        compare_speed(args.library, named or found_texts())


if __name__ == "__main__":
    main()
