"""Run clang-format, clang-tidy, flake8 and mypy over the project, and MinGW over its code for
Windows. Any warning fails.

clang-tidy takes each folder's sources together, as the unity build does. It is slow, so a clean
result is remembered under a hash of those sources, the project headers that they include, and the
settings. Only units whose hash is new are checked.
"""
import argparse
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "release"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sinew" / "clang-tidy"
INCLUDE_FOLDERS = [ROOT / "include", ROOT / "src", ROOT / "tests"]
SETTINGS = [ROOT / ".clang-tidy", ROOT / "CMakeLists.txt"]
# C++ that no preset builds: the option of `./dev test` that fetches its headers, and their folders.
OPTIONAL_PARTS = {
    "bindings/python": ("python", ["include/python3.*", "lib/*/site-packages/nanobind/include"]),
    "apps/usd": ("usd", ["include", "include/python3.*"]),
}


def llvm_tool(name: str) -> str:
    # From 22 on, clang-tidy passes over system headers, which makes it several times faster.
    version = {"clang-format": 16, "clang-tidy": 22}[name]
    return shutil.which(f"{name}-{version}") or name


def project_files(*patterns: str) -> list[Path]:
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns],
        cwd=ROOT, text=True)
    return sorted({ROOT / name for name in listing.split("\0") if (ROOT / name).is_file()})


@functools.cache
def with_includes(file: Path) -> frozenset[Path]:
    found = {file}
    for name in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE):
        for folder in [file.parent, *INCLUDE_FOLDERS]:
            if (folder / name).is_file():
                found |= with_includes(folder / name)
                break
    return frozenset(found)


def passes(*command: object) -> bool:
    done = subprocess.run(list(map(str, command)), cwd=ROOT, text=True, errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode:
        print(done.stdout, flush=True)
    return done.returncode == 0


def clean_mark(file: Path, version: bytes) -> Path:
    digest = hashlib.sha256(version)
    for part in [*SETTINGS, *sorted(with_includes(file))]:
        digest.update(part.relative_to(ROOT).as_posix().encode() + part.read_bytes())
    return CACHE / digest.hexdigest()


def translation_units() -> list[Path]:
    """The unity sources, then each source that is in none. The largest come first."""
    commands = json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8"))
    units = {Path(command["file"]) for command in commands if "/Unity/" in command["file"]}
    covered = set[Path]().union(*map(with_includes, units))
    optional = (f":!{folder}" for folder in OPTIONAL_PARTS)
    units |= set(project_files("*.cpp", *optional)) - covered
    return sorted(units, key=lambda unit: -sum(file.stat().st_size for file in with_includes(unit)))


def optional_units() -> dict[Path, list[str]]:
    """A unity source for each optional part whose headers are there, with its compiler flags."""
    units = {}
    for folder, (option, patterns) in OPTIONAL_PARTS.items():
        environment = ROOT / "build" / option / "env"
        headers = [found for pattern in patterns for found in environment.glob(pattern)]
        if not headers:
            print(f"clang-tidy: {folder} is left out until `./dev test --{option}` has run")
            continue
        unit = BUILD / f"lint_{option}.cpp"
        sources = project_files(f"{folder}/*.cpp")
        unit.write_text("".join(f'#include "{file}"\n' for file in sources), encoding="utf-8")
        units[unit] = ["--", "-std=c++20", "-Iinclude", *(f"-isystem{one}" for one in headers)]
    return units


def tidy(check_all: bool) -> bool:
    program = llvm_tool("clang-tidy")
    version = subprocess.check_output([program, "--version"])
    flags = optional_units()
    marks = {file: clean_mark(file, version) for file in [*flags, *translation_units()]}
    changed = [file for file, mark in marks.items() if check_all or not mark.exists()]
    print(f"clang-tidy: {len(changed)} of {len(marks)} units", flush=True)
    CACHE.mkdir(parents=True, exist_ok=True)

    def check(file: Path) -> bool:
        clean = passes(program, "-p", BUILD, "--quiet", file, *flags.get(file, []))
        if clean:
            marks[file].touch()
        return clean

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, changed)))


def compiles_for_windows(cpp: list[Path]) -> bool:
    """The library's files that have code for Windows alone, as one unit."""
    own = [file for file in cpp if file.parent == ROOT / "src" / "io" and file.suffix == ".cpp"
           and "_WIN32" in file.read_text(encoding="utf-8")]
    return passes("x86_64-w64-mingw32-g++-posix", "-std=c++20", "-fsyntax-only", "-Wall", "-Wextra",
                  "-Werror", "-Wno-missing-field-initializers", "-Iinclude", "-Isrc",
                  "-idirafter", "/usr/include", *(f"-include{file}" for file in own[1:]), own[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help="check unchanged files too")
    parser.add_argument("--format", action="store_true", help="format all C++ and check nothing")
    arguments = parser.parse_args()

    cpp = project_files("*.cpp", "*.hpp", "*.c", "*.h")
    if arguments.format:
        return not passes(llvm_tool("clang-format"), "-i", *cpp)

    python = project_files("*.py")
    python_source = [file for file in python if ROOT / "tests" not in file.parents]
    results = [
        passes(llvm_tool("clang-format"), "--dry-run", "--Werror", *cpp),
        passes("flake8", *python),
        passes("mypy", *python_source),
        compiles_for_windows(cpp),
        tidy(arguments.all or "CI" in os.environ),
    ]
    print("lint: clean" if all(results) else "lint: failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
