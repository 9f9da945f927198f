"builtin.module"() ({
  "rrexpr.kernel"() <{sym_name = "transpose", workgroup_size = [16 : i64, 8 : i64, 1 : i64], max_workgroups = [256 : i64, 256 : i64, 1 : i64]}> ({
    %src = "rrexpr.command_arg"() <{name = "src"}> : () -> !rrexpr.ptr<f32>
    %dst = "rrexpr.command_arg"() <{name = "dst"}> : () -> !rrexpr.ptr<f32>
    %rows = "rrexpr.command_arg"() <{name = "rows", range = [1 : i64, 4096 : i64]}> : () -> ui32
    %cols = "rrexpr.command_arg"() <{name = "cols", range = [1 : i64, 4096 : i64]}> : () -> ui32
    "rrexpr.define_arg"(%src) <{name = "src_0", kernarg_offset = 0 : i64}> : (!rrexpr.ptr<f32>) -> ()
    %0 = "rrexpr.reinterpret"(%src) : (!rrexpr.ptr<f32>) -> ui64
    %1 = "rrexpr.convert"(%cols) : (ui32) -> ui64
    %2 = "rrexpr.constant"() <{value = 5 : ui32}> : () -> ui32
    %3 = "rrexpr.shl"(%1, %2) : (ui64, ui32) -> ui64
    %4 = "rrexpr.add"(%0, %3) : (ui64, ui64) -> ui64
    "rrexpr.define_arg"(%4) <{name = "src_plus_cols_times_32", kernarg_offset = 8 : i64}> : (ui64) -> ()
    %5 = "rrexpr.assume_noalias"(%dst) : (!rrexpr.ptr<f32>) -> !rrexpr.ptr<f32>
    %6 = "rrexpr.reinterpret"(%5) : (!rrexpr.ptr<f32>) -> ui64
    "rrexpr.define_arg"(%6) <{name = "dst", kernarg_offset = 16 : i64}> : (ui64) -> ()
    "rrexpr.define_arg"(%rows) <{name = "rows_3", kernarg_offset = 24 : i64}> : (ui32) -> ()
    "rrexpr.define_arg"(%cols) <{name = "cols_4", kernarg_offset = 28 : i64}> : (ui32) -> ()
    %7 = "rrexpr.reinterpret"(%dst) : (!rrexpr.ptr<f32>) -> ui64
    %8 = "rrexpr.sub"(%7, %0) : (ui64, ui64) -> ui64
    %9 = "rrexpr.constant"() <{value = 4294967295 : ui32}> : () -> ui32
    %10 = "rrexpr.add"(%rows, %9) : (ui32, ui32) -> ui32
    %11 = "rrexpr.mul"(%10, %cols) : (ui32, ui32) -> ui32
    %12 = "rrexpr.constant"() <{value = 2 : ui32}> : () -> ui32
    %13 = "rrexpr.shl"(%11, %12) : (ui32, ui32) -> ui32
    %14 = "rrexpr.constant"() <{value = 16384 : ui32}> : () -> ui32
    %15 = "rrexpr.add"(%13, %14) : (ui32, ui32) -> ui32
    %16 = "rrexpr.convert"(%15) : (ui32) -> ui64
    %17 = "rrexpr.cmp"(%8, %16) <{predicate = "ge"}> : (ui64, ui64) -> i1
    %18 = "rrexpr.sub"(%0, %7) : (ui64, ui64) -> ui64
    %19 = "rrexpr.add"(%cols, %9) : (ui32, ui32) -> ui32
    %20 = "rrexpr.mul"(%19, %rows) : (ui32, ui32) -> ui32
    %21 = "rrexpr.add"(%rows, %20) : (ui32, ui32) -> ui32
    %22 = "rrexpr.shl"(%21, %12) : (ui32, ui32) -> ui32
    %23 = "rrexpr.constant"() <{value = 60 : ui32}> : () -> ui32
    %24 = "rrexpr.add"(%22, %23) : (ui32, ui32) -> ui32
    %25 = "rrexpr.convert"(%24) : (ui32) -> ui64
    %26 = "rrexpr.cmp"(%18, %25) <{predicate = "ge"}> : (ui64, ui64) -> i1
    %27 = "rrexpr.and"(%17, %26) : (i1, i1) -> i1
    %28 = "rrexpr.constant"() <{value = 0 : ui32}> : () -> ui32
    %29 = "rrexpr.select"(%27, %9, %28) : (i1, ui32, ui32) -> ui32
    "rrexpr.define_arg"(%29) <{name = "dst_src_etc_test", kernarg_offset = 32 : i64}> : (ui32) -> ()
    %30 = "rrexpr.shl"(%cols, %12) : (ui32, ui32) -> ui32
    "rrexpr.define_arg"(%30) <{name = "cols_times_4", kernarg_offset = 36 : i64}> : (ui32) -> ()
    %31 = "rrexpr.shl"(%rows, %12) : (ui32, ui32) -> ui32
    "rrexpr.define_arg"(%31) <{name = "rows_times_4", kernarg_offset = 40 : i64}> : (ui32) -> ()
    %32 = "rrexpr.constant"() <{value = 16 : ui32}> : () -> ui32
    %33 = "rrexpr.max"(%rows, %32) : (ui32, ui32) -> ui32
    %34 = "rrexpr.constant"() <{value = 4294967280 : ui32}> : () -> ui32
    %35 = "rrexpr.add"(%33, %34) : (ui32, ui32) -> ui32
    "rrexpr.define_arg"(%35) <{name = "max_rows_16_minus_16", kernarg_offset = 44 : i64}> : (ui32) -> ()
    "rrexpr.define_arg"(%dst) <{name = "dst_9", kernarg_offset = 48 : i64}> : (!rrexpr.ptr<f32>) -> ()
    %36 = "rrexpr.constant"() <{value = 68 : ui32}> : () -> ui32
    "rrexpr.define_arg"(%36) <{name = "constant_10", kernarg_offset = 56 : i64}> : (ui32) -> ()
    %37 = "rrexpr.constant"() <{value = 15 : ui32}> : () -> ui32
    %38 = "rrexpr.add"(%cols, %37) : (ui32, ui32) -> ui32
    %39 = "rrexpr.div"(%38, %32) : (ui32, ui32) -> ui32
    %40 = "rrexpr.constant"() <{value = 1 : ui32}> : () -> ui32
    "rrexpr.workgroups"(%39, %40, %40) : (ui32, ui32, ui32) -> ()
  }, {
    %41 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<exec>
    %42 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<s[0:1]>
    %43 = "rrgpu.s_load_dwordx16"(%42) <{sources = #rrgpu.sources<_, off>, offset = 0 : i64, alias = -1 : i64}> : (!rrgpu.reg<s[0:1]>) -> !rrgpu.reg<s[4:19]>
    %44 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<s2>
    %45 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v0>
    %46 = "rrgpu.s_lshl_b32"(%44) <{sources = #rrgpu.sources<_, 4>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s3>
    %47 = "rrgpu.v_and_b32"(%45) <{sources = #rrgpu.sources<0x3ff, _>}> : (!rrgpu.reg<v0>) -> !rrgpu.reg<v1>
    %48 = "rrgpu.v_lshrrev_b32"(%45) <{sources = #rrgpu.sources<10, _>}> : (!rrgpu.reg<v0>) -> !rrgpu.reg<v0>
    %49 = "rrgpu.v_lshl_add_u32"(%44, %47) <{sources = #rrgpu.sources<_, 4, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v1>) -> !rrgpu.reg<v2>
    %50 = "rrgpu.v_lshlrev_b32"(%47) <{sources = #rrgpu.sources<2, _>}> : (!rrgpu.reg<v1>) -> !rrgpu.reg<v3>
    %51 = "rrgpu.v_mul_u32_u24"(%47) <{sources = #rrgpu.sources<0x44, _>}> : (!rrgpu.reg<v1>) -> !rrgpu.reg<v4>
    %52 = "rrgpu.v_lshl_add_u32"(%44, %50) <{sources = #rrgpu.sources<_, 6, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v3>) -> !rrgpu.reg<v5>
    %53 = "rrgpu.v_add_u32"(%48) <{sources = #rrgpu.sources<8, _>}> : (!rrgpu.reg<v0>) -> !rrgpu.reg<v6>
    %54 = "rrgpu.v_lshl_add_u32"(%44, %48) <{sources = #rrgpu.sources<_, 4, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v0>) -> !rrgpu.reg<v7>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, lgkmcnt = 0 : i64}> : () -> ()
    %55 = "rrgpu.v_cmp_gt_u32"(%43, %49) <{sources = #rrgpu.sources<_[7], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v2>) -> !rrgpu.reg<vcc>
    %56 = "rrgpu.v_mad_u32_u24"(%48, %43, %50) <{sources = #rrgpu.sources<_, _[14], _>}> : (!rrgpu.reg<v0>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v3>) -> !rrgpu.reg<v2>
    %57 = "rrgpu.v_cmp_gt_u32"(%43, %54) <{sources = #rrgpu.sources<_[7], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v7>) -> !rrgpu.reg<s[16:17]>
    "rrgpu.s_cmp_lg_u32"(%43) <{sources = #rrgpu.sources<_[8], 0>}> : (!rrgpu.reg<s[4:19]>) -> ()
    "rrgpu.s_cbranch_scc0"() <{sources = #rrgpu.sources<none>, to = 0 : i64}> : () -> ()
    %58 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<exec>
    %59 = "rrgpu.v_mad_u32_u24"(%48, %43, %52) <{sources = #rrgpu.sources<_, _[9], _>}> : (!rrgpu.reg<v0>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v5>) -> !rrgpu.reg<v8>
    %60 = "rrgpu.v_cmp_gt_u32"(%43, %48) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v0>) -> !rrgpu.reg<s[18:19]>
    %61 = "rrgpu.v_mov_b32"() <{sources = #rrgpu.sources<0>}> : () -> !rrgpu.reg<v9>
    %62 = "rrgpu.v_cmp_gt_u32"(%43, %53) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v6>) -> !rrgpu.reg<s[20:21]>
    %63 = "rrgpu.v_mov_b32"() <{sources = #rrgpu.sources<0>}> : () -> !rrgpu.reg<v10>
    %64 = "rrgpu.s_and_b64"(%60, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[18:19]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<s[22:23]>
    %65 = "rrgpu.s_and_saveexec_b64"(%64) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[22:23]>) -> !rrgpu.reg<s[18:19]>
    %66 = "rrgpu.global_load_dword"(%59, %43, %61) <{sources = #rrgpu.sources<_, _[0:1] old _>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v8>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %67 = "rrgpu.s_and_b64"(%62, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[20:21]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<exec>
    %68 = "rrgpu.global_load_dword"(%59, %43, %63) <{sources = #rrgpu.sources<_, _[2:3] old _>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v8>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %69 = "rrgpu.s_mov_b64"(%65) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[18:19]>) -> !rrgpu.reg<exec>
    %70 = "rrgpu.tuple"(%66) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %71 = "rrgpu.tuple"(%68) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %72 = "rrgpu.s_mov_b32"() <{sources = #rrgpu.sources<0>}> : () -> !rrgpu.reg<s2>
    %73 = "rrgpu.tuple"(%72) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, vmcnt = 0 : i64}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 2 : i64}> : () -> ()
    %74 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v9>
    %75 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v10>
    %76 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<s2>
    %77 = "rrgpu.tuple"(%74) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %78 = "rrgpu.tuple"(%75) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %79 = "rrgpu.tuple"(%76) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    %80 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<exec>
    %81 = "rrgpu.v_mov_b32"() <{sources = #rrgpu.sources<0>}> : () -> !rrgpu.reg<v8>
    %82 = "rrgpu.v_mov_b32"() <{sources = #rrgpu.sources<0>}> : () -> !rrgpu.reg<v11>
    %83 = "rrgpu.v_add_u32"(%79, %47) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v1>) -> !rrgpu.reg<v12>
    %84 = "rrgpu.v_cmp_gt_u32"(%43, %83) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v12>) -> !rrgpu.reg<s[6:7]>
    %85 = "rrgpu.v_lshl_add_u32"(%79, %50) <{sources = #rrgpu.sources<_, 2, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v3>) -> !rrgpu.reg<v12>
    %86 = "rrgpu.v_add_u32"(%79, %48) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v0>) -> !rrgpu.reg<v13>
    %87 = "rrgpu.v_cmp_gt_u32"(%43, %86) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v13>) -> !rrgpu.reg<s[18:19]>
    %88 = "rrgpu.v_add_u32"(%79, %53) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v6>) -> !rrgpu.reg<v14>
    %89 = "rrgpu.v_cmp_gt_u32"(%43, %88) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v14>) -> !rrgpu.reg<s[20:21]>
    %90 = "rrgpu.v_add_u32"(%86) <{sources = #rrgpu.sources<16, _>}> : (!rrgpu.reg<v13>) -> !rrgpu.reg<v14>
    %91 = "rrgpu.v_cmp_gt_u32"(%43, %90) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v14>) -> !rrgpu.reg<s[22:23]>
    %92 = "rrgpu.v_add_u32"(%86) <{sources = #rrgpu.sources<24, _>}> : (!rrgpu.reg<v13>) -> !rrgpu.reg<v13>
    %93 = "rrgpu.v_cmp_gt_u32"(%43, %92) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v13>) -> !rrgpu.reg<s[24:25]>
    %94 = "rrgpu.s_and_b64"(%91, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[22:23]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<s[26:27]>
    "rrgpu.s_cmp_lt_u32"(%79, %43) <{sources = #rrgpu.sources<_, _[11]>}> : (!rrgpu.reg<s2>, !rrgpu.reg<s[4:19]>) -> ()
    %95 = "rrgpu.s_cselect_b64"() <{sources = #rrgpu.sources<0xffffffffffffffff, 0>}> : () -> !rrgpu.reg<s[22:23]>
    %96 = "rrgpu.s_and_b64"(%93, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[24:25]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<s[28:29]>
    %97 = "rrgpu.s_and_b64"(%87, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[18:19]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<s[18:19]>
    %98 = "rrgpu.s_and_saveexec_b64"(%97) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[18:19]>) -> !rrgpu.reg<s[18:19]>
    "rrgpu.ds_write_b32"(%56, %77) <{sources = #rrgpu.sources<_, _>, offset = 0 : i64, alias = 2 : i64}> : (!rrgpu.reg<v2>, !rrgpu.reg<v9>) -> ()
    %99 = "rrgpu.s_and_b64"(%95, %94) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[22:23]>, !rrgpu.reg<s[26:27]>) -> !rrgpu.reg<exec>
    %100 = "rrgpu.v_mad_u32_u24"(%90, %43, %52) <{sources = #rrgpu.sources<_, _[9], _>}> : (!rrgpu.reg<v14>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v5>) -> !rrgpu.reg<v9>
    %101 = "rrgpu.global_load_dword"(%100, %43, %81) <{sources = #rrgpu.sources<_, _[0:1] old _>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v9>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v8>) -> !rrgpu.reg<v8>
    %102 = "rrgpu.s_and_b64"(%89, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[20:21]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<exec>
    "rrgpu.ds_write_b32"(%56, %78) <{sources = #rrgpu.sources<_, _>, offset = 544 : i64, alias = 2 : i64}> : (!rrgpu.reg<v2>, !rrgpu.reg<v10>) -> ()
    %103 = "rrgpu.s_and_b64"(%95, %96) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[22:23]>, !rrgpu.reg<s[28:29]>) -> !rrgpu.reg<exec>
    %104 = "rrgpu.v_mad_u32_u24"(%92, %43, %52) <{sources = #rrgpu.sources<_, _[9], _>}> : (!rrgpu.reg<v13>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v5>) -> !rrgpu.reg<v9>
    %105 = "rrgpu.global_load_dword"(%104, %43, %82) <{sources = #rrgpu.sources<_, _[0:1] old _>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v9>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v11>) -> !rrgpu.reg<v11>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, lgkmcnt = 0 : i64}> : () -> ()
    "rrgpu.s_barrier"() <{sources = #rrgpu.sources<none>}> : () -> ()
    %106 = "rrgpu.s_and_b64"(%57, %84) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[16:17]>, !rrgpu.reg<s[6:7]>) -> !rrgpu.reg<s[20:21]>
    %107 = "rrgpu.s_mov_b64"(%98) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[18:19]>) -> !rrgpu.reg<exec>
    %108 = "rrgpu.v_mov_b32"(%48) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v0>) -> !rrgpu.reg<v9>
    %109 = "rrgpu.tuple"(%108) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %110 = "rrgpu.v_mov_b32"(%54) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v7>) -> !rrgpu.reg<v10>
    %111 = "rrgpu.tuple"(%110) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %112 = "rrgpu.s_and_saveexec_b64"(%106) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[20:21]>) -> !rrgpu.reg<s[24:25]>
    "rrgpu.s_cbranch_execz"() <{sources = #rrgpu.sources<none>, to = 5 : i64}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 4 : i64}> : () -> ()
    %113 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v9>
    %114 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v10>
    %115 = "rrgpu.tuple"(%113) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %116 = "rrgpu.tuple"(%114) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %117 = "rrgpu.v_lshl_add_u32"(%115, %51) <{sources = #rrgpu.sources<_, 2, _>}> : (!rrgpu.reg<v9>, !rrgpu.reg<v4>) -> !rrgpu.reg<v13>
    %118 = "rrgpu.ds_read_b32"(%117) <{sources = #rrgpu.sources<_>, offset = 0 : i64, alias = 2 : i64}> : (!rrgpu.reg<v13>) -> !rrgpu.reg<v13>
    %119 = "rrgpu.v_add_u32"(%115) <{sources = #rrgpu.sources<8, _>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %120 = "rrgpu.v_mad_u32_u24"(%116, %43, %85) <{sources = #rrgpu.sources<_, _[10], _>}> : (!rrgpu.reg<v10>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v12>) -> !rrgpu.reg<v14>
    %121 = "rrgpu.v_add_u32"(%46, %119) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s3>, !rrgpu.reg<v9>) -> !rrgpu.reg<v10>
    %122 = "rrgpu.v_cmp_gt_u32"(%43, %121) <{sources = #rrgpu.sources<_[7], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v10>) -> !rrgpu.reg<s[18:19]>
    %123 = "rrgpu.v_cmp_gt_u32"(%119) <{sources = #rrgpu.sources<16, _>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<s[20:21]>
    %124 = "rrgpu.s_and_b64"(%123, %122) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[20:21]>, !rrgpu.reg<s[18:19]>) -> !rrgpu.reg<s[22:23]>
    %125 = "rrgpu.s_and_b64"(%124, %84) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[22:23]>, !rrgpu.reg<s[6:7]>) -> !rrgpu.reg<s[22:23]>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, lgkmcnt = 0 : i64}> : () -> ()
    "rrgpu.global_atomic_add_f32"(%120, %118, %43) <{sources = #rrgpu.sources<_, _, _[4:5]>, offset = 0 : i64, alias = 1 : i64}> : (!rrgpu.reg<v14>, !rrgpu.reg<v13>, !rrgpu.reg<s[4:19]>) -> ()
    %126 = "rrgpu.tuple"(%119) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %127 = "rrgpu.tuple"(%121) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %128 = "rrgpu.s_and_b64"(%41, %125) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<exec>, !rrgpu.reg<s[22:23]>) -> !rrgpu.reg<exec>
    "rrgpu.s_cbranch_execnz"() <{sources = #rrgpu.sources<none>, to = 4 : i64}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 5 : i64}> : () -> ()
    %129 = "rrgpu.s_mov_b64"(%112) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[24:25]>) -> !rrgpu.reg<exec>
    %130 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v9>
    %131 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v10>
    "rrgpu.s_barrier"() <{sources = #rrgpu.sources<none>, global_memory}> : () -> ()
    %132 = "rrgpu.s_add_i32"(%79) <{sources = #rrgpu.sources<_, 16>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    "rrgpu.s_cmp_lt_u32"(%132, %43) <{sources = #rrgpu.sources<_, _[6]>}> : (!rrgpu.reg<s2>, !rrgpu.reg<s[4:19]>) -> ()
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, vmcnt = 1 : i64}> : () -> ()
    %133 = "rrgpu.v_mov_b32"(%101) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v8>) -> !rrgpu.reg<v9>
    %134 = "rrgpu.tuple"(%133) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, vmcnt = 0 : i64}> : () -> ()
    %135 = "rrgpu.v_mov_b32"(%105) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v11>) -> !rrgpu.reg<v10>
    %136 = "rrgpu.tuple"(%135) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %137 = "rrgpu.tuple"(%132) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    "rrgpu.s_cbranch_scc1"() <{sources = #rrgpu.sources<none>, to = 2 : i64}> : () -> ()
    %138 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v9>
    %139 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v10>
    %140 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<s2>
    "rrgpu.s_endpgm"() <{sources = #rrgpu.sources<none>}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 0 : i64}> : () -> ()
    %141 = "rrgpu.s_load_dwordx2"(%42) <{sources = #rrgpu.sources<_, off>, offset = 48 : i64, alias = -1 : i64}> : (!rrgpu.reg<s[0:1]>) -> !rrgpu.reg<s[0:1]>
    %142 = "rrgpu.s_mov_b32"() <{sources = #rrgpu.sources<0>}> : () -> !rrgpu.reg<s2>
    %143 = "rrgpu.tuple"(%142) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, lgkmcnt = 0 : i64}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 6 : i64}> : () -> ()
    %144 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<s2>
    %145 = "rrgpu.tuple"(%144) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    %146 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<exec>
    %147 = "rrgpu.v_add_u32"(%145, %47) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v1>) -> !rrgpu.reg<v8>
    %148 = "rrgpu.v_cmp_gt_u32"(%43, %147) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v8>) -> !rrgpu.reg<s[6:7]>
    %149 = "rrgpu.v_lshl_add_u32"(%145, %50) <{sources = #rrgpu.sources<_, 2, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v3>) -> !rrgpu.reg<v8>
    %150 = "rrgpu.v_add_u32"(%145, %48) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v0>) -> !rrgpu.reg<v9>
    %151 = "rrgpu.v_cmp_gt_u32"(%43, %150) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v9>) -> !rrgpu.reg<s[8:9]>
    %152 = "rrgpu.v_add_u32"(%145, %53) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s2>, !rrgpu.reg<v6>) -> !rrgpu.reg<v10>
    %153 = "rrgpu.v_cmp_gt_u32"(%43, %152) <{sources = #rrgpu.sources<_[6], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v10>) -> !rrgpu.reg<s[18:19]>
    %154 = "rrgpu.s_and_b64"(%151, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[8:9]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<s[20:21]>
    %155 = "rrgpu.s_and_saveexec_b64"(%154) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[20:21]>) -> !rrgpu.reg<s[22:23]>
    %156 = "rrgpu.s_and_b64"(%153, %55) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[18:19]>, !rrgpu.reg<vcc>) -> !rrgpu.reg<s[8:9]>
    %157 = "rrgpu.v_mad_u32_u24"(%150, %43, %52) <{sources = #rrgpu.sources<_, _[9], _>}> : (!rrgpu.reg<v9>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v5>) -> !rrgpu.reg<v9>
    %158 = "rrgpu.global_load_dword"(%157, %43) <{sources = #rrgpu.sources<_, _[0:1]>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v9>, !rrgpu.reg<s[4:19]>) -> !rrgpu.reg<v9>
    %159 = "rrgpu.s_mov_b64"(%156) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[8:9]>) -> !rrgpu.reg<exec>
    %160 = "rrgpu.v_mad_u32_u24"(%152, %43, %52) <{sources = #rrgpu.sources<_, _[9], _>}> : (!rrgpu.reg<v10>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v5>) -> !rrgpu.reg<v10>
    %161 = "rrgpu.global_load_dword"(%160, %43) <{sources = #rrgpu.sources<_, _[0:1]>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v10>, !rrgpu.reg<s[4:19]>) -> !rrgpu.reg<v10>
    %162 = "rrgpu.s_mov_b64"(%154) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[20:21]>) -> !rrgpu.reg<exec>
    %163 = "rrgpu.s_and_b64"(%57, %148) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[16:17]>, !rrgpu.reg<s[6:7]>) -> !rrgpu.reg<s[18:19]>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, vmcnt = 0 : i64}> : () -> ()
    "rrgpu.ds_write_b32"(%56, %158) <{sources = #rrgpu.sources<_, _>, offset = 0 : i64, alias = 2 : i64}> : (!rrgpu.reg<v2>, !rrgpu.reg<v9>) -> ()
    %164 = "rrgpu.s_mov_b64"(%156) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[8:9]>) -> !rrgpu.reg<exec>
    "rrgpu.ds_write_b32"(%56, %161) <{sources = #rrgpu.sources<_, _>, offset = 544 : i64, alias = 2 : i64}> : (!rrgpu.reg<v2>, !rrgpu.reg<v10>) -> ()
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, lgkmcnt = 0 : i64}> : () -> ()
    "rrgpu.s_barrier"() <{sources = #rrgpu.sources<none>, global_memory}> : () -> ()
    %165 = "rrgpu.s_mov_b64"(%155) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[22:23]>) -> !rrgpu.reg<exec>
    %166 = "rrgpu.v_mov_b32"(%48) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v0>) -> !rrgpu.reg<v9>
    %167 = "rrgpu.tuple"(%166) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %168 = "rrgpu.v_mov_b32"(%54) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v7>) -> !rrgpu.reg<v10>
    %169 = "rrgpu.tuple"(%168) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %170 = "rrgpu.s_and_saveexec_b64"(%163) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[18:19]>) -> !rrgpu.reg<s[22:23]>
    "rrgpu.s_cbranch_execz"() <{sources = #rrgpu.sources<none>, to = 9 : i64}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 8 : i64}> : () -> ()
    %171 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v9>
    %172 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v10>
    %173 = "rrgpu.tuple"(%171) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %174 = "rrgpu.tuple"(%172) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %175 = "rrgpu.v_lshl_add_u32"(%173, %51) <{sources = #rrgpu.sources<_, 2, _>}> : (!rrgpu.reg<v9>, !rrgpu.reg<v4>) -> !rrgpu.reg<v11>
    %176 = "rrgpu.ds_read_b32"(%175) <{sources = #rrgpu.sources<_>, offset = 0 : i64, alias = 2 : i64}> : (!rrgpu.reg<v11>) -> !rrgpu.reg<v11>
    %177 = "rrgpu.v_add_u32"(%173) <{sources = #rrgpu.sources<8, _>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %178 = "rrgpu.v_mad_u32_u24"(%174, %43, %149) <{sources = #rrgpu.sources<_, _[10], _>}> : (!rrgpu.reg<v10>, !rrgpu.reg<s[4:19]>, !rrgpu.reg<v8>) -> !rrgpu.reg<v12>
    %179 = "rrgpu.v_add_u32"(%46, %177) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s3>, !rrgpu.reg<v9>) -> !rrgpu.reg<v10>
    %180 = "rrgpu.v_cmp_gt_u32"(%43, %179) <{sources = #rrgpu.sources<_[7], _>}> : (!rrgpu.reg<s[4:19]>, !rrgpu.reg<v10>) -> !rrgpu.reg<s[8:9]>
    %181 = "rrgpu.v_cmp_gt_u32"(%177) <{sources = #rrgpu.sources<16, _>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<s[18:19]>
    %182 = "rrgpu.s_and_b64"(%181, %180) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[18:19]>, !rrgpu.reg<s[8:9]>) -> !rrgpu.reg<s[20:21]>
    %183 = "rrgpu.s_and_b64"(%182, %148) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<s[20:21]>, !rrgpu.reg<s[6:7]>) -> !rrgpu.reg<s[20:21]>
    "rrgpu.s_waitcnt"() <{sources = #rrgpu.sources<none>, lgkmcnt = 0 : i64}> : () -> ()
    "rrgpu.global_atomic_add_f32"(%178, %176, %141) <{sources = #rrgpu.sources<_, _, _>, offset = 0 : i64, alias = 0 : i64}> : (!rrgpu.reg<v12>, !rrgpu.reg<v11>, !rrgpu.reg<s[0:1]>) -> ()
    %184 = "rrgpu.tuple"(%177) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v9>) -> !rrgpu.reg<v9>
    %185 = "rrgpu.tuple"(%179) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<v10>) -> !rrgpu.reg<v10>
    %186 = "rrgpu.s_and_b64"(%41, %183) <{sources = #rrgpu.sources<_, _>}> : (!rrgpu.reg<exec>, !rrgpu.reg<s[20:21]>) -> !rrgpu.reg<exec>
    "rrgpu.s_cbranch_execnz"() <{sources = #rrgpu.sources<none>, to = 8 : i64}> : () -> ()
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 9 : i64}> : () -> ()
    %187 = "rrgpu.s_mov_b64"(%170) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s[22:23]>) -> !rrgpu.reg<exec>
    %188 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v9>
    %189 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<v10>
    "rrgpu.s_barrier"() <{sources = #rrgpu.sources<none>, global_memory}> : () -> ()
    %190 = "rrgpu.s_add_i32"(%145) <{sources = #rrgpu.sources<_, 16>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    "rrgpu.s_cmp_lt_u32"(%190, %43) <{sources = #rrgpu.sources<_, _[6]>}> : (!rrgpu.reg<s2>, !rrgpu.reg<s[4:19]>) -> ()
    %191 = "rrgpu.tuple"(%190) <{sources = #rrgpu.sources<_>}> : (!rrgpu.reg<s2>) -> !rrgpu.reg<s2>
    "rrgpu.s_cbranch_scc1"() <{sources = #rrgpu.sources<none>, to = 6 : i64}> : () -> ()
    %192 = "rrgpu.live_in"() <{sources = #rrgpu.sources<none>}> : () -> !rrgpu.reg<s2>
    "rrgpu.label"() <{sources = #rrgpu.sources<none>, id = 1 : i64}> : () -> ()
  }) {rrgpu.target = "gfx950", rrgpu.workgroup_ids = [0 : i64], rrgpu.last_workitem_id = 1 : i64, rrgpu.lds_size = 1088 : i64} : () -> ()
}) : () -> ()

