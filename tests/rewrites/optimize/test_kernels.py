"""The real kernels and the hard corners, from text to simulated results."""

import pytest
from support.kernels import KERNEL_FILES, ROOT, check_file, kernel, launches
from support.tools import assemble
from xdsl.dialects.builtin import StringAttr

import rocroller_dialect as rr
from rocroller_dialect.checks.run.launch import Runner
from rocroller_dialect.cli.specs import apply_pass, build_passes
from rocroller_dialect.ops.parsing import new_context

SETTINGS = [
    ("gfx942", True),
    ("gfx942", False),
    ("gfx90a", True),
    ("gfx950", True),
    ("gfx1201", True),
    ("gfx1200", False),
]
each_kernel = pytest.mark.parametrize("path", KERNEL_FILES, ids=lambda path: path.stem)


@each_kernel
@pytest.mark.parametrize(("target", "hoist"), SETTINGS)
def test_the_simulator_agrees_with_the_evaluator(path, target, hoist):
    runs = check_file(path, target, hoist)
    assert runs and all(run.buffers for run in runs)


@pytest.mark.parametrize(("target", "hoist"), SETTINGS)
def test_llvm_assembles_them(target, hoist):
    text = "\n".join(path.read_text() for path in KERNEL_FILES)
    assert assemble(rr.compile(text, target, hoist=hoist).assembly, target).startswith(b"\x7fELF")


def through(text, pipeline):
    module = rr.parse(text)
    for step in build_passes(pipeline):
        apply_pass(step, new_context(), module)
    return str(module)


@each_kernel
def test_the_optimised_text_keeps_the_meaning(path):
    """No machine code is involved, so an `assume` that does not hold shows as an undefined value."""
    source, prepared = launches(path)
    optimised = Runner(through(path.read_text(), "rr-optimize{target=gfx942}"), "gfx942")
    for launch in prepared:
        before, after = (runner.arrays(launch, runner.evaluate(launch)) for runner in (source, optimised))
        assert {name: array.tobytes() for name, array in after.items()} == {
            name: array.tobytes() for name, array in before.items()
        }


@each_kernel
def test_without_hoisting_the_kernel_arguments_are_the_command_arguments(path):
    module = rr.parse(through(path.read_text(), "rr-compile{target=gfx942 hoist=false}"))
    launch = list(next(iter(module.ops)).launch.ops)
    defined = [op.operands[0].owner for op in launch if op.name == "rrexpr.define_arg"]
    assert defined == [op for op in launch if op.name == "rrexpr.command_arg"]


def test_a_module_is_left_unchanged():
    module = rr.parse(KERNEL_FILES[0].read_text())
    before = str(module)
    assert rr.compile(module, "gfx942").assembly == rr.compile(before, "gfx942").assembly
    assert str(module) == before


@each_kernel
def test_comments_reach_the_assembly_and_change_no_instruction(path):
    module = rr.parse(path.read_text())
    plain = rr.compile(module, "gfx942").assembly
    operations = [op for op in next(iter(module.ops)).body.ops if not op.results or op.results[0].first_use]
    for index, op in enumerate(operations):
        op.attributes["comment"] = StringAttr(f"note{index}.")
    commented = rr.compile(module, "gfx942").assembly
    assert [line for line in commented.splitlines() if "; note" not in line] == plain.splitlines()
    assert [index for index in range(len(operations)) if f"note{index}." not in commented] == []


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/filecheck/rewrites/optimize/*.mlir")), ids=lambda path: path.stem
)
@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
def test_the_forms_that_filecheck_pins_are_right(path, target, tmp_path):
    for number, case in enumerate(path.read_text().split("// -----")):
        (tmp_path / f"{number}.mlir").write_text(case)
        assert check_file(tmp_path / f"{number}.mlir", target)


@each_kernel
@pytest.mark.parametrize("target", ["gfx942", "gfx1201"])
def test_a_module_compiled_by_the_pass_and_saved_gives_the_same_assembly(path, target):
    text = path.read_text()
    assert rr.load(through(text, f"rr-compile{{target={target}}}")).assembly == rr.compile(text, target).assembly


@pytest.mark.parametrize("offset", [0, 16])
def test_a_slot_that_nothing_defines_is_refused(offset):
    text = kernel(f"""%p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
        %x = rrexpr.load_kernarg offset {offset} : ui32
        rrexpr.store %x, %p[%i] : !rrexpr.ptr<ui32>, ui32""")
    with pytest.raises(rr.Error, match=f"4:9: error: .* offset {offset}, where no define_arg lies"):
        rr.compile(text, "gfx942")


def test_an_option_that_is_not_a_truth_value_is_refused():
    with pytest.raises(rr.Error, match="True or False"):
        rr.compile(kernel(""), "gfx942", hoist="false")
