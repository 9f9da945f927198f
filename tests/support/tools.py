"""Outside programs that some tests need."""

import os

import pytest

from rocroller_dialect.toolchain import find_tool, run_tool


def require(name):
    """The path of a program. Without it the test is skipped, or fails if RR_REQUIRE_TOOLS is set."""
    path = find_tool(name)
    if path is None:
        (pytest.fail if os.environ.get("RR_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")
    return path


def assemble(assembly, target):
    """The object file that LLVM's assembler makes."""
    require("llvm-mc")
    options = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", "-o", "-")
    return run_tool("llvm-mc", *options, stdin=assembly.encode())
