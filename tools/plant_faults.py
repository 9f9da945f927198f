"""Plants faults one at a time in a copy of the tree, and checks that the tests catch each.

A fault counts as caught only if the test that failed passes again without it. With `--fuzz` the kernel fuzzer must
find it instead.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from fnmatch import fnmatch
from importlib.util import cache_from_source
from pathlib import Path
from tempfile import TemporaryDirectory

from .faults import FAULTS, Fault

_ROOT = Path(__file__).parent.parent
_LEFT_OUT = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "build", "*.egg-info")


def _first_failure(tree: Path, selection: list[str]) -> str | None:
    command = [sys.executable, "-m", "pytest", "-xq", "-rf", "--tb=no", "-p", "no:cacheprovider", *selection]
    environment = os.environ | {"PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": "", "COLUMNS": "1000"}
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True, check=False)
    failed = re.search(r"^FAILED (.*?)(?: - .*)?$", done.stdout, re.MULTILINE)
    if done.returncode and not failed:
        raise SystemExit(f"pytest could not run {selection}:\n{done.stdout}{done.stderr}")
    return failed[1] if failed else None


def _first_finding(tree: Path, seeds: int, kind: str | None) -> str | None:
    command = [sys.executable, "-m", "tools.fuzz", "--first", "--no-shrink", "--no-assembler", "--jobs=1"]
    command += [f"--count={seeds}", *[f"--kind={kind}"] * bool(kind)]
    environment = os.environ | {"PYTHONPATH": str(tree)}
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True, check=False)
    found = re.search(r"fuzz_(\d+)", done.stdout + done.stderr)
    return f"the fuzzer's seed {found[1]}" if found else None


def _rewrite(path: Path, text: str) -> None:
    path.write_text(text)
    # Python would trust its cache if the size and the second are the same.
    Path(cache_from_source(str(path))).unlink(missing_ok=True)


def _try(fault: Fault, tree: Path, options: argparse.Namespace) -> tuple[bool, str]:
    path = tree / "rocroller_dialect" / fault.file
    original = path.read_text()
    if original.count(fault.right) != 1:
        return False, f"STALE: {fault.file} does not have its text once"
    _rewrite(path, original.replace(fault.right, fault.wrong))
    if options.fuzz:
        test = _first_finding(tree, options.fuzz, options.kind)
    else:
        test = _first_failure(tree, fault.tests.split()) or (_first_failure(tree, []) if options.whole_suite else None)
    _rewrite(path, original)
    if test is None:
        return False, "SURVIVED"
    if not options.fuzz and _first_failure(tree, [test]):
        return False, f"UNDECIDED: {test} fails without it too"
    return True, f"caught by {test}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.plant_faults", description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="which faults, as globs such as 'waits/*'")
    parser.add_argument("--whole-suite", action="store_true", help="run every test on a fault that its own tests miss")
    parser.add_argument(
        "--fuzz", type=int, metavar="SEEDS", help="give the fuzzer so many seeds, in place of the tests"
    )
    parser.add_argument("--kind", help="with --fuzz, the only kind of case to make")
    options = parser.parse_args()
    chosen = {name: fault for name, fault in FAULTS.items() if any(fnmatch(name, glob) for glob in options.names)}
    if not chosen:
        parser.error(f"no such fault; there are {', '.join(FAULTS)}")
    caught = 0
    with TemporaryDirectory(prefix="rr-faults-") as directory:
        tree = shutil.copytree(_ROOT, Path(directory, "tree"), ignore=_LEFT_OUT)
        for name, fault in chosen.items():
            is_caught, verdict = _try(fault, tree, options)
            caught += is_caught
            print(f"{name}: {verdict}", flush=True)
    print(f"{caught} of {len(chosen)} faults caught")
    return int(caught < len(chosen))


if __name__ == "__main__":
    sys.exit(main())
