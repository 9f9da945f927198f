"""Passes, outputs and importers from their `name{option=value}` spelling, and running passes."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.universe import Universe
from xdsl.utils.arg_spec import ArgSpec, ArgSpecConvertible, parse_pipeline
from xdsl.utils.exceptions import ArgSpecParseError, DiagnosticException

from ..core.errors import Error, suggest

_Built = TypeVar("_Built", bound=ArgSpecConvertible)
_Registry = Mapping[str, Callable[[], type[_Built]]]

_UNQUOTED_VALUE = re.compile(r'(?<=[=,])[\w-]+[:+.\[][^\s,{}"=]*(?=[\s,}])')
"""Such as `gfx942:xnack+` and `v[4:5]`, which xDSL reads only in quotes."""

installed = cache(Universe.get_multiverse)
"""What xDSL and all its plug-ins offer."""


def build_passes(text: str) -> list[ModulePass]:
    """The passes of a `-p` option."""
    return [_build(spec, "pass", installed().all_passes) for spec in _specs(text, "passes")]


def spell_out(passes: Iterable[ModulePass]) -> str:
    """The passes as `-p` takes them, with `rr-compile` replaced by those that it stands for."""
    from ..driver.compile import CompilePass

    groups = (step.passes() if isinstance(step, CompilePass) else [step] for step in passes)
    return ",".join(str(step) for group in groups for step in group)


def build_one(text: str, what: str, registry: _Registry[_Built]) -> _Built:
    """The output or importer that `text` names. `what` is the word for it in messages."""
    specs = _specs(text, what)
    if len(specs) != 1:
        raise Error(f"expected one {what}, not '{text}'")
    return _build(specs[0], what, registry)


def apply_pass(step: ModulePass, context: Context, module: ModuleOp) -> None:
    with reporting(step.name):
        step.apply(context, module)


@contextmanager
def reporting(name: str) -> Iterator[None]:
    """Turns xDSL's way of refusing a module, which appends the whole module, into a short `Error`."""
    try:
        yield
    except DiagnosticException as error:
        if isinstance(error, Error):
            raise
        raise Error(f"{name}: {str(error).strip().splitlines()[0] if str(error).strip() else 'failed'}") from None


def _specs(text: str, what: str) -> list[ArgSpec]:
    try:
        return list(parse_pipeline(text.strip()))
    except (ArgSpecParseError, ValueError) as error:
        reason = str(error).strip().splitlines()[-1].strip()
        quoted = _UNQUOTED_VALUE.sub(r'"\g<0>"', text)
        hint = "the form is name{option=value option=value},name"
        if quoted != text:
            hint = f"put such values in double quotes: '{quoted}'"
        raise Error(f"cannot read the {what} '{text}': {reason[:1].lower()}{reason[1:]}; {hint}") from None


def _build(spec: ArgSpec, what: str, registry: _Registry[_Built]) -> _Built:
    if spec.name not in registry:
        choices = f"; choose from {', '.join(sorted(registry))}" if what != "pass" else ""
        raise Error(f"unknown {what} '{spec.name}'{suggest(spec.name, registry) or choices}")
    cls = registry[spec.name]()
    options = [field.name for field in dataclasses.fields(cls) if field.init]
    for option in spec.normalize_parameter_names().parameters:
        if option not in options:
            choices = f"; it takes {', '.join(options) or 'none'}"
            raise Error(f"{spec.name} has no option '{option}'{suggest(option, options) or choices}")
    try:
        return cls.from_spec(spec)
    except ValueError as error:
        raise Error(f"bad options in '{spec}': {error}") from None
