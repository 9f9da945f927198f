builtin.module {
  rrexpr.kernel @transpose workgroup_size [16, 8, 1] max_workgroups [256, 256, 1] attributes {rrgpu.target = "gfx942", rrgpu.workgroup_ids = [0 : i64], rrgpu.last_workitem_id = 1 : i64, rrgpu.lds_size = 1088 : i64} launch {
    %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
    %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
    %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
    %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
    rrexpr.define_arg "src_0" = %src offset 0 : !rrexpr.ptr<f32>
    %0 = rrexpr.reinterpret %src : !rrexpr.ptr<f32> to ui64
    %1 = rrexpr.convert %cols : ui32 to ui64
    %2 = rrexpr.constant 5 : ui32
    %3 = rrexpr.shl %1, %2 : ui64, ui32
    %4 = rrexpr.add %0, %3 : ui64
    rrexpr.define_arg "src_plus_cols_times_32" = %4 offset 8 : ui64
    %5 = rrexpr.assume_noalias %dst : !rrexpr.ptr<f32>
    %6 = rrexpr.reinterpret %5 : !rrexpr.ptr<f32> to ui64
    rrexpr.define_arg "dst" = %6 offset 16 : ui64
    rrexpr.define_arg "rows_3" = %rows offset 24 : ui32
    rrexpr.define_arg "cols_4" = %cols offset 28 : ui32
    %7 = rrexpr.reinterpret %dst : !rrexpr.ptr<f32> to ui64
    %8 = rrexpr.sub %7, %0 : ui64
    %9 = rrexpr.constant 4294967295 : ui32
    %10 = rrexpr.add %rows, %9 : ui32
    %11 = rrexpr.mul %10, %cols : ui32
    %12 = rrexpr.constant 2 : ui32
    %13 = rrexpr.shl %11, %12 : ui32, ui32
    %14 = rrexpr.constant 16384 : ui32
    %15 = rrexpr.add %13, %14 : ui32
    %16 = rrexpr.convert %15 : ui32 to ui64
    %17 = rrexpr.cmp ge, %8, %16 : ui64
    %18 = rrexpr.sub %0, %7 : ui64
    %19 = rrexpr.add %cols, %9 : ui32
    %20 = rrexpr.mul %19, %rows : ui32
    %21 = rrexpr.add %rows, %20 : ui32
    %22 = rrexpr.shl %21, %12 : ui32, ui32
    %23 = rrexpr.constant 60 : ui32
    %24 = rrexpr.add %22, %23 : ui32
    %25 = rrexpr.convert %24 : ui32 to ui64
    %26 = rrexpr.cmp ge, %18, %25 : ui64
    %27 = rrexpr.and %17, %26 : i1
    %28 = rrexpr.constant 0 : ui32
    %29 = rrexpr.select %27, %9, %28 : ui32
    rrexpr.define_arg "dst_src_etc_test" = %29 offset 32 : ui32
    %30 = rrexpr.shl %cols, %12 : ui32, ui32
    rrexpr.define_arg "cols_times_4" = %30 offset 36 : ui32
    %31 = rrexpr.shl %rows, %12 : ui32, ui32
    rrexpr.define_arg "rows_times_4" = %31 offset 40 : ui32
    %32 = rrexpr.constant 16 : ui32
    %33 = rrexpr.max %rows, %32 : ui32
    %34 = rrexpr.constant 4294967280 : ui32
    %35 = rrexpr.add %33, %34 : ui32
    rrexpr.define_arg "max_rows_16_minus_16" = %35 offset 44 : ui32
    rrexpr.define_arg "dst_9" = %dst offset 48 : !rrexpr.ptr<f32>
    %36 = rrexpr.constant 68 : ui32
    rrexpr.define_arg "constant_10" = %36 offset 56 : ui32
    %37 = rrexpr.constant 15 : ui32
    %38 = rrexpr.add %cols, %37 : ui32
    %39 = rrexpr.div %38, %32 : ui32
    %40 = rrexpr.constant 1 : ui32
    rrexpr.workgroups %39, %40, %40 : ui32
  } execute {
    %41 = rrgpu.live_in : !rrgpu.reg<exec>
    %42 = rrgpu.live_in : !rrgpu.reg<s[0:1]>
    %43 = rrgpu.s_load_dwordx16 %42, off offset(0) alias(-1) : !rrgpu.reg<s[4:19]>
    %44 = rrgpu.live_in : !rrgpu.reg<s2>
    %45 = rrgpu.live_in : !rrgpu.reg<v0>
    %46 = rrgpu.s_lshl_b32 %44, 4 : !rrgpu.reg<s3>
    %47 = rrgpu.v_and_b32 0x3ff, %45 : !rrgpu.reg<v1>
    %48 = rrgpu.v_lshrrev_b32 10, %45 : !rrgpu.reg<v0>
    %49 = rrgpu.v_lshl_add_u32 %44, 4, %47 : !rrgpu.reg<v2>
    %50 = rrgpu.v_lshlrev_b32 2, %47 : !rrgpu.reg<v3>
    %51 = rrgpu.v_mul_u32_u24 0x44, %47 : !rrgpu.reg<v4>
    %52 = rrgpu.v_lshl_add_u32 %44, 6, %50 : !rrgpu.reg<v5>
    %53 = rrgpu.v_add_u32 8, %48 : !rrgpu.reg<v6>
    %54 = rrgpu.v_lshl_add_u32 %44, 4, %48 : !rrgpu.reg<v7>
    rrgpu.s_waitcnt lgkmcnt(0)
    %55 = rrgpu.v_cmp_gt_u32 %43[7], %49 : !rrgpu.reg<vcc>
    %56 = rrgpu.v_mad_u32_u24 %48, %43[14], %50 : !rrgpu.reg<v2>
    %57 = rrgpu.v_cmp_gt_u32 %43[7], %54 : !rrgpu.reg<s[16:17]>
    rrgpu.s_cmp_lg_u32 %43[8], 0
    rrgpu.s_cbranch_scc0 to(0)
    %58 = rrgpu.live_in : !rrgpu.reg<exec>
    %59 = rrgpu.v_mad_u32_u24 %48, %43[9], %52 : !rrgpu.reg<v8>
    %60 = rrgpu.v_cmp_gt_u32 %43[6], %48 : !rrgpu.reg<s[18:19]>
    %61 = rrgpu.v_mov_b32 0 : !rrgpu.reg<v9>
    %62 = rrgpu.v_cmp_gt_u32 %43[6], %53 : !rrgpu.reg<s[20:21]>
    %63 = rrgpu.v_mov_b32 0 : !rrgpu.reg<v10>
    %64 = rrgpu.s_and_b64 %60, %55 : !rrgpu.reg<s[22:23]>
    %65 = rrgpu.s_and_saveexec_b64 %64 : !rrgpu.reg<s[18:19]>
    %66 = rrgpu.global_load_dword %59, %43[0:1] old %61 offset(0) alias(0) : !rrgpu.reg<v9>
    %67 = rrgpu.s_and_b64 %62, %55 : !rrgpu.reg<exec>
    %68 = rrgpu.global_load_dword %59, %43[2:3] old %63 offset(0) alias(0) : !rrgpu.reg<v10>
    %69 = rrgpu.s_mov_b64 %65 : !rrgpu.reg<exec>
    %70 = rrgpu.tuple %66 : !rrgpu.reg<v9>
    %71 = rrgpu.tuple %68 : !rrgpu.reg<v10>
    %72 = rrgpu.s_mov_b32 0 : !rrgpu.reg<s2>
    %73 = rrgpu.tuple %72 : !rrgpu.reg<s2>
    rrgpu.s_waitcnt vmcnt(0)
    rrgpu.label id(2)
    %74 = rrgpu.live_in : !rrgpu.reg<v9>
    %75 = rrgpu.live_in : !rrgpu.reg<v10>
    %76 = rrgpu.live_in : !rrgpu.reg<s2>
    %77 = rrgpu.tuple %74 : !rrgpu.reg<v9>
    %78 = rrgpu.tuple %75 : !rrgpu.reg<v10>
    %79 = rrgpu.tuple %76 : !rrgpu.reg<s2>
    %80 = rrgpu.live_in : !rrgpu.reg<exec>
    %81 = rrgpu.v_mov_b32 0 : !rrgpu.reg<v8>
    %82 = rrgpu.v_mov_b32 0 : !rrgpu.reg<v11>
    %83 = rrgpu.v_add_u32 %79, %47 : !rrgpu.reg<v12>
    %84 = rrgpu.v_cmp_gt_u32 %43[6], %83 : !rrgpu.reg<s[6:7]>
    %85 = rrgpu.v_lshl_add_u32 %79, 2, %50 : !rrgpu.reg<v12>
    %86 = rrgpu.v_add_u32 %79, %48 : !rrgpu.reg<v13>
    %87 = rrgpu.v_cmp_gt_u32 %43[6], %86 : !rrgpu.reg<s[18:19]>
    %88 = rrgpu.v_add_u32 %79, %53 : !rrgpu.reg<v14>
    %89 = rrgpu.v_cmp_gt_u32 %43[6], %88 : !rrgpu.reg<s[20:21]>
    %90 = rrgpu.v_add_u32 16, %86 : !rrgpu.reg<v14>
    %91 = rrgpu.v_cmp_gt_u32 %43[6], %90 : !rrgpu.reg<s[22:23]>
    %92 = rrgpu.v_add_u32 24, %86 : !rrgpu.reg<v13>
    %93 = rrgpu.v_cmp_gt_u32 %43[6], %92 : !rrgpu.reg<s[24:25]>
    %94 = rrgpu.s_and_b64 %91, %55 : !rrgpu.reg<s[26:27]>
    rrgpu.s_cmp_lt_u32 %79, %43[11]
    %95 = rrgpu.s_cselect_b64 0xffffffffffffffff, 0 : !rrgpu.reg<s[22:23]>
    %96 = rrgpu.s_and_b64 %93, %55 : !rrgpu.reg<s[28:29]>
    %97 = rrgpu.s_and_b64 %87, %55 : !rrgpu.reg<s[18:19]>
    %98 = rrgpu.s_and_saveexec_b64 %97 : !rrgpu.reg<s[18:19]>
    rrgpu.ds_write_b32 %56, %77 offset(0) alias(2)
    %99 = rrgpu.s_and_b64 %95, %94 : !rrgpu.reg<exec>
    %100 = rrgpu.v_mad_u32_u24 %90, %43[9], %52 : !rrgpu.reg<v9>
    %101 = rrgpu.global_load_dword %100, %43[0:1] old %81 offset(0) alias(0) : !rrgpu.reg<v8>
    %102 = rrgpu.s_and_b64 %89, %55 : !rrgpu.reg<exec>
    rrgpu.ds_write_b32 %56, %78 offset(544) alias(2)
    %103 = rrgpu.s_and_b64 %95, %96 : !rrgpu.reg<exec>
    %104 = rrgpu.v_mad_u32_u24 %92, %43[9], %52 : !rrgpu.reg<v9>
    %105 = rrgpu.global_load_dword %104, %43[0:1] old %82 offset(0) alias(0) : !rrgpu.reg<v11>
    rrgpu.s_waitcnt lgkmcnt(0)
    rrgpu.s_barrier
    %106 = rrgpu.s_and_b64 %57, %84 : !rrgpu.reg<s[20:21]>
    %107 = rrgpu.s_mov_b64 %98 : !rrgpu.reg<exec>
    %108 = rrgpu.v_mov_b32 %48 : !rrgpu.reg<v9>
    %109 = rrgpu.tuple %108 : !rrgpu.reg<v9>
    %110 = rrgpu.v_mov_b32 %54 : !rrgpu.reg<v10>
    %111 = rrgpu.tuple %110 : !rrgpu.reg<v10>
    %112 = rrgpu.s_and_saveexec_b64 %106 : !rrgpu.reg<s[24:25]>
    rrgpu.s_cbranch_execz to(5)
    rrgpu.label id(4)
    %113 = rrgpu.live_in : !rrgpu.reg<v9>
    %114 = rrgpu.live_in : !rrgpu.reg<v10>
    %115 = rrgpu.tuple %113 : !rrgpu.reg<v9>
    %116 = rrgpu.tuple %114 : !rrgpu.reg<v10>
    %117 = rrgpu.v_lshl_add_u32 %115, 2, %51 : !rrgpu.reg<v13>
    %118 = rrgpu.ds_read_b32 %117 offset(0) alias(2) : !rrgpu.reg<v13>
    %119 = rrgpu.v_add_u32 8, %115 : !rrgpu.reg<v9>
    %120 = rrgpu.v_mad_u32_u24 %116, %43[10], %85 : !rrgpu.reg<v14>
    %121 = rrgpu.v_add_u32 %46, %119 : !rrgpu.reg<v10>
    %122 = rrgpu.v_cmp_gt_u32 %43[7], %121 : !rrgpu.reg<s[18:19]>
    %123 = rrgpu.v_cmp_gt_u32 16, %119 : !rrgpu.reg<s[20:21]>
    %124 = rrgpu.s_and_b64 %123, %122 : !rrgpu.reg<s[22:23]>
    %125 = rrgpu.s_and_b64 %124, %84 : !rrgpu.reg<s[22:23]>
    rrgpu.s_waitcnt lgkmcnt(0)
    rrgpu.global_atomic_add_f32 %120, %118, %43[4:5] offset(0) alias(1)
    %126 = rrgpu.tuple %119 : !rrgpu.reg<v9>
    %127 = rrgpu.tuple %121 : !rrgpu.reg<v10>
    %128 = rrgpu.s_and_b64 %41, %125 : !rrgpu.reg<exec>
    rrgpu.s_cbranch_execnz to(4)
    rrgpu.label id(5)
    %129 = rrgpu.s_mov_b64 %112 : !rrgpu.reg<exec>
    %130 = rrgpu.live_in : !rrgpu.reg<v9>
    %131 = rrgpu.live_in : !rrgpu.reg<v10>
    rrgpu.s_barrier global_memory
    %132 = rrgpu.s_add_i32 %79, 16 : !rrgpu.reg<s2>
    rrgpu.s_cmp_lt_u32 %132, %43[6]
    rrgpu.s_waitcnt vmcnt(1)
    %133 = rrgpu.v_mov_b32 %101 : !rrgpu.reg<v9>
    %134 = rrgpu.tuple %133 : !rrgpu.reg<v9>
    rrgpu.s_waitcnt vmcnt(0)
    %135 = rrgpu.v_mov_b32 %105 : !rrgpu.reg<v10>
    %136 = rrgpu.tuple %135 : !rrgpu.reg<v10>
    %137 = rrgpu.tuple %132 : !rrgpu.reg<s2>
    rrgpu.s_cbranch_scc1 to(2)
    %138 = rrgpu.live_in : !rrgpu.reg<v9>
    %139 = rrgpu.live_in : !rrgpu.reg<v10>
    %140 = rrgpu.live_in : !rrgpu.reg<s2>
    rrgpu.s_endpgm
    rrgpu.label id(0)
    %141 = rrgpu.s_load_dwordx2 %42, off offset(48) alias(-1) : !rrgpu.reg<s[0:1]>
    %142 = rrgpu.s_mov_b32 0 : !rrgpu.reg<s2>
    %143 = rrgpu.tuple %142 : !rrgpu.reg<s2>
    rrgpu.s_waitcnt lgkmcnt(0)
    rrgpu.label id(6)
    %144 = rrgpu.live_in : !rrgpu.reg<s2>
    %145 = rrgpu.tuple %144 : !rrgpu.reg<s2>
    %146 = rrgpu.live_in : !rrgpu.reg<exec>
    %147 = rrgpu.v_add_u32 %145, %47 : !rrgpu.reg<v8>
    %148 = rrgpu.v_cmp_gt_u32 %43[6], %147 : !rrgpu.reg<s[6:7]>
    %149 = rrgpu.v_lshl_add_u32 %145, 2, %50 : !rrgpu.reg<v8>
    %150 = rrgpu.v_add_u32 %145, %48 : !rrgpu.reg<v9>
    %151 = rrgpu.v_cmp_gt_u32 %43[6], %150 : !rrgpu.reg<s[8:9]>
    %152 = rrgpu.v_add_u32 %145, %53 : !rrgpu.reg<v10>
    %153 = rrgpu.v_cmp_gt_u32 %43[6], %152 : !rrgpu.reg<s[18:19]>
    %154 = rrgpu.s_and_b64 %151, %55 : !rrgpu.reg<s[20:21]>
    %155 = rrgpu.s_and_saveexec_b64 %154 : !rrgpu.reg<s[22:23]>
    %156 = rrgpu.s_and_b64 %153, %55 : !rrgpu.reg<s[8:9]>
    %157 = rrgpu.v_mad_u32_u24 %150, %43[9], %52 : !rrgpu.reg<v9>
    %158 = rrgpu.global_load_dword %157, %43[0:1] offset(0) alias(0) : !rrgpu.reg<v9>
    %159 = rrgpu.s_mov_b64 %156 : !rrgpu.reg<exec>
    %160 = rrgpu.v_mad_u32_u24 %152, %43[9], %52 : !rrgpu.reg<v10>
    %161 = rrgpu.global_load_dword %160, %43[0:1] offset(0) alias(0) : !rrgpu.reg<v10>
    %162 = rrgpu.s_mov_b64 %154 : !rrgpu.reg<exec>
    %163 = rrgpu.s_and_b64 %57, %148 : !rrgpu.reg<s[18:19]>
    rrgpu.s_waitcnt vmcnt(0)
    rrgpu.ds_write_b32 %56, %158 offset(0) alias(2)
    %164 = rrgpu.s_mov_b64 %156 : !rrgpu.reg<exec>
    rrgpu.ds_write_b32 %56, %161 offset(544) alias(2)
    rrgpu.s_waitcnt lgkmcnt(0)
    rrgpu.s_barrier global_memory
    %165 = rrgpu.s_mov_b64 %155 : !rrgpu.reg<exec>
    %166 = rrgpu.v_mov_b32 %48 : !rrgpu.reg<v9>
    %167 = rrgpu.tuple %166 : !rrgpu.reg<v9>
    %168 = rrgpu.v_mov_b32 %54 : !rrgpu.reg<v10>
    %169 = rrgpu.tuple %168 : !rrgpu.reg<v10>
    %170 = rrgpu.s_and_saveexec_b64 %163 : !rrgpu.reg<s[22:23]>
    rrgpu.s_cbranch_execz to(9)
    rrgpu.label id(8)
    %171 = rrgpu.live_in : !rrgpu.reg<v9>
    %172 = rrgpu.live_in : !rrgpu.reg<v10>
    %173 = rrgpu.tuple %171 : !rrgpu.reg<v9>
    %174 = rrgpu.tuple %172 : !rrgpu.reg<v10>
    %175 = rrgpu.v_lshl_add_u32 %173, 2, %51 : !rrgpu.reg<v11>
    %176 = rrgpu.ds_read_b32 %175 offset(0) alias(2) : !rrgpu.reg<v11>
    %177 = rrgpu.v_add_u32 8, %173 : !rrgpu.reg<v9>
    %178 = rrgpu.v_mad_u32_u24 %174, %43[10], %149 : !rrgpu.reg<v12>
    %179 = rrgpu.v_add_u32 %46, %177 : !rrgpu.reg<v10>
    %180 = rrgpu.v_cmp_gt_u32 %43[7], %179 : !rrgpu.reg<s[8:9]>
    %181 = rrgpu.v_cmp_gt_u32 16, %177 : !rrgpu.reg<s[18:19]>
    %182 = rrgpu.s_and_b64 %181, %180 : !rrgpu.reg<s[20:21]>
    %183 = rrgpu.s_and_b64 %182, %148 : !rrgpu.reg<s[20:21]>
    rrgpu.s_waitcnt lgkmcnt(0)
    rrgpu.global_atomic_add_f32 %178, %176, %141 offset(0) alias(0)
    %184 = rrgpu.tuple %177 : !rrgpu.reg<v9>
    %185 = rrgpu.tuple %179 : !rrgpu.reg<v10>
    %186 = rrgpu.s_and_b64 %41, %183 : !rrgpu.reg<exec>
    rrgpu.s_cbranch_execnz to(8)
    rrgpu.label id(9)
    %187 = rrgpu.s_mov_b64 %170 : !rrgpu.reg<exec>
    %188 = rrgpu.live_in : !rrgpu.reg<v9>
    %189 = rrgpu.live_in : !rrgpu.reg<v10>
    rrgpu.s_barrier global_memory
    %190 = rrgpu.s_add_i32 %145, 16 : !rrgpu.reg<s2>
    rrgpu.s_cmp_lt_u32 %190, %43[6]
    %191 = rrgpu.tuple %190 : !rrgpu.reg<s2>
    rrgpu.s_cbranch_scc1 to(6)
    %192 = rrgpu.live_in : !rrgpu.reg<s2>
    rrgpu.label id(1)
  }
}

