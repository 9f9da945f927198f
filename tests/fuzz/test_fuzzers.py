"""Short seeded runs of the fuzzers in `tools/`, and proof that they can fail."""

from dataclasses import replace

import pytest
from support.kernels import check_file
from support.tools import require

from rocroller_dialect.amdgpu.select import words
from rocroller_dialect.checks.prove.equivalence.verdict import Judge
from rocroller_dialect.checks.run.compare import Mismatch
from rocroller_dialect.core.datatypes import SCALARS
from rocroller_dialect.core.operators import OPERATORS
from rocroller_dialect.driver import fragment
from rocroller_dialect.rewrites.optimize import steps
from tools import fuzz_readers
from tools.fuzz.campaign import Tally, run_batch
from tools.fuzz.case import read_case
from tools.fuzz.check import assemble, check
from tools.fuzz.generate import KINDS, generate, target_of
from tools.fuzz.mutants import check_mutants
from tools.fuzz.shrink import shrink

NOT_MADE = {
    *("kernel_arg", "load_kernarg", "define_arg", "assume_noalias"),  # Passes make these.
    *("positional_arg", "workgroups"),  # These compute nothing in a lane.
    "register",  # It appears only when a fragment is cut from its kernel.
}


@pytest.mark.parametrize("kind", KINDS)
def test_random_cases(kind):
    require("llvm-mc")
    tally = run_batch(generate(seed, kind) for seed in range(30))
    assert not tally.findings, tally.findings[0].text
    assert tally.counts["launches"] >= 27 and tally.counts["cases with no result to compare"] <= 5


def test_every_operator_and_type_is_made():
    operators = {f"rrexpr.{name}" for name in {*OPERATORS, "for"} - NOT_MADE} | {"scf.if", "scf.while"}
    tally = Tally()
    seeds = [seed for seed in range(20_000) if target_of(seed).name == "gfx950"]  # It has every product.
    for count, seed in enumerate(seeds):
        tally.count_case(generate(seed, "control" if count % 4 == 0 else "straight"))
        if not (missing := operators - tally.operators | set(SCALARS) - tally.types):
            return
    pytest.fail(f"never made: {missing}")


@pytest.mark.parametrize("kind", KINDS)
def test_a_case_is_read_back_as_it_was_written(kind):
    for seed in range(5):
        text = generate(seed, kind).text()
        assert read_case(text).text() == text


def test_a_wrong_instruction_is_found_and_shrunk_to_a_file_that_shows_it(monkeypatch, tmp_path):
    monkeypatch.setitem(words.PLAIN, "mul_hi", words.PLAIN["mul"])
    cases = (generate(seed, "straight") for seed in range(100))
    plain = (case for case in cases if not (case.passes or any(case.origin)))
    case = next(case for case in plain if (failure := check(case).failure) and failure.kind == "mismatch")
    [finding] = run_batch([case], use_assembler=False).findings
    assert len(finding.text.splitlines()) < min(25, len(case.text().splitlines()))
    (tmp_path / "small.mlir").write_text(finding.text)
    with pytest.raises(Mismatch):
        check_file(tmp_path / "small.mlir", case.target, case.compiler.hoist)


def test_shrinking_takes_loops_and_branches_apart():
    def has_a_barrier(case):
        case.module().verify()
        return "rrexpr.barrier" in str(case.op)

    cases = (generate(seed, "control") for seed in range(500))
    names = ("rrexpr.for", "scf.if", "scf.while", "rrexpr.barrier")
    case = next(case for case in cases if all(name in str(case.op) for name in names))
    left = [op.name for op in shrink(case, has_a_barrier).op.body.walk()]
    assert left.count("rrexpr.barrier") == 1 and not {"rrexpr.for", "scf.if", "rrexpr.store"} & set(left)


@pytest.mark.parametrize("spoiler", ["v_mov_b32 v63, 0", "s_mov_b32 s63, 0", "s_mov_b32 exec_lo, 0"])
def test_a_fragment_that_changes_a_bystander_is_found(monkeypatch, spoiler):
    def spoiled(kernel, print_instructions=fragment.print_instructions):
        listing = print_instructions(kernel)
        return listing._replace(text=f"{listing.text}s_nop 4\n{spoiler}\ns_nop 4\n")

    case = generate(0, "fragment")
    assert check(case).launches == 1
    monkeypatch.setattr(fragment, "print_instructions", spoiled)
    assert f"changed {spoiler.split()[1][:-1]}" in check(case).failure.message


def first_failure(audit, kind):
    cases = (replace(generate(seed, kind), audits=(audit,)) for seed in range(30))
    return next(failure for case in cases if (failure := check(case).failure)).message


def test_a_wrong_step_of_the_optimiser_is_named(monkeypatch):
    def subtract(body):
        body.map(lambda expr: expr.args[0] - expr.args[1] if expr.op == "add" else None)

    monkeypatch.setattr(steps, "assume_guards", subtract)
    assert "step 'guards': different" in first_failure("steps", "control")


@pytest.mark.parametrize("kind", ["straight", "control"])
def test_rr_equiv_proves_no_mutant_equal_that_the_evaluator_tells_apart(kind):
    assert sum(check_mutants(generate(seed, kind)) for seed in range(3)) >= 5


def test_a_promise_that_rr_equiv_adopts_is_found(monkeypatch):
    monkeypatch.setattr(Judge, "_stronger_promises", lambda judge: iter(()))
    assert "rr-equiv says equal, but the mutant refuses the launch" in first_failure("mutants", "straight")


def test_the_assembler_can_refuse():
    require("llvm-mc")
    assert assemble(["s_endpgm\n", "v_add_u32 v0, 1234, 5678\n"], "gfx942").kind == "llvm-mc"


def test_damaged_inputs():
    verdicts = [fuzz_readers.try_seed(seed, originals=2) for seed in range(150)]
    assert [verdict.complaint for verdict in verdicts if verdict.outcome == "failed"] == []
    assert {verdict.outcome for verdict in verdicts} == {"accepted", "refused"}
