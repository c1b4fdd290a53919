"""Run the fuzzers that `./dev fuzz` has built, as many at a time as there are cores.

Each starts from seeds made of the sample, and from what it kept in build/fuzz/NAME. An input that
crashes, hangs or takes too much memory is saved as build/fuzz/NAME-crash-... or the like. To see it
again: build/sanitize/bin/sinew_fuzz --target=NAME FILE
"""
import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "sanitize" / "bin" / "sinew_fuzz"
WORK = ROOT / "build" / "fuzz"


def write_dictionary(sources: list[Path], path: Path) -> None:
    """The words that a parser looks for are its string literals."""
    words = {word for source in sources
             for word in re.findall(r'"([-\w.:|]{2,40})"', source.read_text("utf-8"), re.ASCII)}
    words |= {"nan", "inf", "1e38", "-1", "4294967295", "2147483647", "1e-40"}
    path.write_text("".join(f'"{word}"\n' for word in sorted(words)))


def fuzz(name: str, patterns: list[str], seconds: int) -> bool:
    corpus, dictionary, log = WORK / name, WORK / f"{name}.dict", WORK / f"{name}.log"
    corpus.mkdir(parents=True, exist_ok=True)
    write_dictionary([file for pattern in patterns for file in ROOT.glob(f"src/{pattern}")],
                     dictionary)
    with log.open("w") as output:
        status = subprocess.call(
            [str(PROGRAM), f"--target={name}", f"--write-seeds={corpus}", f"-dict={dictionary}",
             f"-max_total_time={seconds}", "-max_len=65536", "-timeout=30", "-malloc_limit_mb=1024",
             f"-artifact_prefix={WORK}/{name}-", str(corpus)], stdout=output, stderr=output)
    lines = re.findall(r"^#(\d+)\s+\w+\s+cov: (\d+)", log.read_text(errors="replace"), re.MULTILINE)
    runs, edges = lines[-1] if lines else (0, 0)
    verdict = f"FAULT: see {log}" if status else "no fault"
    print(f"{name:8} {runs:>9} runs {edges:>6} edges  {verdict}", flush=True)
    return status == 0


def main() -> int:
    listing = subprocess.check_output([PROGRAM], text=True)
    targets = {name: patterns for name, *patterns in map(str.split, listing.splitlines())}
    parser = argparse.ArgumentParser("./dev fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(targets)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each (default 600)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many at a time")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(targets):
        parser.error(f"there is no fuzzer {min(unknown)}")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        return not all(list(pool.map(lambda name: fuzz(name, targets[name], arguments.seconds),
                                     arguments.names or targets)))


if __name__ == "__main__":
    sys.exit(main())
