"""One name for each instruction, which is gfx9's where gfx9 has the instruction."""

import re
from collections.abc import Callable
from functools import lru_cache

_Rewrites = tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...]

_EVERYWHERE: _Rewrites = (
    (r"_(e32|e64|sdwa|dpp|e64_dpp)$", ""),
    (r"^v_dual_", "v_"),
    (r"^(v_mfma_\w+_\d+x\d+x\d+)(?=[bfi])", r"\1_"),
    (r"_bf16_1k$", "_bf16"),
    (r"^(ds|\w+_atomic)_(min|max)_num_", r"\1_\2_"),
    # Accesses to LDS are named as global ones are.
    (r"^ds_read", "ds_load"),
    (r"^ds_write", "ds_store"),
    (r"^(ds_load|ds_store)2st64", r"\1_2addr_stride64"),
    (r"^(ds_load|ds_store)2", r"\1_2addr"),
    (r"_(load|store)_b32$", r"_\1_dword"),
    (r"_(load|store)_b(64|96|128|256|512)$", lambda found: f"_{found[1]}_dwordx{int(found[2]) // 32}"),
    (r"_load_d16(_hi)?_([uib]\d+)$", r"_load_\2_d16\1"),
    (r"_store_d16_hi_(b\d+)$", r"_store_\1_d16_hi"),
    (r"(?<=_load_)u8", "ubyte"),
    (r"(?<=_load_)i8", "sbyte"),
    (r"(?<=_load_)u16", "ushort"),
    (r"(?<=_load_)i16", "sshort"),
    (r"(?<=_store_)b8", "byte"),
    (r"_(load|store)_b16", r"_\1_short"),
    (r"_ushort_d16", "_short_d16"),
)
_GFX12: _Rewrites = (
    (r"^([sv]_(?:add|sub|subrev))_nc_([ui](?:16|32))", r"\1_\2"),
    (r"^s_(add|sub|addk)_co_([ui]32)", r"s_\1_\2"),
    (r"^s_add_co_ci_", "s_addc_"),
    (r"^s_sub_co_ci_", "s_subb_"),
    (r"^s_(add|sub)_nc_u64", r"s_\1_u64"),
    (r"^v_add_co_ci_", "v_addc_co_"),
    (r"^v_sub(rev)?_co_ci_", r"v_subb\1_co_"),
    (r"^v_mad_co_", "v_mad_"),
    (r"^s_(and|or)_not0", r"s_\1n1"),
    (r"^s_(and|or)_not1", r"s_\1n2"),
    (r"^v_clz_i32_u32", "v_ffbh_u32"),
    (r"^v_cls_i32", "v_ffbh_i32"),
    (r"^v_ctz_i32_b32", "v_ffbl_b32"),
    (r"^s_clz_i32_u", "s_flbit_i32_b"),
    (r"^s_cls_", "s_flbit_"),
    (r"^s_ctz_", "s_ff1_"),
    (r"_cvt_pk_rtz_", "_cvt_pkrtz_"),
    # gfx12 accepts the old names, but gives them the new treatment of signalling NaNs.
    (r"^((?:s|v|v_pk)_(?:min|max|min3|max3|med3|minmax|maxmin))_f", r"\1_num_f"),
)


@lru_cache(maxsize=1 << 12)
def common_spelling(mnemonic: str, is_gfx12: bool) -> str:
    """The name under which the tables hold an instruction."""
    for pattern, replacement in (*_EVERYWHERE, *(_GFX12 if is_gfx12 else ())):
        mnemonic = re.sub(pattern, replacement, mnemonic)
    return mnemonic
