"""Hand-written assembly and LLVM's own code, run in the simulator."""

import struct

import numpy as np

from rocroller_dialect.checks.simulator import Memory, read_assembly, simulate
from rocroller_dialect.core.toolchain import run_tool

from .tools import require


def lanes_of(target):
    return 32 if target.startswith("gfx12") else 64


def code_object(target, body, **fields):
    """A kernel `k` of one pointer, whose first instruction is on line 3."""
    defaults = {"user_sgpr_kernarg_segment_ptr": 1, "kernarg_size": 8, "float_denorm_mode_32": 3}
    defaults |= {"next_free_vgpr": 128, "next_free_sgpr": 64}
    if lanes_of(target) == 64:
        defaults["accum_offset"] = 128
    descriptor = "".join(f".amdhsa_{name} {value}\n" for name, value in (defaults | fields).items())
    code = body.replace(" / ", "\n")
    return (
        f'.amdgcn_target "amdgcn-amd-amdhsa--{target}"\nk:\n{code}\ns_endpgm\n'
        f".rodata\n.p2align 6\n.amdhsa_kernel k\n{descriptor}.end_amdhsa_kernel\n"
    )


def launch(assembly, *buffers, workgroups=(1,), size=None, **options):
    """Runs kernel `k` with a pointer to each array."""
    program, memory = read_assembly(assembly), Memory()
    addresses = [memory.add(f"buffer{n}", array.reshape(-1).view(np.uint8)) for n, array in enumerate(buffers)]
    kernarg = struct.pack(f"<{len(addresses)}Q", *addresses)
    return simulate(program, "k", workgroups, kernarg, memory, size or [program.target.lanes], **options)


def run_on_registers(target, body, registers, **fields):
    """The first VGPRs after `body`. `registers` has a row for each, of one value or one for each lane."""
    rows = np.array([np.broadcast_to(row, lanes_of(target)) for row in registers], np.uint32)
    wait = "s_wait_kmcnt 0 / s_wait_loadcnt 0" if lanes_of(target) == 32 else "s_waitcnt 0"
    step = f"v_add_u32 v127, {rows[0].nbytes}, v127"
    code = [
        f"s_load_dwordx2 s[62:63], s[0:1], 0 / v_lshlrev_b32 v126, 2, v0 / v_mov_b32 v127, v126 / {wait}",
        *(f"global_load_dword v{n}, v127, s[62:63] / {step}" for n in range(len(rows))),
        f"{wait} / {body} / {wait} / v_mov_b32 v127, v126",
        *(f"global_store_dword v127, v{n}, s[62:63] / {step}" for n in range(len(rows))),
    ]
    launch(code_object(target, "\n".join(code), **fields), rows, check_hazards=False)
    return rows


def compiled_by_llvm(target, body, *types, options=()):
    """A kernel in which each work-item loads `%a`, `%b`, ... and stores `%r`, which has the last type."""
    require("llc")
    names = [*"abc"[: len(types) - 1], "r"]
    parameters = ", ".join(f"ptr addrspace(1) %{name}.all" for name in names)
    lines = [
        f"define amdgpu_kernel void @k({parameters}) #0 {{",
        "%item = call i32 @llvm.amdgcn.workitem.id.x()",
        "%group = call i32 @llvm.amdgcn.workgroup.id.x()",
        f"%first = mul i32 %group, {lanes_of(target)}",
        "%i = add i32 %first, %item",
        *(f"%{n}.at = getelementptr {t}, ptr addrspace(1) %{n}.all, i32 %i" for n, t in zip(names, types)),
        *(f"%{n} = load {t}, ptr addrspace(1) %{n}.at" for n, t in zip(names, types[:-1])),
        body,
        f"store {types[-1]} %r, ptr addrspace(1) %r.at\nret void\n}}",
        'attributes #0 = { "amdgpu-implicitarg-num-bytes"="0" }',
    ]
    machine = "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={target}"
    return run_tool("llc", *machine, *options, stdin="\n".join(lines).encode()).decode()
