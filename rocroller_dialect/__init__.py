"""rocRoller's expressions as an xDSL dialect, compiled to AMDGPU assembly.

The names in `__all__` are the public interface. They load on first use, because every run of `xdsl-opt`
imports this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.errors import Error, UnsupportedError

if TYPE_CHECKING:
    from .checks.evaluator.function import evaluate as evaluate
    from .checks.prove.equivalence.compare import Comparison as Comparison
    from .checks.prove.equivalence.compare import check_equivalence as check_equivalence
    from .checks.queries import Time as Time
    from .checks.queries import can_evaluate_to as can_evaluate_to
    from .checks.queries import complexity as complexity
    from .checks.queries import equivalent as equivalent
    from .checks.queries import evaluation_times as evaluation_times
    from .checks.queries import identical as identical
    from .checks.queries import referenced_kernel_arguments as referenced_kernel_arguments
    from .checks.queries import try_evaluate as try_evaluate
    from .checks.run.launch import run as run
    from .driver.batch import compile_batch as compile_batch
    from .driver.compile import compile as compile
    from .driver.compiled import Compiled as Compiled
    from .driver.compiled import CompiledKernel as CompiledKernel
    from .driver.fragment import Fragment as Fragment
    from .driver.fragment import compile_fragment as compile_fragment
    from .driver.loading import load as load
    from .driver.report import explain as explain
    from .ops.parsing import parse as parse
    from .rewrites.engine.base import rewrite_pattern as rewrite_pattern
    from .rewrites.fast_arithmetic import apply_transforms as apply_transforms
    from .rewrites.fast_arithmetic import get_transforms as get_transforms
    from .rewrites.magic_division import enable_divide_by as enable_divide_by
    from .rewrites.magic_division import get_magic_division_params as get_magic_division_params

_MODULES = {
    "Comparison": "checks.prove.equivalence.compare",
    "check_equivalence": "checks.prove.equivalence.compare",
    "Time": "checks.queries",
    "can_evaluate_to": "checks.queries",
    "complexity": "checks.queries",
    "equivalent": "checks.queries",
    "evaluation_times": "checks.queries",
    "identical": "checks.queries",
    "referenced_kernel_arguments": "checks.queries",
    "try_evaluate": "checks.queries",
    "evaluate": "checks.evaluator.function",
    "run": "checks.run.launch",
    "compile_batch": "driver.batch",
    "Compiled": "driver.compiled",
    "CompiledKernel": "driver.compiled",
    "load": "driver.loading",
    "parse": "ops.parsing",
    "compile": "driver.compile",
    "compile_fragment": "driver.fragment",
    "Fragment": "driver.fragment",
    "explain": "driver.report",
    "apply_transforms": "rewrites.fast_arithmetic",
    "get_transforms": "rewrites.fast_arithmetic",
    "enable_divide_by": "rewrites.magic_division",
    "get_magic_division_params": "rewrites.magic_division",
    "rewrite_pattern": "rewrites.engine.base",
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
