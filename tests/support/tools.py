"""Outside programs that some tests need."""

import os

import pytest

from rocroller_dialect.core.toolchain import find_tool, run_tool


def missing(name):
    """Skips the test for want of something, or fails it if RR_REQUIRE_TOOLS is set."""
    (pytest.fail if os.environ.get("RR_REQUIRE_TOOLS") else pytest.skip)(f"{name} is not installed")


def require(name):
    """The path of a program that the test cannot do without."""
    return find_tool(name) or missing(name)


def assemble(assembly, target):
    """The object file that LLVM's assembler makes."""
    require("llvm-mc")
    options = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj", "-o", "-")
    return run_tool("llvm-mc", *options, stdin=assembly.encode())
