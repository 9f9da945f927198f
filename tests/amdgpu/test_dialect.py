"""Every stage prints as `rrgpu` and parses back, and the passes one by one equal the stages run at once."""

import io

import pytest
from support.machine_programs import RandomProgram, preload_for
from xdsl.printer import Printer

from rocroller_dialect.amdgpu.assembly import print_module
from rocroller_dialect.amdgpu.dialect.bridge import write_instructions
from rocroller_dialect.amdgpu.passes import module_assembly
from rocroller_dialect.amdgpu.stages import STAGES, finish
from rocroller_dialect.core.targets import TARGETS
from rocroller_dialect.ops.parsing import new_context, parse
from rocroller_dialect.universe import UNIVERSE

PASSES = {stage: UNIVERSE.all_passes[f"rrgpu-{stage}"] for stage in STAGES}


def as_module(kernel):
    launch = []
    for name, offset, _, is_pointer, _ in kernel.slots:
        t = "!rrexpr.ptr<ui32>" if is_pointer else "ui32"
        launch.append(f'%{name} = rrexpr.command_arg "{name}" : {t}')
        launch.append(f'rrexpr.define_arg "{name}" = %{name} offset {offset} : {t}')
    body = "\n".join(launch)
    module = parse(f"rrexpr.kernel @k workgroup_size {list(kernel.workgroup_size)} launch {{\n{body}\n}} execute {{}}")
    write_instructions(kernel, module.body.block.first_op)
    return module


def text_of(module, generic):
    output = io.StringIO()
    Printer(output, print_generic_format=generic).print_op(module)
    return output.getvalue()


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
@pytest.mark.parametrize("seed", range(2))
def test_passes_through_text_give_the_same_assembly(target, seed):
    kernel = RandomProgram(target, seed, steps=25, preload=preload_for(target, 3 * seed + 3)).kernel
    module = as_module(kernel)
    for factory in PASSES.values():
        module = parse(text_of(module, generic=seed == 0))
        factory()().apply(new_context(), module)
    finish(kernel)
    assert module_assembly(parse(text_of(module, generic=False))).text == print_module([kernel]).text
