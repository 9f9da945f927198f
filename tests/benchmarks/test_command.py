"""The benchmark runs from end to end, and its check of the results can fail."""

import re

import pytest
from support.hip import MILLISECONDS_PER_INSTRUCTION
from support.kernels import ROOT
from support.tools import require

import rocroller_dialect as rr
from benchmarks import __main__ as command
from benchmarks import host_time, scaling, suites
from benchmarks.cases import KERNELS
from benchmarks.contest import measure
from benchmarks.whole_cases import FILES, FOLDER, WholeKernel

SAXPY, ROW_SUM = KERNELS / "saxpy.mlir", FOLDER / "row_sum.mlir"
STRAIGHT = sorted(KERNELS.glob("*.mlir"))


@pytest.fixture(autouse=True)
def llvm():
    for name in ("opt", "llc", "mlir-opt"):
        require(name)


@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
@pytest.mark.parametrize("path", STRAIGHT, ids=lambda path: path.stem)
def test_llvms_code_in_the_simulator_agrees_with_the_evaluator(path, target):
    contest = suites.straight_line(path)
    figures = measure(contest._replace(trials=lambda: contest.trials()[:1]), contest.rivals(target)[0], target)
    assert 0 < figures.loaded <= figures.time


@pytest.mark.parametrize(
    ("contest", "right", "wrong", "message"),
    [
        (lambda: suites.straight_line(SAXPY), "v_fmac_f32", "v_mul_f32", "elements differ"),
        (lambda: suites.whole(WholeKernel(ROW_SUM)), "v_add_f32", "v_sub_f32", "'sums' is not what NumPy gives"),
    ],
)
def test_wrong_code_is_not_measured(contest, right, wrong, message):
    build = contest().rivals("gfx942")[0]
    with pytest.raises(rr.Error, match=message):
        measure(contest(), build._replace(assembly=build.assembly.replace(right, wrong)), "gfx942")


def test_the_table_and_the_chart(tmp_path, capsys):
    chart = tmp_path / "chart.svg"
    assert command.main(["--target", "gfx942", "--kernels", str(SAXPY), str(ROW_SUM), "--chart", str(chart)]) == 0
    printed = capsys.readouterr().out
    ours, theirs, ratio = re.search(r"\| saxpy +\| +(\d+) / (\d+) = (\S+)", printed).groups()
    assert ratio == f"{int(ours) / int(theirs):.2f}"
    assert re.search(rf"straight-line kernels +\| +LLVM \| gfx942 \| +{ratio} ", printed)
    assert "tuned LLVM, gfx942" in chart.read_text()


def test_one_command_fills_every_section_of_the_docs(tmp_path, monkeypatch):
    pages = {name: tmp_path / name for name in ("README.md", "docs/performance.md", "benchmarks/README.md")}
    for name, page in pages.items():
        page.parent.mkdir(exist_ok=True)
        page.write_text(re.sub(r"(?s)(<!-- \S+ -->\n).*?(<!-- end -->)", r"\1\2", (ROOT / name).read_text()))
        assert "-->\n<!-- end" in page.read_text()
    monkeypatch.setattr(command, "_ROOT", tmp_path)
    monkeypatch.setattr(host_time, "_ROUNDS", 1)
    monkeypatch.setattr(scaling, "_SMALL", 10)
    monkeypatch.setattr(scaling, "_LARGE", 100)
    monkeypatch.setattr(scaling, "_DEPTH", 20)
    assert command.main(["docs", "--target", "gfx1201", "--kernels", str(SAXPY), str(ROW_SUM)]) == 0
    assert not any("-->\n<!-- end" in page.read_text() for page in pages.values())


def test_a_file_without_launches_gets_a_message(tmp_path, capsys):
    path = tmp_path / "kernel.mlir"
    path.write_text(SAXPY.read_text().replace("launch:", ""))
    assert command.main(["--kernels", str(path)]) == 1
    assert "at least one '// launch:' line" in capsys.readouterr().err


def without_large_launch(path, folder):
    copy = folder / path.name
    copy.write_text(path.read_text().replace("// gpu:", "//"))
    return str(copy)


def test_on_a_stand_in_for_a_gpu(hip, tmp_path, capsys):
    files = [without_large_launch(path, tmp_path) for path in (SAXPY, FOLDER / "linalg_add.mlir")]
    assert command.main(["gpu", "--kernels", *files]) == 0
    printed = capsys.readouterr().out
    trial = suites.straight_line(SAXPY).trials()[0]
    instructions = rr.run(
        SAXPY.read_text(), trial.arguments, workgroups=trial.workgroups, target=hip.target
    ).instructions
    ours = re.search(r"\| saxpy +\| +(\S+) \| +\d", printed)[1]
    assert float(ours) == pytest.approx(1000 * MILLISECONDS_PER_INSTRUCTION * instructions, abs=0.1)
    assert "geometric mean of 2" in printed


def test_wrong_code_on_a_gpu_is_reported_and_not_timed(hip, tmp_path, capsys):
    path = tmp_path / "linalg_add.mlir"
    path.write_text((FOLDER / path.name).read_text().replace("// gpu:", "//").replace("arg0 + arg1", "arg0 - arg1"))
    assert command.main(["gpu", "--kernels", str(path)]) == 0
    assert capsys.readouterr().out.count("FAILED: 'arg2' is not what NumPy gives") == 2


def test_every_kernel_has_a_launch_for_a_gpu():
    assert [path.name for path in (*STRAIGHT, *FILES) if "// gpu: workgroups=" not in path.read_text()] == []
