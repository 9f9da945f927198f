"""Compiles random kernels. The simulator must agree with the evaluator, and `llvm-mc` must accept the assembly."""

import argparse
import gc
import sys
from functools import partial
from multiprocessing import Pool
from pathlib import Path

from tqdm import tqdm

from rocroller_dialect.core.toolchain import find_tool

from .campaign import Tally, run_batch
from .generate import generate

_BATCH = 100
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""With Python's own number, collecting takes an eighth of the time."""


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed; each is one kernel for one target")
    parser.add_argument("--count", type=int, default=1000, help="how many kernels")
    parser.add_argument("--jobs", type=int, help="how many processes; the default is one a core")
    parser.add_argument("--out", type=Path, default=Path("fuzz-failures"), help="where each failure becomes SEED.mlir")
    parser.add_argument("--no-shrink", action="store_true", help="write failures as they were made")
    parser.add_argument("--no-assembler", action="store_true", help="do without llvm-mc")
    parser.add_argument("--show", action="store_true", help="print the kernel of --seed, and check nothing")
    options = parser.parse_args()
    if options.show:
        print(generate(options.seed).text(), end="")
        return 0
    if not options.no_assembler and not find_tool("llvm-mc"):
        parser.error("llvm-mc was not found; install LLVM 22, or pass --no-assembler")

    seeds, total = range(options.seed, options.seed + options.count), Tally()
    batches = [seeds[start : start + _BATCH] for start in range(0, len(seeds), _BATCH)]
    work = partial(run_batch, use_assembler=not options.no_assembler, make_small=not options.no_shrink)
    bar = tqdm(total=len(seeds), unit=" kernels")
    with Pool(options.jobs, gc.set_threshold, [_OBJECTS_BETWEEN_COLLECTIONS]) as pool, bar:
        for tally in pool.imap_unordered(work, batches):
            for seed, _, text in tally.findings:
                options.out.mkdir(parents=True, exist_ok=True)
                (path := options.out / f"{seed}.mlir").write_text(text)
                bar.write(f"{path}: {text.splitlines()[0].removeprefix('// ')}")
                sys.stdout.flush()
            total.add(tally)
            bar.update(tally.counts["kernels"])
    figures = {**total.counts, "operators": len(total.operators), "scalar types": len(total.types)}
    for name, count in [*sorted(figures.items()), ("failures", len(total.findings))]:
        print(f"{count:>12,} {name}")
    return int(bool(total.findings))


if __name__ == "__main__":
    sys.exit(main())
