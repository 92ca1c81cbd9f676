"""Pack what scripts/release has built into dist/. usage: pack_release.py VERSION TARGET...

The archives hold no dates or owners, so the same programs give the same checksums.
"""

import gzip
import hashlib
import io
import json
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILDS, DIST, TOOLS = ROOT / "build-cross", ROOT / "dist", ROOT / ".tools"

TARGETS = ["linux-x64", "linux-arm64", "darwin-arm64", "darwin-x64", "win32-x64"]
# The C runtime that a program holds. Those for macOS use the system's.
RUNTIMES = {
    "linux": ("musl", TOOLS / "zig/lib/zig/libc/musl/COPYRIGHT"),
    "win32": ("The mingw-w64 runtime", TOOLS / "licenses/mingw-w64"),
}
# A wheel's platform tag, and its library below build-cross.
WHEELS = {
    "linux-x64": ("manylinux_2_29_x86_64", "linux-x64-glibc/lib/libmcpw.so.{version}"),
    "win32-x64": ("win_amd64", "win32-x64/lib/libmcpw-{major}.dll"),
}
PROGRAM_NAMES = ("mcpw", "mcpw.exe", "mcpw.js")

Files = dict[str, bytes]


def built_program(target: str) -> Path:
    return BUILDS / target / "cli" / ("mcpw.exe" if target.startswith("win32") else "mcpw")


def linked_libraries(target: str) -> list[Path]:
    """The source folders whose objects go into the program, according to the build itself."""
    command = ["ninja", "-t", "inputs", f"cli/{built_program(target).name}"]
    inputs = subprocess.check_output(command, cwd=BUILDS / target, text=True)
    names = re.findall(r"^'?subprojects/([^/]+)/.*\.o(?:bj)?'?$", inputs, re.MULTILINE)
    return [ROOT / "subprojects" / name for name in sorted(set(names))]


def licenses(target: str) -> bytes:
    parts = {
        "mcpw": [ROOT / "LICENSE"],
        "The vocabularies of tiktoken": [ROOT / "lib/text/tokenizer/vocab/LICENSE"],
        "The runtime of the Zig compiler": [TOOLS / "licenses/zig"],
    }
    if runtime := RUNTIMES.get(target.split("-")[0]):
        parts[runtime[0]] = [runtime[1]]
    for folder in linked_libraries(target):
        found = [*folder.glob("COPYING*"), *folder.glob("L[Ii][Cc][Ee][Nn][CScs][Ee]*")]
        parts[folder.name] = sorted(p for p in found if p.is_file() and "docs" not in p.name)
        if not parts[folder.name]:
            sys.exit(f"{folder} has no licence file")
    text = f"mcpw for {target} holds the works below, each under its own terms.\n".encode()
    for title, paths in parts.items():
        text += f"\n\n{title}\n{'=' * len(title)}\n\n".encode()
        text += b"\n".join(path.read_bytes() for path in paths)
    return text


def write(name: str, content: bytes, mode: int = 0o644) -> Path:
    """A new file takes the place of the old one, which may be running."""
    path = DIST / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_bytes(content)
    path.chmod(mode)
    return path


def remove(pattern: str) -> None:
    for path in DIST.glob(pattern):
        path.unlink()


def pack_npm(manifest: dict[str, object], files: Files) -> None:
    files = {"package.json": json.dumps(manifest, indent=2).encode() + b"\n", **files}
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size, entry.mode = len(content), 0o755 if name in PROGRAM_NAMES else 0o644
            tar.addfile(entry, io.BytesIO(content))
    remove(f"npm/{manifest['name']}-[0-9]*.tgz")
    packed = gzip.compress(archive.getvalue(), compresslevel=6, mtime=0)
    write(f"npm/{manifest['name']}-{manifest['version']}.tgz", packed)


def pack_npm_launcher(version: str) -> None:
    manifest = json.loads((ROOT / "npm/package.json").read_text())
    manifest["version"] = version
    manifest["optionalDependencies"] = {f"mcpw-{target}": version for target in TARGETS}
    paths = [ROOT / "npm/mcpw.js", ROOT / "npm/README.md", ROOT / "LICENSE"]
    pack_npm(manifest, {path.name: path.read_bytes() for path in paths})


def pack_npm_program(version: str, target: str, notices: Path) -> None:
    system, cpu = target.split("-")
    manifest: dict[str, object] = {
        "name": f"mcpw-{target}",
        "version": version,
        "description": f"The mcpw program for {target}. Install the package mcpw instead.",
        "license": "SEE LICENSE IN LICENSES.txt",
        "os": [system],
        # Windows on ARM runs x64 programs.
        "cpu": [cpu, "arm64"] if system == "win32" else [cpu],
        # Otherwise Yarn keeps the program inside a zip file, where it cannot run.
        "preferUnplugged": True,
    }
    program = built_program(target)
    pack_npm(manifest, {program.name: program.read_bytes(), "LICENSES.txt": notices.read_bytes()})


def pack_wheel(tag: str, library: Path, program: Path, notices: Path) -> None:
    remove(f"wheels/*-{tag}.whl")
    (DIST / "wheels").mkdir(exist_ok=True)
    command: list[str | Path] = [sys.executable, "-B", ROOT / "bindings/python/pack_wheel.py"]
    command += ["--platform", tag, "--library", library, "--command", program]
    command += ["--licenses", notices, "--out", DIST / "wheels"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def pack_dll(target: str, library: Path, notices: Path) -> None:
    paths = {
        f"bin/{library.name}": library,
        "lib/libmcpw.dll.a": library.with_name("libmcpw.dll.a"),
        "LICENSES.txt": notices,
        **{f"include/mcpw/{path.name}": path for path in sorted(ROOT.glob("include/mcpw/*.h"))},
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, path in paths.items():
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    write(f"libmcpw-{target}.zip", content.getvalue())


def pack_target(version: str, target: str) -> None:
    program = built_program(target)
    write(f"mcpw-{target}{program.suffix}", program.read_bytes(), 0o755)
    notices = write(f"LICENSES-{target}.txt", licenses(target))
    pack_npm_program(version, target, notices)
    if target in WHEELS:
        tag, name = WHEELS[target]
        library = BUILDS / name.format(version=version, major=version.split(".")[0])
        pack_wheel(tag, library, program, notices)
        if library.suffix == ".dll":
            pack_dll(target, library, notices)


def write_checksums() -> None:
    remove("SHA256SUMS")
    lines = ""
    for path in sorted(path for path in DIST.rglob("*") if path.is_file()):
        lines += f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(DIST)}\n"
        print(f"{path.stat().st_size / 1e6:5.1f} MB  {path.relative_to(ROOT)}")
    write("SHA256SUMS", lines.encode())


def main(version: str, *targets: str) -> None:
    for target in targets:
        pack_target(version, target)
    pack_npm_launcher(version)
    write_checksums()


if __name__ == "__main__":
    main(*sys.argv[1:])
