builtin.module {
  rrexpr.kernel @transpose workgroup_size [256, 1, 1] max_workgroups [65536, 1, 1] attributes {rrgpu.target = "gfx942", rrgpu.workgroup_ids = [0 : i64]} launch {
    %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
    %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
    %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
    %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
    rrexpr.define_arg "src_0" = %src offset 0 : !rrexpr.ptr<f32>
    rrexpr.define_arg "dst_1" = %dst offset 8 : !rrexpr.ptr<f32>
    %0 = rrexpr.mul %rows, %cols : ui32
    rrexpr.define_arg "size_2" = %0 offset 16 : ui32
    %1 = rrexpr.constant 4294967295 : ui32
    %2 = rrexpr.add %cols, %1 : ui32
    %3 = rrexpr.bit_width %2 : ui32
    %4 = rrexpr.constant 31 : ui32
    %5 = rrexpr.add %3, %4 : ui32
    rrexpr.define_arg "add_3" = %5 offset 20 : ui32
    %6 = rrexpr.constant 1 : ui64
    %7 = rrexpr.shl %6, %5 : ui64, ui32
    %8 = rrexpr.constant 18446744073709551615 : ui64
    %9 = rrexpr.add %7, %8 : ui64
    %10 = rrexpr.convert %cols : ui32 to ui64
    %11 = rrexpr.div %9, %10 : ui64
    %12 = rrexpr.add %11, %6 : ui64
    %13 = rrexpr.convert %12 : ui64 to ui32
    rrexpr.define_arg "convert_4" = %13 offset 24 : ui32
    %14 = rrexpr.constant 4 : ui32
    %15 = rrexpr.constant 2 : ui32
    %16 = rrexpr.shl %0, %15 : ui32, ui32
    %17 = rrexpr.sub %14, %16 : ui32
    rrexpr.define_arg "sub_5" = %17 offset 28 : ui32
    %18 = rrexpr.shl %rows, %15 : ui32, ui32
    rrexpr.define_arg "shl_6" = %18 offset 32 : ui32
    %19 = rrexpr.constant 255 : ui32
    %20 = rrexpr.add %0, %19 : ui32
    %21 = rrexpr.constant 256 : ui32
    %22 = rrexpr.div %20, %21 : ui32
    %23 = rrexpr.constant 1 : ui32
    rrexpr.workgroups %22, %23, %23 : ui32
  } execute {
    %24 = rrgpu.live_in : !rrgpu.reg<exec>
    %25 = rrgpu.live_in : !rrgpu.reg<s[0:1]>
    %26 = rrgpu.s_load_dwordx16 %25, off offset(0) alias(-1) : !rrgpu.reg<s[4:19]>
    %27 = rrgpu.live_in : !rrgpu.reg<s2>
    %28 = rrgpu.live_in : !rrgpu.reg<v0>
    %29 = rrgpu.v_lshl_add_u32 %27, 8, %28 : !rrgpu.reg<v2>
    rrgpu.s_waitcnt lgkmcnt(0)
    %30 = rrgpu.v_cmp_gt_u32 %26[4], %29 : !rrgpu.reg<vcc>
    %31 = rrgpu.s_mov_b64 %30 : !rrgpu.reg<exec>
    %32 = rrgpu.v_lshlrev_b32 2, %29 : !rrgpu.reg<v0>
    %33 = rrgpu.global_load_dword %32, %26[0:1] offset(0) : !rrgpu.reg<v4>
    %34 = rrgpu.v_mul_u32_u24 %26[8], %29 : !rrgpu.reg<v0>
    %35 = rrgpu.tuple %34, off : !rrgpu.reg<v[0:1]>
    %36, %37 = rrgpu.v_mad_u64_u32 %29, %26[6], 0 : !rrgpu.reg<v[2:3]>, !rrgpu.reg<vcc>
    %38 = rrgpu.v_lshrrev_b64 %26[5], %36 : !rrgpu.reg<v[2:3]>
    %39, %40 = rrgpu.v_mad_u64_u32 %38[0], %26[7], %35 : !rrgpu.reg<v[0:1]>, !rrgpu.reg<vcc>
    rrgpu.s_waitcnt vmcnt(0)
    rrgpu.global_store_dword %39[0], %33, %26[2:3] offset(0)
  }
}

