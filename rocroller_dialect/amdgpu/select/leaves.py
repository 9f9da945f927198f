"""Ids, arguments and registers."""

from ...core.datatypes import I1
from ...core.errors import Error, UnsupportedError
from ...graph.expr import Expr
from ...graph.nodes import InRegister, LoadKernarg, WorkgroupId, WorkitemId
from ..isa.syntax import parse_register
from ..machine import AGPR, SGPR, VGPR
from .selector import Selector, Value, selects
from .truth import mask_from_scc


@selects("any", "workitem_id")
def _workitem_id(s: Selector, e: WorkitemId) -> Value:
    dimension, ids = e.dimension, s.kernel.workitem_ids(s.last_dimension)
    if dimension == s.last_dimension:
        return s.emit("v_lshrrev_b32", 10 * dimension, ids) if dimension else ids
    return s.emit("v_bfe_u32", ids, 10, 10) if dimension else s.emit("v_and_b32", 0x3FF, ids)


@selects("any", "workgroup_id")
def _workgroup_id(s: Selector, e: WorkgroupId) -> Value:
    return s.kernel.workgroup_id(e.dimension)


@selects("any", "load_kernarg")
def _kernarg(s: Selector, e: LoadKernarg) -> Value:
    slot = s.kernel.kernarg(e.offset)
    if e.type is not I1:
        return slot
    s.emit_all("s_cmp_lg_u32", slot, 0)
    return mask_from_scc(s, e)


@selects("any", "assume_noalias")
def _pointer_apart(s: Selector, e: Expr) -> Value:
    return s.values[e.args[0]]


@selects("any", "register")
def _register(s: Selector, e: InRegister) -> Value:
    register = parse_register(e.register)
    if register is None:
        raise Error(f"'{e.register}' is not a register such as v4 or s[8:9]", s.body.place(e))
    file, first, width = register.file, register.first, s.width(e.type)
    if e.type is I1 and file is not SGPR:
        raise Error(f"{e.register} cannot hold i1, which is a lane mask in SGPRs", s.body.place(e))
    if register.width != width:
        raise Error(f"{e.register} cannot hold {e.type} on {s.target}: that takes {width} registers", s.body.place(e))
    value = s.kernel.live_in(file, first, width)
    if file is AGPR:
        return s.kernel.gather(VGPR, [s.kernel.emit("v_accvgpr_read_b32", word) for word in value.words()])
    return value


@selects("any", "magic_multiple", "magic_shifts", "magic_shift_and_sign")
def _host_only(s: Selector, e: Expr) -> Value:
    problem = "only the host computes it, so its operand must be known at launch"
    raise UnsupportedError(f"no target can run rrexpr.{e.op} on {e.args[0].type}: {problem}", s.body.place(e))
