"""rocRoller's expressions as an xDSL dialect, compiled to AMDGPU assembly.

The names in `__all__` are the public interface. They load on first use, because every run of `xdsl-opt`
imports this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import Error, UnsupportedError

if TYPE_CHECKING:
    from .batch import compile_batch as compile_batch
    from .compiled import Compiled as Compiled
    from .compiled import CompiledKernel as CompiledKernel
    from .loading import load as load
    from .parsing import parse as parse
    from .pipeline import compile as compile
    from .rewrites.fast_arithmetic import apply_transforms as apply_transforms
    from .rewrites.fast_arithmetic import get_transforms as get_transforms
    from .rewrites.magic_division import enable_divide_by as enable_divide_by
    from .rewrites.magic_division import get_magic_division_params as get_magic_division_params
    from .rewrites.pattern import rewrite_pattern as rewrite_pattern

_MODULES = {
    "compile_batch": "batch",
    "Compiled": "compiled",
    "CompiledKernel": "compiled",
    "load": "loading",
    "parse": "parsing",
    "compile": "pipeline",
    "apply_transforms": "rewrites.fast_arithmetic",
    "get_transforms": "rewrites.fast_arithmetic",
    "enable_divide_by": "rewrites.magic_division",
    "get_magic_division_params": "rewrites.magic_division",
    "rewrite_pattern": "rewrites.pattern",
}

__all__ = [
    "Compiled",
    "CompiledKernel",
    "Error",
    "UnsupportedError",
    "apply_transforms",
    "compile",
    "compile_batch",
    "enable_divide_by",
    "get_magic_division_params",
    "get_transforms",
    "load",
    "parse",
    "rewrite_pattern",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__
