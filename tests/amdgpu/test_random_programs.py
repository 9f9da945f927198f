"""Random machine programs through every stage. The simulator checks values, waits and hazards."""

import pytest
from support.machine_programs import RandomProgram, preload_for
from support.tools import assemble

from rocroller_dialect.amdgpu.assembly import print_module
from rocroller_dialect.amdgpu.stages import finish
from rocroller_dialect.core.targets import TARGETS

each_target = pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)


def compile_and_check(program):
    finish(program.kernel)
    assembly = print_module([program.kernel]).text
    program.check(assembly)
    return assembly


@each_target
def test_short_programs(target):
    kernels = []
    for seed in range(20):
        program = RandomProgram(target, seed, steps=5 + 2 * seed, preload=preload_for(target, seed))
        program.kernel.name = "k"
        assembly = compile_and_check(program)
        if program.kernel.preload:
            program.check(assembly, preload=False)
        program.kernel.name = f"k{seed}"
        kernels.append(program.kernel)
    assert assemble(print_module(kernels).text, target.name)


@each_target
def test_more_live_scalars_than_sgprs(target):
    program = RandomProgram(target, seed=1, steps=100, arguments=150)
    for _ in range(150):
        program.scalar()
    program.store([program.sum_of(program.scalars)])
    program.store([program.sum_of(program.scalars[::-1])])
    assembly = compile_and_check(program)
    assert "v_writelane_b32" in assembly
    assert assemble(assembly, target.name)
