"""`rr-compile`, its passes in turn and `compile()` give the same bytes."""

import itertools
import re

import pytest
from support.kernels import KERNEL_FILES

import rocroller_dialect as rr
from rocroller_dialect.cli.opt import main
from rocroller_dialect.cli.specs import build_passes
from rocroller_dialect.core.targets import TARGETS
from rocroller_dialect.driver.compile import CompilePass
from rocroller_dialect.driver.loading import load
from rocroller_dialect.ops.parsing import new_context

OPTIONS = [
    *(CompilePass(target) for target in TARGETS),
    CompilePass("gfx942", preload=True),
    CompilePass("gfx1201", hoist=False),
]


def after(passes, text):
    module = rr.parse(text)
    for step in passes:
        step.apply(new_context(), module)
    return load(module)


def outputs(compiled):
    return compiled.assembly, compiled.c_header()


@pytest.mark.parametrize(
    ("path", "options"), list(zip(KERNEL_FILES, itertools.cycle(OPTIONS))), ids=[path.stem for path in KERNEL_FILES]
)
def test_the_passes_in_turn_give_the_same_bytes(path, options):
    text = path.read_text()
    direct = rr.compile(text, options.target, hoist=options.hoist, preload=options.preload)
    assert outputs(after(options.passes(), text)) == outputs(direct)


@pytest.mark.parametrize("options", OPTIONS[-3:], ids=str)
def test_comments_come_out_alike(options):
    numbers = itertools.count()
    plain = next(path for path in KERNEL_FILES if path.stem == "hash_table_probe").read_text()
    text = re.sub(r"(?m)^(  [%r].*?) : ", lambda line: f'{line[1]} {{comment = "note {next(numbers)}"}} : ', plain)
    direct = rr.compile(text, options.target, hoist=options.hoist, preload=options.preload).assembly
    assert "; note 0" in direct
    assert after(options.passes(), text).assembly == after([options], text).assembly == direct


@pytest.mark.parametrize("options", OPTIONS[-3:], ids=str)
def test_the_printed_pipeline_is_one_line_that_reads_back(options, capsys):
    assert main(["missing.mlir", "--print-pipeline", "-p", f"cse,{options}"]) == 0
    [line] = capsys.readouterr().out.splitlines()
    assert build_passes(line) == [*build_passes("cse"), *options.passes()]


def test_preloading_must_come_before_the_loads():
    passes = build_passes("convert-rrexpr-to-rrgpu{target=gfx942},rrgpu-load-arguments,rrgpu-preload-arguments")
    with pytest.raises(rr.Error, match="too late for rrgpu-preload-arguments"):
        after(passes, KERNEL_FILES[0].read_text())
