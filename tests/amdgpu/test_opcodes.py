"""Every row of the instruction table, checked against LLVM's assembler and its cost model."""

import re

import pytest
from support.tools import assemble, require

from rocroller_dialect.amdgpu.assembly import print_module
from rocroller_dialect.amdgpu.isa.opcodes import OPCODES, Trait, Unit
from rocroller_dialect.amdgpu.isa.syntax import format_issue
from rocroller_dialect.amdgpu.machine import SGPR, VGPR, Instruction, MachineKernel, Register, Slot
from rocroller_dialect.amdgpu.stages import finish
from rocroller_dialect.core.targets import TARGETS
from rocroller_dialect.core.toolchain import run_tool

each_target = pytest.mark.parametrize(
    "target", [target for target in TARGETS.values() if target.name != "gfx1200"], ids=repr
)
"""gfx1200 is gfx1201 but for its name."""


def opcodes(target, *units):
    return [opcode for opcode in OPCODES.values() if opcode.exists_on(target) and opcode.unit in units]


def words(opcode, kind, target):
    return kind.words(target) or (1 if opcode.unit is Unit.VMEM else 8)


def sample(opcode, target):
    """The instruction on VGPRs wherever it takes them."""
    operands, number = [], 0
    for kind in (*opcode.results, *opcode.operands):
        width = words(opcode, kind, target)
        file = kind.files[0] if kind.files else None
        operands.append(Register(file, width, 16 if file is SGPR else number) if file else 0x1234)
        number += width + width % 2
    count = len(opcode.results)
    return format_issue([Instruction(opcode, operands[:count], operands[count:])], target)


@each_target
def test_every_row_assembles_under_the_name_that_llvm_gives_it(target):
    require("llvm-mc")
    lines = [sample(o, target) for o in opcodes(target, Unit.SALU, Unit.VALU, Unit.SMEM, Unit.VMEM, Unit.LDS)]
    echoed = run_tool("llvm-mc", "-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", stdin="\n".join(lines).encode())
    names = re.findall(r"^\t([a-z]\w+?)(?:_e32|_e64)?(?: |$)", echoed.decode(), re.MULTILINE)
    assert names == [line.split()[0] for line in lines]


@each_target
def test_cycles_are_those_of_llvms_model_but_where_others_know_better(target):
    require("llvm-mca")
    rows = [OPCODES["v_mov_b32"], *opcodes(target, Unit.VALU)]
    options = "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-instruction-tables", "-resource-pressure=false"
    table = run_tool("llvm-mca", *options, stdin="\n".join(sample(row, target) for row in rows).encode()).decode()
    latencies = list(map(int, re.findall(r"^ *\d+ +(\d+) +\d+\.\d+ .*\bv_", table, re.MULTILINE)))
    expected = {row: 1 + max(latency - latencies[0], 0) for row, latency in zip(rows, latencies, strict=True)}
    for row in rows:
        if row.mnemonic.startswith("v_cvt_") and target.wave_size == 64:
            expected[row] = 1
        elif re.match(r"v_(rcp|rsq|sqrt|exp|log)_(iflag_)?f(16|32)", row.mnemonic):
            expected[row] = 2 if target.name == "gfx950" else 4
    assert {row: row.cycles(target) for row in rows} == expected


@each_target
@pytest.mark.parametrize("mix", ["sgprs", "literals", "one literal", "inline", "first literal", "last literal"])
def test_any_mix_of_operands_is_made_legal(target, mix):
    kernel = MachineKernel("k", target, (64, 1, 1), [Slot("a", 0, 128, False)])
    arguments, item = kernel.kernarg(0), kernel.workitem_ids(0)

    def operand(kind, width, index, count):
        if not kind.sgpr and not kind.vgpr:
            return 0x1234
        if mix == "sgprs" or kind.is_mask or not kind.bits:
            return arguments.slice(index if width + index <= 32 else 0, width)
        if mix in ("first literal", "last literal") and index != (0 if mix == "first literal" else count - 1):
            return kernel.gather(VGPR, [item] * width)
        return {"literals": 0x1234 + index, "inline": -1 - index}.get(mix, 0x1234)

    for opcode in opcodes(target, Unit.SALU, Unit.VALU):
        # The scale's first operand must be one of its others, and a lane is chosen by an SGPR only on its own.
        if opcode.has(Trait.WRITES_EXEC) or opcode.mnemonic.startswith(("v_div_scale", "v_writelane")):
            continue
        if opcode.has(Trait.BRANCH) or "accvgpr" in opcode.mnemonic:  # These come after legalising.
            continue
        kinds = opcode.operands
        operands = [operand(kind, words(opcode, kind, target), n, len(kinds)) for n, kind in enumerate(kinds)]
        if opcode.has(Trait.READS_SCC):
            kernel.emit_all("s_cmp_eq_u32", arguments.slice(0), 1)
        results = kernel.emit_all(opcode.mnemonic, *operands)
        if not results:
            results = [kernel.emit("s_cselect_b32", 1, 2)] if opcode.has(Trait.WRITES_SCC) else []
        for result in results:
            kernel.emit_all("global_store_dword", item, result.slice(0), arguments.slice(0, 2))
    finish(kernel)
    assert assemble(print_module([kernel]).text, target.name)
