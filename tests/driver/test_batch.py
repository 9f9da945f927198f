"""Many sources at once: on processes, threads and Dask, from Python and from `rr-batch`."""

import errno
import os
import pickle
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.tools import missing

import rocroller_dialect as rr
from rocroller_dialect.cli.batch import main
from rocroller_dialect.driver.batch import Source, run_each

ROOT = Path(__file__).parent.parent.parent
BENCHMARKS = ROOT / "benchmarks" / "kernels"
TRANSPOSE = (ROOT / "examples" / "transpose.mlir").read_text()
BAD = "rrexpr.kernel @bad workgroup_size [64, 1, 1] {\n  %x = rrexpr.ad : ui32\n}\n"
ARGS = {"src": 1 << 40, "dst": 1 << 41, "rows": 30, "cols": 33}


def check_batch(tmp_path, **options):
    (tmp_path / "bad.mlir").write_text(BAD)
    sources = [TRANSPOSE, tmp_path / "bad.mlir", tmp_path / "absent.mlir", 7, rr.parse(TRANSPOSE)]
    text, bad, absent, number, module, saxpy = rr.compile_batch(
        [*sources, BENCHMARKS / "saxpy.mlir"], "gfx942", **options
    )
    expected = rr.compile(TRANSPOSE, target="gfx942", hoist=options.get("hoist", True))
    for result in (text, module):
        assert (result.assembly, result.c_header()) == (expected.assembly, expected.c_header())
        assert result.kernels["transpose"].pack(ARGS) == expected.kernels["transpose"].pack(ARGS)
    assert text.places == expected.places
    assert list(saxpy.kernels) == ["saxpy"]
    assert all(isinstance(error, rr.Error) for error in (bad, absent, number))
    assert str(bad).startswith(f"{tmp_path / 'bad.mlir'}:2:")
    assert "cannot read" in str(absent)


def test_a_process_pool_by_default(tmp_path, capsys):
    check_batch(tmp_path, progress=True)
    assert "6/6" in capsys.readouterr().err


def test_a_given_executor_is_used_and_left_open(tmp_path, capsys):
    with ThreadPoolExecutor(3) as threads:
        check_batch(tmp_path, executor=threads, hoist=False)
        assert threads.submit(int, "3").result() == 3
    assert capsys.readouterr().err == ""
    assert "took no more work" in str(rr.compile_batch([TRANSPOSE], "gfx942", executor=threads)[0])


def test_dask_on_loopback(tmp_path):
    try:
        import distributed
    except ImportError:
        missing("distributed")
    addresses = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    addresses["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, local_directory=tmp_path, **addresses) as cluster,
        distributed.Client(cluster) as client,
    ):
        check_batch(tmp_path, executor=client.get_executor())
        command = [str(ROOT / "examples" / "transpose.mlir"), "--target", "gfx942", "-o", str(tmp_path)]
        assert main([*command, "--scheduler", cluster.scheduler_address]) == 0
    assert (tmp_path / "transpose.s").read_text() == rr.compile(TRANSPOSE, target="gfx942").assembly


def test_a_fault_of_the_compiler_costs_one_result():
    def work(source):
        return 1 // (int(source.text) % 100) + int(source.text)

    with ThreadPoolExecutor(2) as threads:
        results = dict(run_each(work, [Source(str(n)) for n in range(1001)], threads, False))
    errors = {n for n, result in results.items() if isinstance(result, rr.Error)}
    assert errors == set(range(0, 1001, 100))
    assert "internal error, ZeroDivisionError" in str(results[100])
    assert all(results[n] == n + (n % 100 == 1) for n in range(1001) if n not in errors)


def die_of_b(source):
    return os._exit(1) if source.text == "b" else source.text


def test_a_worker_that_dies_costs_one_result():
    texts = "abcdefgbbh"
    outcomes = dict(run_each(die_of_b, [Source(text) for text in texts], None, False, processes=2))
    assert [outcomes[n] for n, text in enumerate(texts) if text != "b"] == list("acdefgh")
    assert all("terminated abruptly" in str(outcomes[n]) for n, text in enumerate(texts) if text == "b")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["TERM", "KILL"])
def test_no_worker_outlives_the_batch(number, tmp_path):
    (tmp_path / "batch.py").write_text(
        textwrap.dedent("""
        import os, time
        from rocroller_dialect.driver.batch import Source, run_each

        def work(source):
            os.write(1, b"started\\n")
            time.sleep(60)

        if __name__ == "__main__":
            list(run_each(work, [Source("")] * 4, None, False, processes=2))
        """)
    )
    with subprocess.Popen([sys.executable, tmp_path / "batch.py"], stdout=subprocess.PIPE) as batch:
        assert [batch.stdout.readline() for _ in range(2)] == [b"started\n"] * 2
        batch.send_signal(number)
        batch.communicate(timeout=30)  # The pipe ends only when every worker has.
    assert batch.returncode == -number


