"""`rr-opt` on bad options, bad input, odd files and outputs that cannot be written."""

import errno
import os
import random
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from rocroller_dialect.cli import boundary
from rocroller_dialect.cli.opt import main

ROOT = Path(__file__).parents[2]
GOOD = """\
// Größe 行
func.func @f(%a: si32) -> si32 {
  %b = rrexpr.neg %a {comment = "строка"} : si32
  return %b : si32
}
"""
BAD = GOOD.replace("neg %a", "neg %c")


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RR_TRACEBACK", raising=False)
    Path("good.mlir").write_text(GOOD, encoding="utf-8")
    Path("bad.mlir").write_text(BAD, encoding="utf-8")


@pytest.fixture
def opt(capsys):
    return lambda *arguments: (main(arguments), *capsys.readouterr())


def launch(*arguments, **options):
    return subprocess.run([sys.executable, ROOT / "tools" / "rr-opt", *arguments], stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("good.mlir -p rr-simplfy", "unknown pass 'rr-simplfy'; did you mean 'rr-simplify'?"),
        ("good.mlir -p rr-compile{targt=gfx942}", "rr-compile has no option 'targt'; did you mean 'target'?"),
        ("good.mlir -p rr-compile{target=gfx943}", "did you mean 'gfx942'?"),
        ("good.mlir -p rr-compile{target=gfx942,hoist=false}", "the form is name{option=value option=value}"),
        ("good.mlir -p rr-compile{target=gfx942:xnack+}", "quotes: 'rr-compile{target=\"gfx942:xnack+\"}'"),
        ("good.mlir -t amdgpu-fragment{free=s4,v[4:5]}", '{free=s4,"v[4:5]"}'),
        ("good.mlir -p convert-gpu-to-rrexpr{index_bitwidth=7}", "bad options"),
        ("good.mlir -t amdgpu", "unknown output format 'amdgpu'; did you mean 'amdgpu-asm'?"),
        ("good.mlir -t gfx942", "use -p 'rr-compile{target=gfx942}' -t amdgpu-asm"),
        ("good.mlir -t dot,mlir", "expected one output format"),
        ("good.mlir -f yaml", "unknown input format 'yaml'; choose from mlir, rocroller"),
        ("good.mlir -f rocroller{open_type=u32}", "did you mean 'ui32'?"),
        ("good.mlir --split-inptu-file", "did you mean '--split-input-file'?"),
        ("good.mlir --no-implicit-module", "builtin.module operation expected"),
        ("missing.mlir", "cannot read missing.mlir: No such file or directory"),
        (".", "cannot read .: Is a directory"),
        ("good.mlir -o nowhere/out", "cannot write nowhere/out: No such file or directory"),
        ("good.mlir -o .", "cannot write .: Is a directory"),
    ],
)
def test_a_bad_command_line_gets_one_short_message(opt, arguments, message):
    status, output, errors = opt(*arguments.split())
    assert (status, output) == (1, "")
    assert message in errors.splitlines()[0] and errors.count("error:") == 1 and len(errors) < 400


def test_an_error_has_its_place_its_line_and_a_caret(opt):
    line = BAD.splitlines()[2]
    assert opt("bad.mlir") == (1, "", f"bad.mlir:3:3: error: %c is not defined\n{line}\n  ^\n")


def test_lines_count_from_the_top_of_a_split_file(opt):
    Path("two.mlir").write_text(f"{GOOD}// -----\n{BAD}", encoding="utf-8")
    assert opt("two.mlir", "--split-input-file")[2].startswith("two.mlir:9:3: error:")


def test_a_long_line_is_cut_around_the_caret(opt):
    Path("long.mlir").write_text(f"{' ' * 50_000}rrexpr.{'x' * 50_000}")
    *_, shown, caret = (errors := opt("long.mlir")[2]).splitlines()
    assert len(errors) < 1500 and shown[caret.index("^") :].startswith("rrexpr.x")


YAML = "# Größe 行\ntype: Negate\narg: {type: LiteralValue.Int32, dataType: Int32, value: 1}\n"


@pytest.mark.parametrize(("name", "text"), [("in.mlir", GOOD), ("in.txt", GOOD), ("in.yaml", YAML)])
def test_ordinary_files_read_like_clean_ones(opt, name, text):
    results = []
    for variant in (
        text,
        f"\ufeff{text}",
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.strip(),
        text.replace(": ", ":\t"),
    ):
        Path(name).write_bytes(variant.encode())
        results.append(opt(name))
    assert "rrexpr.neg" in results[0][1] and results == results[:1] * 6


