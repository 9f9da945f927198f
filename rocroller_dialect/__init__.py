"""rocRoller's expressions as an xDSL dialect, compiled to AMDGPU assembly.

The names in `__all__` are the public interface. They load on first use, because every run of `xdsl-opt`
imports this module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import Error, UnsupportedError

if TYPE_CHECKING:
    from .parsing import parse as parse
    from .pipeline import compile as compile

_MODULES = {
    "parse": "parsing",
    "compile": "pipeline",
}

__all__ = [
    "Error",
    "UnsupportedError",
    "compile",
    "parse",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return __all__
