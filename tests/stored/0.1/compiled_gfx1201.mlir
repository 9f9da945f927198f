builtin.module {
  rrexpr.kernel @transpose workgroup_size [256, 1, 1] max_workgroups [65536, 1, 1] attributes {rrgpu.target = "gfx1201", rrgpu.workgroup_ids = [0 : i64]} launch {
    %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
    %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
    %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
    %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
    rrexpr.define_arg "src_0" = %src offset 0 : !rrexpr.ptr<f32>
    rrexpr.define_arg "dst_1" = %dst offset 8 : !rrexpr.ptr<f32>
    rrexpr.define_arg "rows_2" = %rows offset 16 : ui32
    rrexpr.define_arg "cols_3" = %cols offset 20 : ui32
    %0 = rrexpr.mul %rows, %cols : ui32
    rrexpr.define_arg "size_4" = %0 offset 24 : ui32
    %1 = rrexpr.constant 4294967295 : ui32
    %2 = rrexpr.add %cols, %1 : ui32
    %3 = rrexpr.bit_width %2 : ui32
    %4 = rrexpr.constant 31 : ui32
    %5 = rrexpr.add %3, %4 : ui32
    rrexpr.define_arg "add_5" = %5 offset 28 : ui32
    %6 = rrexpr.constant 1 : ui64
    %7 = rrexpr.shl %6, %5 : ui64, ui32
    %8 = rrexpr.constant 18446744073709551615 : ui64
    %9 = rrexpr.add %7, %8 : ui64
    %10 = rrexpr.convert %cols : ui32 to ui64
    %11 = rrexpr.div %9, %10 : ui64
    %12 = rrexpr.add %11, %6 : ui64
    %13 = rrexpr.convert %12 : ui64 to ui32
    rrexpr.define_arg "convert_6" = %13 offset 32 : ui32
    %14 = rrexpr.constant 255 : ui32
    %15 = rrexpr.add %0, %14 : ui32
    %16 = rrexpr.constant 256 : ui32
    %17 = rrexpr.div %15, %16 : ui32
    %18 = rrexpr.constant 1 : ui32
    rrexpr.workgroups %17, %18, %18 : ui32
  } execute {
    %19 = rrgpu.live_in : !rrgpu.reg<exec_lo>
    %20 = rrgpu.live_in : !rrgpu.reg<s[0:1]>
    %21 = rrgpu.s_load_dwordx16 %20, off offset(0) alias(-1) : !rrgpu.reg<s[0:15]>
    %22 = rrgpu.live_in : !rrgpu.reg<ttmp9>
    %23 = rrgpu.live_in : !rrgpu.reg<v0>
    %24 = rrgpu.v_lshl_add_u32 %22, 8, %23 : !rrgpu.reg<v0>
    rrgpu.s_wait_kmcnt 0
    rrgpu.v_cmpx_gt_u32 %21[6], %24
    %25 = rrgpu.v_lshlrev_b32 2, %24 : !rrgpu.reg<v1>
    %26 = rrgpu.global_load_dword %25, %21[0:1] offset(0) : !rrgpu.reg<v1>
    %27, %28 = rrgpu.v_mad_u64_u32 %24, %21[8], 0 : !rrgpu.reg<v[2:3]>, !rrgpu.reg<null>
    rrgpu.s_delay_alu instid0(VALU_DEP_1) instskip(NEXT) instid1(VALU_DEP_1)
    %29 = rrgpu.v_lshrrev_b64 %21[7], %27 : !rrgpu.reg<v[2:3]>
    %30 = rrgpu.v_mul_u32_u24 %21[5], %29[0] : !rrgpu.reg<v3>
    rrgpu.s_delay_alu instid0(VALU_DEP_1) instskip(NEXT) instid1(VALU_DEP_1)
    %31 = rrgpu.v_sub_u32 %24, %30 : !rrgpu.reg<v0>
    %32 = rrgpu.v_mad_u32_u24 %31, %21[4], %29[0] : !rrgpu.reg<v0>
    rrgpu.s_delay_alu instid0(VALU_DEP_1)
    %33 = rrgpu.v_lshlrev_b32 2, %32 : !rrgpu.reg<v0>
    rrgpu.s_wait_loadcnt 0
    rrgpu.global_store_dword %33, %26, %21[2:3] offset(0)
  }
}