def test_input_that_is_not_text_or_is_too_long(opt, monkeypatch):
    Path("latin.mlir").write_bytes("\n// Größe".encode("latin-1"))
    assert opt("latin.mlir")[2].startswith("latin.mlir:2:6: error: this is not UTF-8 text")
    monkeypatch.setattr("rocroller_dialect.core.files.LONGEST_INPUT", 10)
    assert "is longer than" in opt("good.mlir")[2]


def test_an_output_file_keeps_its_mode_and_its_symbolic_link(opt):
    Path("real").write_text("old")
    Path("real").chmod(0o640)
    Path("link").symlink_to("real")
    assert opt("bad.mlir", "-o", "link")[0] == 1 and Path("real").read_text() == "old"
    assert opt("good.mlir", "-o", "link") == (0, "", "")
    assert Path("link").is_symlink() and Path("real").stat().st_mode & 0o777 == 0o640
    assert Path("real").read_text() == opt("good.mlir")[1]
    assert opt("good.mlir", "-o", "new")[0] == 0 and Path("new").stat().st_mode == Path("good.mlir").stat().st_mode


@pytest.mark.parametrize(("failure", "status"), [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "full"), 1)])
def test_a_write_that_stops_half_way_leaves_nothing_behind(opt, monkeypatch, failure, status):
    def write_half(path, data):
        path.write_text("half")
        raise failure

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert opt("good.mlir", "-o", "bad.mlir")[0] == status
    assert sorted(os.listdir()) == ["bad.mlir", "good.mlir"] and Path("bad.mlir").read_text(encoding="utf-8") == BAD


def test_a_file_size_limit_leaves_the_output_as_it_was():
    done = launch(
        "good.mlir",
        "-o",
        "bad.mlir",
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
    )
    assert (done.returncode, done.stderr) == (1, b"error: cannot write bad.mlir: File too large\n")
    assert Path("bad.mlir").read_text(encoding="utf-8") == BAD


def test_dev_stdout_appends_where_the_shell_does():
    Path("log").write_text("before\n")
    with open("log", "ab") as log:
        assert launch("-o", "/dev/stdout", input=GOOD.encode(), stdout=log).returncode == 0
    assert Path("log").read_text().startswith("before\nbuiltin.module")


def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = launch("good.mlir", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (boundary.BROKEN_PIPE, b"")


def test_a_fault_of_ours_is_one_line_too(capsys):
    assert boundary.run(lambda: {}["key"]) == boundary.INTERNAL_ERROR
    assert capsys.readouterr().err == "error: internal error, KeyError: 'key' (RR_TRACEBACK=1 shows where)\n"


def test_stock_xdsl_opt_prints_the_same_assembly_and_neither_loads_heavy_modules():
    arguments = [str(ROOT / "examples" / "transpose.mlir"), "-p", "rr-compile{target=gfx942}", "-t", "amdgpu-asm"]
    ours = launch(*arguments, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    stock = subprocess.run([sys.executable, "-m", "xdsl.tools.xdsl_opt", *arguments], capture_output=True)
    assert b"s_endpgm" in ours.stdout and ours.stdout == stock.stdout
    imported = {line.rpartition("|")[2].strip() for line in ours.stderr.decode().splitlines()}
    assert "xdsl.parser" in imported and not imported & {"numpy", "z3", "yaml", "xdsl.dialects.arith"}


@pytest.mark.parametrize(
    ("source", "passes"),
    [("ops/round_trip", "canonicalize"), ("formats/mlir/gpu", "convert-gpu-to-rrexpr{workgroup_size=64}")],
)
def test_damaged_files_never_get_past_the_reader(opt, source, passes):
    rng, text = random.Random(5), (ROOT / "tests" / "filecheck" / f"{source}.mlir").read_text(encoding="utf-8")
    parts = [part.partition("// CHECK")[0].split(" ") for part in text.split("\n\n") if part[0] != "/"]
    words = [word for part in parts for word in part if word]
    for _ in range(60):
        damaged = list(rng.choice(parts))
        damaged[rng.choice([i for i, word in enumerate(damaged) if word])] = rng.choice(words)
        Path("in.mlir").write_text(" ".join(damaged), encoding="utf-8")
        status, _, errors = opt("in.mlir", "-p", passes)
        assert status == 0 or (status == 1 and errors.startswith("in.mlir:") and len(errors) < 1500), errors
