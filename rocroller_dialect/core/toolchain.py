"""Finds and runs LLVM's programs, from ROCm or the system."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import Error


def rocm_path() -> Path:
    return Path(os.environ.get("ROCM_PATH", "/opt/rocm"))


def find_tool(name: str) -> str | None:
    """The path of an LLVM program such as `llvm-mc`: version 22, else ROCm's, else any on PATH."""
    rocm = rocm_path() / "llvm" / "bin"
    return shutil.which(f"{name}-22") or shutil.which(name, path=rocm) or shutil.which(name)


def run_tool(name: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """What an LLVM program writes to its standard output."""
    path = find_tool(name)
    if path is None:
        raise Error(f"{name} was not found; install LLVM 22 (Debian: llvm-22 lld-22), or set ROCM_PATH")
    done = subprocess.run([path, *arguments], input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise Error(f"{name} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def code_object(assembly: str, target: str) -> bytes:
    """Assembly text as the `.hsaco` that the HIP runtime loads."""
    with TemporaryDirectory(prefix="rr-") as directory:
        unlinked, linked = Path(directory, "kernels.o"), Path(directory, "kernels.hsaco")
        options = ("-triple=amdgcn-amd-amdhsa", f"-mcpu={target}", "-filetype=obj")
        run_tool("llvm-mc", *options, "-o", str(unlinked), stdin=assembly.encode())
        run_tool("ld.lld", "-shared", str(unlinked), "-o", str(linked))
        return linked.read_bytes()
