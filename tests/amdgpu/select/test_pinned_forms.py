"""The kernels whose instructions FileCheck pins are right too: the simulator agrees with the evaluator."""

import re

import pytest
from support.kernels import ROOT, check_file

CASES = [
    pytest.param(text, target, id=f"{path.stem}-{re.search(r'@([a-z_]+) work', text)[1]}-{target}")
    for path in sorted(ROOT.glob("tests/filecheck/amdgpu/select/*.mlir"))
    for target in sorted(set(re.findall(r"convert-rrexpr-to-rrgpu\{target=(\w+)", path.read_text())))
    for text in path.read_text().split("// -----")
]


@pytest.mark.parametrize(("text", "target"), CASES)
def test_the_kernel_runs(text, target, tmp_path):
    (tmp_path / "case.mlir").write_text(text)
    check_file(tmp_path / "case.mlir", target)
