"""Feeds damaged text to each reader that we wrote. It must finish soon, and raise nothing but a short `Error`."""

import argparse
import re
import signal
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import NamedTuple, NoReturn

from tqdm import tqdm

from rocroller_dialect.amdgpu.dialect.ops import target_of
from rocroller_dialect.checks.run.launch import Invocation, Runner
from rocroller_dialect.checks.run.launches import arguments, launch_lines
from rocroller_dialect.checks.simulator import read_assembly, simulate
from rocroller_dialect.core.errors import Error
from rocroller_dialect.driver.compile import CompilePass, compile
from rocroller_dialect.driver.loading import load
from rocroller_dialect.formats.rocroller.exporter import export_yaml
from rocroller_dialect.formats.rocroller.importer import import_yaml
from rocroller_dialect.graph.lift import kernels
from rocroller_dialect.ops.parsing import new_context, parse

from .fuzz.case import Case
from .fuzz.generate import generate

_CPU_SECONDS = 20
_LONGEST_MESSAGE = 1500
_ORIGINALS = 25
_TOKEN = re.compile(r"\w+|\s+|.")
_NUMBERS = (0, 1, 3, 31, 32, 64, 255, 256, 257, 1025, 65536, 2**31, 2**32, 2**63, 2**64, 10**40)
_ODDITIES = (
    *"\"'\\{}[]()<>%@#!&*:;,=-.|~\0\t\n\r\ufeff\u2028é٣²",
    *("-1", "0x", "1e999", "nan", "9" * 5000, "[" * 2000, "a" * 3000, "null", "true", "//", "---", "{}", "[]"),
)


class Original(NamedTuple):
    text: str
    read: Callable[[str], object]


class Verdict(NamedTuple):
    reader: str
    seed: int
    outcome: str
    """`accepted`, `refused` or `failed`."""
    complaint: str = ""
    text: str = ""


class _Hang(BaseException):
    """No reader may catch it."""


def _compiled(case: Case) -> str:
    module = case.module()
    CompilePass(case.target).apply(new_context(), module)
    return str(module)


def _read_mlir(target: str, text: str) -> object:
    module = parse(text)
    return load(module).assembly if any(map(target_of, kernels(module))) else compile(module, target)


def _launches(runner: Runner, text: str) -> Iterator[Invocation]:
    types = {name: argument.type for name, argument in runner.arguments.items()}
    for line in launch_lines(text, "launch"):
        yield runner.prepare(arguments(line.settings, types), line.workgroups, origin=line.origin)


def _source(case: Case) -> Original:
    return Original(case.text(), partial(_read_mlir, case.target))


def _instructions(case: Case) -> Original:
    return Original(_compiled(case), partial(_read_mlir, case.target))


def _yaml(case: Case) -> Original:
    text = export_yaml(parse(_compiled(case)), False, case.compiler.hoist)
    return Original(text, lambda damaged: parse(str(import_yaml(damaged, "in.yaml"))))


def _assembly(case: Case) -> Original:
    runner, source, name = Runner(case.module(), case.target), case.text(), case.op.sym_name

    def read(text: str) -> object:
        program, launch = read_assembly(text), next(_launches(runner, source))
        addresses = {argument: buffer.address for argument, buffer in launch.buffers.items()}
        kernarg = runner.compiled.kernels[name].pack(launch.given | addresses)
        return simulate(program, name, launch.workgroups, kernarg, launch.memory, origin=launch.origin)

    return Original(runner.compiled.assembly, read)


def _arguments(case: Case) -> Original:
    """A `// launch:` line goes through the same reader as `--arg` and `--workgroups`."""
    runner, line = Runner(case.module(), case.target), next(launch_lines(case.text(), "launch")).place.text
    return Original(line, lambda damaged: list(_launches(runner, damaged)))


READERS = {"rrexpr": _source, "rrgpu": _instructions, "yaml": _yaml, "assembly": _assembly, "arguments": _arguments}


@cache
def _original(reader: str, number: int) -> Original:
    """The first kernel from a seed on that the format can hold."""
    while True:
        try:
            return READERS[reader](generate(number, "control" if number % 3 == 1 else "straight"))
        except Error:
            number += _ORIGINALS


def mutate(text: str, rng: Random) -> str:
    """One change to a word, a number, a line or the length."""
    parts = text.splitlines(keepends=True) if (by_line := rng.random() < 0.2) else _TOKEN.findall(text)
    places = [place for place, part in enumerate(parts) if by_line or not part.isspace()]
    if not places:
        return rng.choice(_ODDITIES)
    here, there = rng.choice(places), rng.choice(places)
    match rng.randrange(4 if by_line else 10):
        case 0:
            del parts[here]
        case 1:
            parts.insert(here, parts[there])
        case 2:
            parts[here], parts[there] = parts[there], parts[here]
        case 3:
            parts[here : here + rng.choice((1, len(parts)))] = [parts[here][: rng.randrange(len(parts[here]))]]
        case 4 | 5:
            parts[here : here + rng.randrange(2)] = [rng.choice(_ODDITIES)]
        case 6 | 7:
            here = rng.choice([place for place in places if parts[place][-1].isdigit()] or places)
            parts[here] = parts[here].rstrip("0123456789") + str(rng.choice(_NUMBERS))
        case _:
            # A word for one that follows the same text, which often leaves the syntax whole.
            parts[here] = parts[rng.choice([p for p in places if parts[p - 2 : p] == parts[here - 2 : here]])]
    return "".join(parts)


def _interrupt(*_: object) -> NoReturn:
    raise _Hang(f"no answer in {_CPU_SECONDS} seconds")


def try_seed(seed: int, originals: int = _ORIGINALS) -> Verdict:
    rng, reader = Random(seed), list(READERS)[seed % len(READERS)]
    text, read = _original(reader, rng.randrange(originals))
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        text = mutate(text, rng)
    signal.signal(signal.SIGPROF, _interrupt)
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)
    try:
        read(text)
    except Error as error:
        if len(error.report()) >= _LONGEST_MESSAGE:
            return Verdict(reader, seed, "failed", f"a message of {len(error.report())} characters", text)
        return Verdict(reader, seed, "refused")
    except (Exception, _Hang):
        return Verdict(reader, seed, "failed", traceback.format_exc(-2), text)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return Verdict(reader, seed, "accepted")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz_readers", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="the first seed; each is one input for one reader")
    parser.add_argument("--count", type=int, default=10_000, help="how many inputs")
    parser.add_argument("--jobs", type=int, help="how many processes; the default is one a core")
    parser.add_argument("--out", type=Path, default=Path("fuzz-failures"), help="where each failing input is written")
    options = parser.parse_args()
    seeds, counts = range(options.seed, options.seed + options.count), Counter[tuple[str, str]]()
    with Pool(options.jobs) as pool:
        for verdict in tqdm(pool.imap_unordered(try_seed, seeds, 50), total=len(seeds), unit=" inputs"):
            counts[verdict.reader, verdict.outcome] += 1
            if verdict.outcome == "failed":
                options.out.mkdir(parents=True, exist_ok=True)
                (path := options.out / f"{verdict.seed}.{verdict.reader}").write_text(verdict.text, newline="")
                tqdm.write(f"{path}: {verdict.complaint}")
    for reader in READERS:
        print(f"{reader}:", ", ".join(f"{counts[reader, end]:,} {end}" for end in ("accepted", "refused", "failed")))
    return int(any(outcome == "failed" for _, outcome in counts))


if __name__ == "__main__":
    sys.exit(main())
