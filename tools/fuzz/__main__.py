"""Compiles random kernels. The simulator must agree with the evaluator, and `llvm-mc` must accept the assembly."""

import argparse
import gc
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from tqdm import tqdm

from rocroller_dialect.core.toolchain import find_tool

from .campaign import Tally, run_batch
from .case import Case, read_case
from .generate import AUDITS, KINDS, generate

_BATCH = 50
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""With Python's own number, collecting takes an eighth of the time."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="cases that were written out, to check in place of new ones")
    add("--seed", type=int, default=0, help="the first seed; each is one case for one target")
    add("--count", type=int, default=1000, help="how many cases")
    add("--kind", choices=KINDS, help="make only this kind; by default the seeds take turns")
    add("--audit", choices=AUDITS, help="give every kernel this slower check, and not only a few")
    add("--jobs", type=int, help="how many processes; the default is one a core")
    add("--out", type=Path, default=Path("fuzz-failures"), help="where each failure becomes a file")
    add("--first", action="store_true", help="stop at the first failure")
    add("--no-shrink", action="store_true", help="write failures as they were made")
    add("--no-assembler", action="store_true", help="do without llvm-mc")
    add("--show", action="store_true", help="print the case of --seed, and check nothing")
    add("--write", type=Path, metavar="DIRECTORY", help="write every case there, and check nothing")
    return parser


def _cases(sources: Sequence[int | Path], kind: str | None) -> Iterator[Case]:
    for source in sources:
        yield read_case(source.read_text(), str(source)) if isinstance(source, Path) else generate(source, kind)


def _run(options: argparse.Namespace, sources: Sequence[int | Path]) -> Tally:
    cases = _cases(sources, options.kind)
    if options.audit:
        cases = (replace(case, audits=(options.audit,)) for case in cases)
    return run_batch(cases, not options.no_assembler, not options.no_shrink, options.first)


def _write(directory: Path, name: str, text: str) -> Path:
    directory.mkdir(parents=True, exist_ok=True)
    (path := directory / f"{name}.mlir").write_text(text)
    return path


def _campaign(options: argparse.Namespace, sources: Sequence[int | Path]) -> Tally:
    total = Tally()
    batches = [sources[start : start + _BATCH] for start in range(0, len(sources), _BATCH)]
    pool = Pool(options.jobs, gc.set_threshold, [_OBJECTS_BETWEEN_COLLECTIONS])
    with pool, tqdm(total=len(sources), unit=" cases") as bar:
        for tally in pool.imap(partial(_run, options), batches):
            for name, _, text in tally.findings:
                bar.write(f"{_write(options.out, name, text)}: {text.splitlines()[0].removeprefix('// ')}")
                sys.stdout.flush()
            total.add(tally)
            bar.update(tally.counts["cases"])
            if options.first and total.findings:
                break
    return total


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    sources = options.files or range(options.seed, options.seed + options.count)
    if options.show:
        print(generate(options.seed, options.kind).text(), end="")
        return 0
    if options.write:
        for case in tqdm(_cases(sources, options.kind), total=len(sources), unit=" cases"):
            _write(options.write, case.op.sym_name, case.text())
        return 0
    if not options.no_assembler and not find_tool("llvm-mc"):
        parser.error("llvm-mc was not found; install LLVM 22, or pass --no-assembler")
    total = _campaign(options, sources)
    figures = {**total.counts, "operators": len(total.operators), "scalar types": len(total.types)}
    for name, count in [*sorted(figures.items()), ("failures", len(total.findings))]:
        print(f"{count:>12,} {name}")
    return int(bool(total.findings))


if __name__ == "__main__":
    sys.exit(main())
