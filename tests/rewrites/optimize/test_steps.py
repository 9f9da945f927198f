"""Each step keeps the meaning of the kernels whose forms FileCheck pins, by the evaluator alone."""

import re

import pytest
from support.kernels import ROOT, kernel, launches

import rocroller_dialect as rr
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.ops.parsing import new_context
from rocroller_dialect.rewrites.optimize.steps import Optimize

CASES = {
    f"{path.stem}-{re.search(r'@([a-z_0-9]+) work', text)[1]}": text
    for path in sorted(ROOT.glob("tests/filecheck/rewrites/optimize/*.mlir"))
    for text in path.read_text().split("// -----")
}
STOPS = ["tidy-constructs", "tidy-again", "regroup", None]


def optimised(text, until=None, target="gfx942"):
    module = rr.parse(text)
    Optimize(target, until=until).apply(new_context(), module)
    return str(module)


def buffers(runner, launch):
    return {name: array.tobytes() for name, array in runner.arrays(launch, runner.evaluate(launch)).items()}


@pytest.mark.parametrize("name", CASES)
def test_the_steps_keep_the_meaning(name, tmp_path):
    path = tmp_path / "case.mlir"
    path.write_text(CASES[name])
    source, prepared = launches(path)
    for until in STOPS:
        after = Runner(optimised(CASES[name], until), "gfx942")
        for launch in prepared:
            assert buffers(after, launch) == buffers(source, launch), until


def test_an_unknown_step_is_refused():
    with pytest.raises(rr.Error, match="no step 'tide'; its steps are resolve, tidy, "):
        optimised(kernel(""), "tide")
