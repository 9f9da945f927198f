"""Checks a batch of seeds, and tells what was covered."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rocroller_dialect.graph.expr import postorder

from .case import Case, Failure, assemble, check
from .generate import generate
from .shrink import shrink


class Finding(NamedTuple):
    seed: int
    failure: Failure
    text: str


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    operators: set[str] = field(default_factory=set)
    types: set[str] = field(default_factory=set)
    findings: list[Finding] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.operators |= other.operators
        self.types |= other.types
        self.findings += other.findings


def run_batch(seeds: Sequence[int], use_assembler: bool = True, make_small: bool = True) -> Tally:
    """One call of `llvm-mc` takes all the kernels of a target."""
    tally = Tally()
    failed: dict[int, Case] = {}
    passed: dict[str, dict[int, tuple[Case, str]]] = {}
    for seed in seeds:
        case = generate(seed)
        outcome, nodes = check(case), postorder(case.roots)
        tally.operators |= {expr.op for expr in nodes}
        tally.types |= {expr.type.scalar.name for expr in nodes if expr.type.bits and not expr.type.is_pointer}
        tally.counts.update(
            {
                "kernels": 1,
                f"kernels for {case.target}": 1,
                "kernels with no result to compare": not outcome.compared,
                "operations": len(nodes),
                "launches": outcome.launches,
                "results compared": outcome.compared,
                "results too approximate to compare": outcome.unchecked,
            }
        )
        if outcome.failure:
            failed[seed] = case
        elif use_assembler:
            passed.setdefault(case.target, {})[seed] = case, outcome.assembly
    for target, kernels in passed.items():
        if assemble([text for _, text in kernels.values()], target):
            failed |= {seed: case for seed, (case, text) in kernels.items() if assemble([text], target)}
    tally.findings = [_finding(seed, case, use_assembler, make_small) for seed, case in failed.items()]
    return tally


def _finding(seed: int, case: Case, use_assembler: bool, make_small: bool) -> Finding:
    def failure_of(trial: Case) -> Failure | None:
        outcome = check(trial)
        return outcome.failure or (assemble([outcome.assembly], trial.target) if use_assembler else None)

    first = failure_of(case) or Failure("unrepeatable", "it passed when it was checked again")
    # A kernel that the evaluator finds unsound is the generator's fault, and any unsound kernel would do for it.
    if make_small and not first.kind.startswith("KernelFault"):
        use_assembler = first.kind == "llvm-mc"
        case = shrink(case, lambda trial: (found := failure_of(trial)) is not None and found.kind == first.kind)
    failure = failure_of(case) or first
    return Finding(seed, failure, f"// {failure.kind}: {failure.message.partition(chr(10))[0]}\n{case.text()}")