@pytest.fixture
def two_sources(tmp_path, monkeypatch):
    """Runs the command for two outputs of `a/k.mlir` and `b/k.mlir`. Gives its status, and the files that are there."""
    monkeypatch.chdir(tmp_path)
    for name in ("in/a/k.mlir", "in/b/k.mlir"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(TRANSPOSE)
    Path("out").mkdir()

    def run():
        status = main(["in", "--target=gfx942", "-j1", "-o", "out", "-t", "amdgpu-asm", "-t", "c-header"])
        files = [path for path in Path("out").rglob("*") if path.is_file()]
        return status, {str(path): "old" if path.read_text() == "old" else "new" for path in files}

    return run


B_IS_WRITTEN = {"out/b/k.s": "new", "out/b/k.h": "new"}


def test_an_output_folder_that_cannot_be_made_costs_one_source(two_sources, capsys):
    Path("out/a").write_text("old")
    assert two_sources() == (1, {"out/a": "old", **B_IS_WRITTEN})
    assert "cannot make the directory out/a" in capsys.readouterr().err


def test_a_second_output_that_cannot_be_written_keeps_the_first(two_sources):
    Path("out/a/k.h").mkdir(parents=True)
    Path("out/a/k.s").write_text("old")
    assert two_sources() == (1, {"out/a/k.s": "old", **B_IS_WRITTEN})


@pytest.mark.parametrize("before", [{}, {"out/a/k.s": "old", "out/a/k.h": "old"}], ids=["new", "old"])
def test_a_second_output_that_cannot_be_renamed_takes_back_the_first(two_sources, monkeypatch, before):
    def replace(draft, path, replace=Path.replace):
        if path.match("a/k.h"):
            raise OSError(errno.EBUSY, "busy")
        return replace(draft, path)

    Path("out/a").mkdir()
    for name, text in before.items():
        Path(name).write_text(text)
    monkeypatch.setattr(Path, "replace", replace)
    assert two_sources() == (1, before | B_IS_WRITTEN)


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        (TRANSPOSE, {}, "takes a list of sources"),
        (None, {}, "takes a list of sources"),
        ([], {"target": "gfx943"}, "did you mean 'gfx942'"),
        ([], {"executor": 4}, "executor must be"),
    ],
    ids=["text", "none", "target", "executor"],
)
def test_bad_calls(sources, options, message):
    with pytest.raises(rr.Error, match=message):
        rr.compile_batch(sources, **{"target": "gfx942"} | options)


def test_errors_pickle():
    with pytest.raises(rr.Error) as caught:
        rr.parse(BAD)
    for error in (caught.value, rr.UnsupportedError("no", caught.value.place)):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), copy.place) == (type(error), str(error), error.place)


def test_the_command_carries_on_and_keeps_old_outputs(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {
        "in/a/k.v1.mlir": TRANSPOSE,
        "in/bad.mlir": BAD,
        "in/k.mlir": TRANSPOSE,
        "out/bad.s": "old",
    }.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    assert main(["in", "absent.mlir", "--target=gfx90a", "-o", "out", "-t", "amdgpu-asm", "-t", "c-header"]) == 1
    expected = rr.compile(TRANSPOSE, target="gfx90a")
    outputs = {f"out/{stem}.s": expected.assembly for stem in ("a/k.v1", "k")} | {"out/bad.s": "old"}
    outputs |= {f"out/{stem}.h": expected.c_header() for stem in ("a/k.v1", "k")}
    assert {str(path): path.read_text() for path in Path("out").rglob("*") if path.is_file()} == outputs
    messages = capsys.readouterr().err
    assert "in/bad.mlir:2:" in messages and "cannot read absent.mlir" in messages
    assert messages.endswith("compiled 2 of 4 files for gfx90a\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a/k.mlir", "b/k.mlir"], "would write the same outputs"),
        (["."], "has no .mlir files"),
        (["k.mlir", "-j0"], "at least one process"),
        (["k.mlir", "--target=gfx94"], "did you mean"),
        (["k.mlir", "-t", "elf"], "invalid choice"),
    ],
)
def test_bad_command_lines(arguments, message, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["--target=gfx942", "-o", "out", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not Path("out").exists()


@pytest.mark.parametrize(("target", "half"), [("gfx942", 0), ("gfx1201", 1)])
def test_outputs_do_not_depend_on_the_hash_seed_or_on_earlier_kernels(target, half, tmp_path):
    paths, outputs = sorted(BENCHMARKS.glob("*.mlir"))[half::2], []
    for seed, order in (("1", paths), ("2", paths[::-1])):
        program = [sys.executable, "-c", "from rocroller_dialect.cli.batch import main; raise SystemExit(main())"]
        options = ["--target", target, "-t", "amdgpu-asm", "-t", "c-header", "-j1", "-o", tmp_path / seed]
        subprocess.run([*program, *order, *options], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        outputs.append({path.name: path.read_bytes() for path in (tmp_path / seed).iterdir()})
    assert len(outputs[0]) == 2 * len(paths) > 0
    assert outputs[0] == outputs[1]
