"""The passes of this package, by name. Every run of `xdsl-opt` imports this, so each loads only when it is used."""

from collections.abc import Callable

from xdsl.passes import ModulePass

from ..lazy import lazy

_MODULES = (
    "combine_shifts",
    "convert_propagation",
    "data_flow_tag_propagation",
    "fast_arithmetic",
    "fast_division",
    "fast_multiplication",
    "fuse_associative",
    "fuse_ternary",
    "identity",
    "launch_time_sub_expressions",
    "lower_bitfield_combine",
    "lower_bitfield_values",
    "lower_exponential",
    "lower_prng",
    "lower_unsigned_arithmetic_shift_r",
    "make_scalar",
    "positional_argument_propagation",
    "replace_kernel_args",
    "restore_command_arguments",
    "simplify",
    "split_bitfield_combine",
    "split_concatenate",
)

PASSES: dict[str, Callable[[], type[ModulePass]]] = {
    f"rr-{module.replace('_', '-')}": lazy(f"rewrites.{module}", module.title().replace("_", "")) for module in _MODULES
}
