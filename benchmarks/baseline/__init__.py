"""The other contestant: a kernel as LLVM IR with every fact that the kernel states, through `opt` and `llc`."""

import re
from collections.abc import Sequence

from rocroller_dialect.core.toolchain import run_tool

from .kernel import emit, pack

__all__ = ["compile_ir", "emit", "pack"]


def compile_ir(llvm_ir: str, target: str, tuning: Sequence[str] = ()) -> str:
    """The assembly from `opt -O3 | llc -O3`."""
    options = ["-O3", f"-mcpu={target}", *tuning]
    bitcode = run_tool("opt", *options, stdin=llvm_ir.encode())
    assembly = run_tool("llc", *options, stdin=bitcode).decode()
    # LLVM 22 narrows `a * b` as `a * b + 0`, which loses the sign of -0. Adding -0 is right, and costs the same.
    return re.sub(r"(?m)^(\tv_fma_mix(?:lo|hi)_f16 .*), 0( op_sel|$)", r"\1, neg(0)\2", assembly)
