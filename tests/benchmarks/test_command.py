"""The benchmark runs from end to end, and its check of the results can fail."""

import re

import pytest
from support.tools import require

import rocroller_dialect as rr
from benchmarks import __main__ as command
from benchmarks import host_time, scaling
from benchmarks.cases import KERNELS, read_case
from benchmarks.generated_code import compile_llvm, measure

SAXPY = KERNELS / "saxpy.mlir"


@pytest.fixture(autouse=True)
def llvm():
    for name in ("opt", "llc", "llvm-mca"):
        require(name)


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("path", sorted(KERNELS.glob("*.mlir")), ids=lambda path: path.stem)
def test_llvms_code_in_the_simulator_agrees_with_the_evaluator(path, target):
    case = read_case(path)
    figures = measure(case._replace(launches=case.launches[:1]), compile_llvm(case, target), target)
    assert 0 < figures.cycles <= figures.finishing_time


def test_wrong_code_is_not_measured():
    case = read_case(SAXPY)
    code = compile_llvm(case, "gfx942")
    with pytest.raises(rr.Error, match="elements differ"):
        measure(case, code._replace(assembly=code.assembly.replace("v_fmac_f32", "v_mul_f32")), "gfx942")


def test_the_table_and_the_chart(tmp_path, capsys):
    chart = tmp_path / "chart.svg"
    assert command.main(["--target", "gfx942", "--kernels", str(SAXPY), "--chart", str(chart)]) == 0
    ratio, ours, theirs = re.search(r"\| saxpy +\| +(\S+) \| +(\d+) / +(\d+)", capsys.readouterr().out).groups()
    assert ratio == f"{int(ours) / int(theirs):.2f}"
    assert f"gfx942: {ratio}" in chart.read_text()


def test_one_command_fills_every_section_of_the_docs(tmp_path, monkeypatch):
    page = tmp_path / "performance.md"
    blank = re.sub(r"(?s)(<!-- \S+ -->\n).*?(<!-- end -->)", r"\1\2", (command._DOCS / page.name).read_text())
    page.write_text(blank)
    monkeypatch.setattr(command, "_DOCS", tmp_path)
    monkeypatch.setattr(host_time, "_ROUNDS", 1)
    monkeypatch.setattr(scaling, "_SMALL", 10)
    monkeypatch.setattr(scaling, "_LARGE", 100)
    monkeypatch.setattr(scaling, "_DEPTH", 20)
    assert command.main(["docs", "--target", "gfx1201", "--kernels", str(SAXPY)]) == 0
    assert "-->\n<!-- end" in blank and "-->\n<!-- end" not in page.read_text()


def test_a_file_without_launches_gets_a_message(tmp_path, capsys):
    path = tmp_path / "kernel.mlir"
    path.write_text(SAXPY.read_text().replace("launch:", ""))
    assert command.main(["--kernels", str(path)]) == 1
    assert "at least one '// launch:' line" in capsys.readouterr().err
