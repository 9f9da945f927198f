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
    from .evaluation import evaluate as evaluate
    from .fragment import Fragment as Fragment
    from .fragment import compile_fragment as compile_fragment
    from .loading import load as load
    from .parsing import parse as parse
    from .pipeline import compile as compile
    from .prove.equivalence.compare import Comparison as Comparison
    from .prove.equivalence.compare import check_equivalence as check_equivalence
    from .queries import Time as Time
    from .queries import can_evaluate_to as can_evaluate_to
    from .queries import complexity as complexity
    from .queries import equivalent as equivalent
    from .queries import evaluation_times as evaluation_times
    from .queries import identical as identical
    from .queries import referenced_kernel_arguments as referenced_kernel_arguments
    from .queries import try_evaluate as try_evaluate
    from .report import explain as explain
    from .rewrites.fast_arithmetic import apply_transforms as apply_transforms
    from .rewrites.fast_arithmetic import get_transforms as get_transforms
    from .rewrites.magic_division import enable_divide_by as enable_divide_by
    from .rewrites.magic_division import get_magic_division_params as get_magic_division_params
    from .rewrites.pattern import rewrite_pattern as rewrite_pattern
    from .runner.launch import run as run

_MODULES = {
    "Comparison": "prove.equivalence.compare",
    "check_equivalence": "prove.equivalence.compare",
    "Time": "queries",
    "can_evaluate_to": "queries",
    "complexity": "queries",
    "equivalent": "queries",
    "evaluation_times": "queries",
    "identical": "queries",
    "referenced_kernel_arguments": "queries",
    "try_evaluate": "queries",
    "evaluate": "evaluation",
    "run": "runner.launch",
    "compile_batch": "batch",
    "Compiled": "compiled",
    "CompiledKernel": "compiled",
    "load": "loading",
    "parse": "parsing",
    "compile": "pipeline",
    "compile_fragment": "fragment",
    "Fragment": "fragment",
    "explain": "report",
    "apply_transforms": "rewrites.fast_arithmetic",
    "get_transforms": "rewrites.fast_arithmetic",
    "enable_divide_by": "rewrites.magic_division",
    "get_magic_division_params": "rewrites.magic_division",
    "rewrite_pattern": "rewrites.pattern",
}

__all__ = [
    "Comparison",
    "Compiled",
    "CompiledKernel",
    "Error",
    "Fragment",
    "Time",
    "UnsupportedError",
    "apply_transforms",
    "can_evaluate_to",
    "check_equivalence",
    "compile",
    "compile_batch",
    "compile_fragment",
    "complexity",
    "enable_divide_by",
    "equivalent",
    "evaluate",
    "evaluation_times",
    "explain",
    "get_magic_division_params",
    "get_transforms",
    "identical",
    "load",
    "parse",
    "referenced_kernel_arguments",
    "rewrite_pattern",
    "run",
    "try_evaluate",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__
