"""Short seeded runs of the fuzzers in `tools/`, and proof that they can fail."""

import pytest
from support.kernels import check_file
from support.tools import require

from rocroller_dialect.amdgpu.select import words
from rocroller_dialect.checks.run.compare import Mismatch
from rocroller_dialect.core.datatypes import SCALARS
from rocroller_dialect.core.operators import OPERATORS
from rocroller_dialect.graph.expr import postorder
from tools import fuzz_readers
from tools.fuzz.campaign import run_batch
from tools.fuzz.case import assemble, check
from tools.fuzz.generate import generate, target_of

NOT_MADE = {
    *("kernel_arg", "load_kernarg", "define_arg"),  # Passes make these.
    *("register", "positional_arg", "dataflow_tag", "define_tag", "workgroups"),  # These compute nothing in a lane.
}


@pytest.mark.parametrize("first", range(0, 120, 40))
def test_random_kernels(first):
    require("llvm-mc")
    tally = run_batch(range(first, first + 40))
    assert not tally.findings, tally.findings[0].text
    assert tally.counts["kernels with no result to compare"] <= 4


def test_every_operator_and_type_is_made():
    operators, types = set(OPERATORS) - NOT_MADE, set(SCALARS.values())
    for seed in (seed for seed in range(20_000) if target_of(seed).name == "gfx950"):  # It has every product.
        nodes = postorder(generate(seed).roots)
        operators -= {expr.op for expr in nodes}
        types -= {expr.type for expr in nodes}
        if not operators and not types:
            return
    pytest.fail(f"never made: {operators | types}")


def test_a_wrong_instruction_is_found_and_shrunk_to_a_file_that_shows_it(monkeypatch, tmp_path):
    monkeypatch.setitem(words.PLAIN, "mul_hi", words.PLAIN["mul"])
    seed = next(seed for seed in range(100) if (f := check(generate(seed)).failure) and f.kind == "mismatch")
    [finding], case = run_batch([seed], use_assembler=False).findings, generate(seed)
    assert len(finding.text.splitlines()) < min(25, len(case.text().splitlines()))
    (tmp_path / "small.mlir").write_text(finding.text)
    with pytest.raises(Mismatch):
        check_file(tmp_path / "small.mlir", case.target, case.hoist)


def test_the_assembler_can_refuse():
    require("llvm-mc")
    assert assemble(["s_endpgm\n", "v_add_u32 v0, 1234, 5678\n"], "gfx942").kind == "llvm-mc"


def test_damaged_inputs():
    verdicts = [fuzz_readers.try_seed(seed, originals=2) for seed in range(150)]
    assert [verdict.complaint for verdict in verdicts if verdict.outcome == "failed"] == []
    assert {verdict.outcome for verdict in verdicts} == {"accepted", "refused"}
