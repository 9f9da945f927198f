"""Checks a batch of cases, and tells what was covered."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.ir import Operation

from rocroller_dialect.ops import ExpressionOp

from .case import Case
from .check import assemble, check
from .outcome import Failure
from .shrink import shrink


class Finding(NamedTuple):
    name: str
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

    def count_case(self, case: Case) -> None:
        ops = list(case.op.body.walk())
        ours = [op for op in ops if isinstance(op, ExpressionOp)]
        self.operators |= {op.name for op in ops}
        self.types |= {op.type.scalar.name for op in ours if op.results and not op.type.is_pointer}
        self.counts.update({"cases": 1, f"cases for {case.target}": 1, "operations": len(ops)})
        self.counts.update(f"cases with {feature}" for feature in set(_features(case, ops)))


_FEATURES = {
    "rrexpr.for": "a counted loop",
    "scf.while": "a conditional loop",
    "scf.if": "a branch",
    "rrexpr.alloc_lds": "LDS",
    "rrexpr.barrier": "a barrier",
    "rrexpr.atomic": "an atomic",
    "rrexpr.compare_and_swap": "an atomic",
    "rrexpr.workgroup_reduce": "a workgroup reduction",
    "rrexpr.dataflow_tag": "a tag",
}


def _features(case: Case, ops: list[Operation]) -> Iterator[str]:
    yield from (_FEATURES[op.name] for op in ops if op.name in _FEATURES)
    if any(op.regions and op.parent_op() is not case.op for op in ops):
        yield "nested control flow"
    if case.pasting:
        yield "a fragment"


def run_batch(
    cases: Iterable[Case], use_assembler: bool = True, make_small: bool = True, stop_at_first: bool = False
) -> Tally:
    """One call of `llvm-mc` takes all the kernels of a target."""
    tally = Tally()
    failed: list[Case] = []
    passed: dict[str, list[tuple[Case, str]]] = {}
    for case in cases:
        outcome = check(case)
        tally.count_case(case)
        tally.counts.update(
            {
                f"cases {outcome.skipped or 'with no result to compare'}": not outcome.compared,
                "launches": outcome.launches,
                "results compared": outcome.compared,
                "results too approximate to compare": outcome.unchecked,
            }
        )
        if outcome.failure:
            failed.append(case)
            if stop_at_first:
                break
        elif use_assembler:
            passed.setdefault(case.target, []).append((case, outcome.assembly))
    for target, kernels in passed.items():
        if assemble([text for _, text in kernels], target):
            failed += [case for case, text in kernels if assemble([text], target)]
    tally.findings = [_finding(case, use_assembler, make_small) for case in failed]
    return tally


def _finding(case: Case, use_assembler: bool, make_small: bool) -> Finding:
    def failure_of(trial: Case) -> Failure | None:
        outcome = check(trial)
        return outcome.failure or (assemble([outcome.assembly], trial.target) if use_assembler else None)

    first = failure_of(case) or Failure("unrepeatable", "it passed when it was checked again")
    # An unsound kernel is the generator's fault, and any unsound kernel would do for it.
    if make_small and first.kind != "unsound":
        use_assembler = first.kind == "llvm-mc"
        case = shrink(case, lambda trial: (found := failure_of(trial)) is not None and found.kind == first.kind)
    failure = failure_of(case) or first
    headline = failure.message.partition("\n")[0]
    return Finding(case.op.sym_name, failure, f"// {failure.kind}: {headline}\n{case.text()}")
