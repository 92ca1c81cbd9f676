"""Pack a wheel from the module, a library and a command that are already built.

The same files always give the same bytes. The module uses ctypes, so one wheel suits every Python.
"""

# tomllib needs Python 3.11, while the types are checked for the 3.10 that the module supports.
# mypy: disable-error-code="import"

import argparse
import base64
import hashlib
import re
import stat
import zipfile
from pathlib import Path

import tomllib

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
MADE_ON_UNIX = 3  # Only then do installers read a file's mode.

# By the start of the platform's tag: the names that the module and the shell look for.
FILE_NAMES = {
    "manylinux_": ("libmcpw.so", "mcpw"),
    "musllinux_": ("libmcpw.so", "mcpw"),
    "macosx_": ("libmcpw.dylib", "mcpw"),
    "win_": ("libmcpw.dll", "mcpw.exe"),
}


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def project_version() -> str:
    return str(re.findall(r"^  version: '(.+)',$", read_text(ROOT / "meson.build"), re.M)[0])


def metadata(version: str, licenses: list[str]) -> str:
    project = tomllib.loads(read_text(ROOT / "pyproject.toml"))["project"]
    fields = [
        ("Metadata-Version", "2.4"),
        ("Name", project["name"]),
        ("Version", version),
        ("Summary", project["description"]),
        ("Requires-Python", project["requires-python"]),
        *(("Classifier", classifier) for classifier in project["classifiers"]),
        *(("License-File", name) for name in licenses),
        ("Description-Content-Type", "text/markdown"),
    ]
    head = "".join(f"{name}: {value}\n" for name, value in fields)
    return f"{head}\n{read_text(ROOT / project['readme'])}"


def module_files() -> dict[str, bytes]:
    paths = sorted([*HERE.glob("mcpw/**/*.py"), HERE / "mcpw/py.typed"])
    return {path.relative_to(HERE).as_posix(): path.read_bytes() for path in paths}


def record(files: dict[str, bytes], own_name: str) -> str:
    def line(name: str, content: bytes) -> str:
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        return f"{name},sha256={digest.decode()},{len(content)}\n"

    return "".join(line(*file) for file in files.items()) + f"{own_name},,\n"


def write_archive(path: Path, files: dict[str, bytes], executables: set[str]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, EARLIEST_ZIP_TIME)
            entry.create_system = MADE_ON_UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if name in executables else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def pack(platform: str, library: Path, program: Path, notices: Path, output: Path) -> Path:
    library_name, program_name = next(
        names for start, names in FILE_NAMES.items() if platform.startswith(start)
    )
    version = project_version()
    stem, tag = f"mcpw-{version}", f"py3-none-{platform}"
    info = f"{stem}.dist-info"
    binaries = {f"mcpw/{library_name}": library, f"{stem}.data/scripts/{program_name}": program}
    licenses = {"LICENSE": ROOT / "LICENSE", "THIRD-PARTY": notices}
    texts = {
        "METADATA": metadata(version, list(licenses)),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: mcpw\nRoot-Is-Purelib: false\nTag: {tag}\n",
    }

    files = module_files()
    files |= {name: path.read_bytes() for name, path in binaries.items()}
    files |= {f"{info}/licenses/{name}": path.read_bytes() for name, path in licenses.items()}
    files |= {f"{info}/{name}": text.encode() for name, text in texts.items()}
    files[f"{info}/RECORD"] = record(files, f"{info}/RECORD").encode()

    output.mkdir(parents=True, exist_ok=True)
    wheel = output / f"{stem}-{tag}.whl"
    write_archive(wheel, files, set(binaries))
    return wheel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--platform", required=True, help="a tag, such as win_amd64")
    for name, meaning in {
        "--library": "the shared library, which must need nothing but its system",
        "--command": "the command, of which the same holds",
        "--licenses": "a text file with the licences of all else that those two hold",
        "--out": "the folder for the wheel",
    }.items():
        parser.add_argument(name, required=True, type=Path, help=meaning)
    given = parser.parse_args()
    if not given.platform.startswith(tuple(FILE_NAMES)):
        parser.error(f"the platform must start with one of {', '.join(FILE_NAMES)}")
    try:
        print(pack(given.platform, given.library, given.command, given.licenses, given.out))
    except OSError as error:
        parser.exit(1, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()
