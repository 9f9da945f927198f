"""Small kernels that once showed a fault, real or planted. The first comment of each says which."""

from pathlib import Path

import pytest
from support.kernels import check_file

from rocroller_dialect.core.targets import TARGETS

CASES = sorted(Path(__file__).with_name("cases").glob("*.mlir"))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_simulator_agrees_with_the_evaluator(path, target):
    for hoist in (True, False):
        assert not any(run.unchecked for run in check_file(path, target, hoist))
