builtin.module {
  rrexpr.kernel @transpose workgroup_size [16, 8, 1] max_workgroups [256, 256, 1] attributes {rrgpu.target = "gfx1201", rrgpu.workgroup_ids = [0 : i64], rrgpu.last_workitem_id = 1 : i64, rrgpu.lds_size = 1088 : i64} launch {
    %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
    %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
    %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
    %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
    rrexpr.define_arg "src_0" = %src offset 0 : !rrexpr.ptr<f32>
    %0 = rrexpr.assume_noalias %dst : !rrexpr.ptr<f32>
    %1 = rrexpr.reinterpret %0 : !rrexpr.ptr<f32> to ui64
    rrexpr.define_arg "dst" = %1 offset 8 : ui64
    rrexpr.define_arg "rows_2" = %rows offset 16 : ui32
    rrexpr.define_arg "cols_3" = %cols offset 20 : ui32
    %2 = rrexpr.reinterpret %dst : !rrexpr.ptr<f32> to ui64
    %3 = rrexpr.reinterpret %src : !rrexpr.ptr<f32> to ui64
    %4 = rrexpr.sub %2, %3 : ui64
    %5 = rrexpr.constant 4294967295 : ui32
    %6 = rrexpr.add %rows, %5 : ui32
    %7 = rrexpr.mul %6, %cols : ui32
    %8 = rrexpr.constant 2 : ui32
    %9 = rrexpr.shl %7, %8 : ui32, ui32
    %10 = rrexpr.constant 16384 : ui32
    %11 = rrexpr.add %9, %10 : ui32
    %12 = rrexpr.convert %11 : ui32 to ui64
    %13 = rrexpr.cmp ge, %4, %12 : ui64
    %14 = rrexpr.sub %3, %2 : ui64
    %15 = rrexpr.add %cols, %5 : ui32
    %16 = rrexpr.mul %15, %rows : ui32
    %17 = rrexpr.add %rows, %16 : ui32
    %18 = rrexpr.shl %17, %8 : ui32, ui32
    %19 = rrexpr.constant 60 : ui32
    %20 = rrexpr.add %18, %19 : ui32
    %21 = rrexpr.convert %20 : ui32 to ui64
    %22 = rrexpr.cmp ge, %14, %21 : ui64
    %23 = rrexpr.and %13, %22 : i1
    %24 = rrexpr.constant 0 : ui32
    %25 = rrexpr.select %23, %5, %24 : ui32
    rrexpr.define_arg "dst_src_etc_test" = %25 offset 24 : ui32
    %26 = rrexpr.shl %rows, %8 : ui32, ui32
    rrexpr.define_arg "rows_times_4" = %26 offset 28 : ui32
    %27 = rrexpr.shl %cols, %8 : ui32, ui32
    rrexpr.define_arg "cols_times_4" = %27 offset 32 : ui32
    %28 = rrexpr.constant 16 : ui32
    %29 = rrexpr.max %rows, %28 : ui32
    %30 = rrexpr.constant 4294967280 : ui32
    %31 = rrexpr.add %29, %30 : ui32
    rrexpr.define_arg "max_rows_16_minus_16" = %31 offset 36 : ui32
    rrexpr.define_arg "dst_8" = %dst offset 40 : !rrexpr.ptr<f32>
    %32 = rrexpr.constant 15 : ui32
    %33 = rrexpr.add %cols, %32 : ui32
    %34 = rrexpr.div %33, %28 : ui32
    %35 = rrexpr.constant 1 : ui32
    rrexpr.workgroups %34, %35, %35 : ui32
  } execute {
    %36 = rrgpu.live_in : !rrgpu.reg<exec_lo>
    %37 = rrgpu.live_in : !rrgpu.reg<s[0:1]>
    %38 = rrgpu.s_load_dwordx16 %37, off offset(0) alias(-1) : !rrgpu.reg<s[4:19]>
    %39 = rrgpu.live_in : !rrgpu.reg<ttmp9>
    %40 = rrgpu.live_in : !rrgpu.reg<v0>
    %41 = rrgpu.v_and_b32 0x3ff, %40 : !rrgpu.reg<v1>
    %42 = rrgpu.v_lshrrev_b32 10, %40 : !rrgpu.reg<v0>
    %43 = rrgpu.s_lshl_b32 %39, 4 : !rrgpu.reg<s2>
    rrgpu.s_delay_alu instid0(VALU_DEP_2) instskip(SAME) instid1(SALU_CYCLE_1)
    %44 = rrgpu.v_add_u32 %43, %41 : !rrgpu.reg<v2>
    rrgpu.s_wait_kmcnt 0
    %45 = rrgpu.v_cmp_gt_u32 %38[5], %44 : !rrgpu.reg<s14>
    %46 = rrgpu.v_lshlrev_b32 2, %41 : !rrgpu.reg<v2>
    %47 = rrgpu.v_mul_u32_u24 0x44, %41 : !rrgpu.reg<v3>
    rrgpu.s_delay_alu instid0(VALU_DEP_2) instskip(SKIP_3) instid1(VALU_DEP_1)
    %48 = rrgpu.v_mad_u32_u24 %42, 0x44, %46 : !rrgpu.reg<v4>
    %49 = rrgpu.v_lshl_add_u32 %39, 6, %46 : !rrgpu.reg<v5>
    %50 = rrgpu.v_add_u32 8, %42 : !rrgpu.reg<v6>
    %51 = rrgpu.v_add_u32 %43, %42 : !rrgpu.reg<v7>
    %52 = rrgpu.v_cmp_gt_u32 %38[5], %51 : !rrgpu.reg<s15>
    rrgpu.s_cmp_lg_u32 %38[6], 0
    rrgpu.s_cbranch_scc0 to(0)
    %53 = rrgpu.live_in : !rrgpu.reg<exec_lo>
    %54 = rrgpu.v_cmp_gt_u32 %38[4], %42 : !rrgpu.reg<s10>
    %55 = rrgpu.v_mov_b32 0 paired : !rrgpu.reg<v8>
    %56 = rrgpu.v_mov_b32 0 : !rrgpu.reg<v9>
    %57 = rrgpu.v_cmp_gt_u32 %38[4], %50 : !rrgpu.reg<s16>
    %58 = rrgpu.s_and_b32 %54, %45 : !rrgpu.reg<s10>
    %59 = rrgpu.s_and_saveexec_b32 %58 : !rrgpu.reg<s10>
    %60 = rrgpu.v_mad_u32_u24 %42, %38[5], %43 : !rrgpu.reg<v10>
    rrgpu.s_delay_alu instid0(VALU_DEP_1)
    %61 = rrgpu.v_add_lshl_u32 %60, %41, 2 : !rrgpu.reg<v10>
    %62 = rrgpu.global_load_dword %61, %38[0:1] old %55 offset(0) alias(0) : !rrgpu.reg<v8>
    %63 = rrgpu.s_and_b32 %57, %45 : !rrgpu.reg<exec_lo>
    %64 = rrgpu.v_mad_u32_u24 %50, %38[5], %43 : !rrgpu.reg<v10>
    rrgpu.s_delay_alu instid0(VALU_DEP_1)
    %65 = rrgpu.v_add_lshl_u32 %64, %41, 2 : !rrgpu.reg<v10>
    %66 = rrgpu.global_load_dword %65, %38[0:1] old %56 offset(0) alias(0) : !rrgpu.reg<v9>
    %67 = rrgpu.s_mov_b32 %59 : !rrgpu.reg<exec_lo>
    %68 = rrgpu.tuple %62 : !rrgpu.reg<v8>
    %69 = rrgpu.tuple %66 : !rrgpu.reg<v9>
    %70 = rrgpu.s_mov_b32 0 : !rrgpu.reg<s16>
    %71 = rrgpu.tuple %70 : !rrgpu.reg<s16>
    rrgpu.s_wait_loadcnt 0
    rrgpu.label id(2)
    %72 = rrgpu.live_in : !rrgpu.reg<v8>
    %73 = rrgpu.live_in : !rrgpu.reg<v9>
    %74 = rrgpu.live_in : !rrgpu.reg<s16>
    %75 = rrgpu.tuple %72 : !rrgpu.reg<v8>
    %76 = rrgpu.tuple %73 : !rrgpu.reg<v9>
    %77 = rrgpu.tuple %74 : !rrgpu.reg<s16>
    %78 = rrgpu.live_in : !rrgpu.reg<exec_lo>
    %79 = rrgpu.v_cmp_lt_u32 %77, %38[9] : !rrgpu.reg<s18>
    %80 = rrgpu.v_mov_b32 0 paired : !rrgpu.reg<v10>
    %81 = rrgpu.v_mov_b32 0 : !rrgpu.reg<v11>
    %82 = rrgpu.v_add_u32 %77, %41 : !rrgpu.reg<v12>
    rrgpu.s_delay_alu instid0(VALU_DEP_1) instskip(SKIP_2) instid1(VALU_DEP_1)
    %83 = rrgpu.v_cmp_gt_u32 %38[4], %82 : !rrgpu.reg<s19>
    %84 = rrgpu.v_lshl_add_u32 %77, 2, %46 : !rrgpu.reg<v12>
    %85 = rrgpu.v_add_u32 %77, %42 : !rrgpu.reg<v13>
    %86 = rrgpu.v_cmp_gt_u32 %38[4], %85 : !rrgpu.reg<s20>
    %87 = rrgpu.v_add_u32 %77, %50 : !rrgpu.reg<v14>
    rrgpu.s_delay_alu instid0(VALU_DEP_1) instskip(SKIP_1) instid1(VALU_DEP_1)
    %88 = rrgpu.v_cmp_gt_u32 %38[4], %87 : !rrgpu.reg<s21>
    %89 = rrgpu.v_add_u32 16, %85 : !rrgpu.reg<v14>
    %90 = rrgpu.v_cmp_gt_u32 %38[4], %89 : !rrgpu.reg<s22>
    %91 = rrgpu.v_add_u32 24, %85 : !rrgpu.reg<v13>
    rrgpu.s_delay_alu instid0(VALU_DEP_1)
    %92 = rrgpu.v_cmp_gt_u32 %38[4], %91 : !rrgpu.reg<s23>
    %93 = rrgpu.s_and_b32 %90, %45 : !rrgpu.reg<s22>
    %94 = rrgpu.s_and_b32 %92, %45 : !rrgpu.reg<s23>
    %95 = rrgpu.s_and_b32 %86, %45 : !rrgpu.reg<s20>
    %96 = rrgpu.s_and_saveexec_b32 %95 : !rrgpu.reg<s20>
    rrgpu.ds_write_b32 %48, %75 offset(0) alias(2)
    %97 = rrgpu.s_and_b32 %79, %93 : !rrgpu.reg<exec_lo>
    %98 = rrgpu.v_mad_u32_u24 %89, %38[8], %49 : !rrgpu.reg<v8>
    %99 = rrgpu.global_load_dword %98, %38[0:1] old %80 offset(0) alias(0) : !rrgpu.reg<v10>
    %100 = rrgpu.s_and_b32 %88, %45 : !rrgpu.reg<exec_lo>
    rrgpu.ds_write_b32 %48, %76 offset(544) alias(2)
    %101 = rrgpu.s_and_b32 %79, %94 : !rrgpu.reg<exec_lo>
    %102 = rrgpu.v_mad_u32_u24 %91, %38[8], %49 : !rrgpu.reg<v8>
    %103 = rrgpu.global_load_dword %102, %38[0:1] old %81 offset(0) alias(0) : !rrgpu.reg<v11>
    rrgpu.s_wait_dscnt 0
    rrgpu.s_barrier_signal -1
    rrgpu.s_barrier_wait -1
    %104 = rrgpu.s_and_b32 %52, %83 : !rrgpu.reg<s18>
    %105 = rrgpu.s_mov_b32 %96 : !rrgpu.reg<exec_lo>
    %106 = rrgpu.v_mov_b32 %42 paired : !rrgpu.reg<v8>
    %107 = rrgpu.v_mov_b32 %51 : !rrgpu.reg<v9>
    %108 = rrgpu.tuple %106 : !rrgpu.reg<v8>
    %109 = rrgpu.tuple %107 : !rrgpu.reg<v9>
    %110 = rrgpu.s_and_saveexec_b32 %104 : !rrgpu.reg<s3>
    rrgpu.s_cbranch_execz to(5)
    rrgpu.label id(4)
    %111 = rrgpu.live_in : !rrgpu.reg<v8>
    %112 = rrgpu.live_in : !rrgpu.reg<v9>
    %113 = rrgpu.tuple %111 : !rrgpu.reg<v8>
    %114 = rrgpu.tuple %112 : !rrgpu.reg<v9>
    %115 = rrgpu.v_lshl_add_u32 %113, 2, %47 : !rrgpu.reg<v13>
    %116 = rrgpu.v_add_u32 8, %113 : !rrgpu.reg<v8>
    %117 = rrgpu.v_mad_u32_u24 %114, %38[7], %84 : !rrgpu.reg<v14>
    %118 = rrgpu.ds_read_b32 %115 offset(0) alias(2) : !rrgpu.reg<v13>
    %119 = rrgpu.v_add_u32 %43, %116 : !rrgpu.reg<v9>
    %120 = rrgpu.v_cmp_gt_u32 16, %116 : !rrgpu.reg<s18>
    rrgpu.s_delay_alu instid0(VALU_DEP_2)
    %121 = rrgpu.v_cmp_gt_u32 %38[5], %119 : !rrgpu.reg<s20>
    %122 = rrgpu.s_and_b32 %120, %121 : !rrgpu.reg<s18>
    %123 = rrgpu.s_and_b32 %122, %83 : !rrgpu.reg<s18>
    rrgpu.s_wait_dscnt 0
    rrgpu.global_atomic_add_f32 %117, %118, %38[2:3] offset(0) alias(1)
    %124 = rrgpu.tuple %116 : !rrgpu.reg<v8>
    %125 = rrgpu.tuple %119 : !rrgpu.reg<v9>
    %126 = rrgpu.s_and_b32 %36, %123 : !rrgpu.reg<exec_lo>
    rrgpu.s_cbranch_execnz to(4)
    rrgpu.label id(5)
    rrgpu.s_wait_alu depctr_sa_sdst(0)
    %127 = rrgpu.s_mov_b32 %110 : !rrgpu.reg<exec_lo>
    %128 = rrgpu.live_in : !rrgpu.reg<v8>
    %129 = rrgpu.live_in : !rrgpu.reg<v9>
    rrgpu.s_wait_loadcnt 0
    rrgpu.s_wait_storecnt 0
    rrgpu.s_barrier_signal -1 global_memory
    rrgpu.s_barrier_wait -1
    rrgpu.global_inv scope(SCOPE_SE)
    %130 = rrgpu.s_add_i32 %77, 16 : !rrgpu.reg<s16>
    rrgpu.s_wait_alu depctr_sa_sdst(0)
    rrgpu.s_cmp_lt_u32 %130, %38[4]
    %131 = rrgpu.v_mov_b32 %99 paired : !rrgpu.reg<v8>
    %132 = rrgpu.v_mov_b32 %103 : !rrgpu.reg<v9>
    %133 = rrgpu.tuple %131 : !rrgpu.reg<v8>
    %134 = rrgpu.tuple %132 : !rrgpu.reg<v9>
    %135 = rrgpu.tuple %130 : !rrgpu.reg<s16>
    rrgpu.s_cbranch_scc1 to(2)
    %136 = rrgpu.live_in : !rrgpu.reg<v8>
    %137 = rrgpu.live_in : !rrgpu.reg<v9>
    %138 = rrgpu.live_in : !rrgpu.reg<s16>
    rrgpu.s_endpgm
    rrgpu.label id(0)
    %139 = rrgpu.s_load_dwordx2 %37, off offset(40) alias(-1) : !rrgpu.reg<s[0:1]>
    %140 = rrgpu.s_mov_b32 0 : !rrgpu.reg<s6>
    %141 = rrgpu.tuple %140 : !rrgpu.reg<s6>
    rrgpu.s_wait_kmcnt 0
    rrgpu.label id(6)
    %142 = rrgpu.live_in : !rrgpu.reg<s6>
    %143 = rrgpu.tuple %142 : !rrgpu.reg<s6>
    %144 = rrgpu.live_in : !rrgpu.reg<exec_lo>
    %145 = rrgpu.v_add_u32 %143, %41 : !rrgpu.reg<v8>
    rrgpu.s_delay_alu instid0(VALU_DEP_1) instskip(SKIP_2) instid1(VALU_DEP_1)
    %146 = rrgpu.v_cmp_gt_u32 %38[4], %145 : !rrgpu.reg<s18>
    %147 = rrgpu.v_lshl_add_u32 %143, 2, %46 : !rrgpu.reg<v8>
    %148 = rrgpu.v_add_u32 %143, %42 : !rrgpu.reg<v9>
    %149 = rrgpu.v_cmp_gt_u32 %38[4], %148 : !rrgpu.reg<s19>
    %150 = rrgpu.v_add_u32 %143, %50 : !rrgpu.reg<v10>
    rrgpu.s_delay_alu instid0(VALU_DEP_1)
    %151 = rrgpu.v_cmp_gt_u32 %38[4], %150 : !rrgpu.reg<s20>
    %152 = rrgpu.s_and_b32 %149, %45 : !rrgpu.reg<s19>
    %153 = rrgpu.s_and_saveexec_b32 %152 : !rrgpu.reg<s21>
    %154 = rrgpu.s_and_b32 %151, %45 : !rrgpu.reg<s20>
    %155 = rrgpu.v_mad_u32_u24 %148, %38[8], %49 : !rrgpu.reg<v9>
    %156 = rrgpu.global_load_dword %155, %38[0:1] offset(0) alias(0) : !rrgpu.reg<v9>
    %157 = rrgpu.s_mov_b32 %154 : !rrgpu.reg<exec_lo>
    %158 = rrgpu.v_mad_u32_u24 %150, %38[8], %49 : !rrgpu.reg<v10>
    %159 = rrgpu.global_load_dword %158, %38[0:1] offset(0) alias(0) : !rrgpu.reg<v10>
    %160 = rrgpu.s_mov_b32 %152 : !rrgpu.reg<exec_lo>
    %161 = rrgpu.s_and_b32 %52, %146 : !rrgpu.reg<s19>
    rrgpu.s_wait_loadcnt 0
    rrgpu.ds_write_b32 %48, %156 offset(0) alias(2)
    %162 = rrgpu.s_mov_b32 %154 : !rrgpu.reg<exec_lo>
    rrgpu.ds_write_b32 %48, %159 offset(544) alias(2)
    rrgpu.s_wait_dscnt 0
    rrgpu.s_barrier_signal -1 global_memory
    rrgpu.s_barrier_wait -1
    rrgpu.global_inv scope(SCOPE_SE)
    %163 = rrgpu.s_mov_b32 %153 : !rrgpu.reg<exec_lo>
    %164 = rrgpu.v_mov_b32 %42 paired : !rrgpu.reg<v9>
    %165 = rrgpu.v_mov_b32 %51 : !rrgpu.reg<v10>
    %166 = rrgpu.tuple %164 : !rrgpu.reg<v9>
    %167 = rrgpu.tuple %165 : !rrgpu.reg<v10>
    %168 = rrgpu.s_and_saveexec_b32 %161 : !rrgpu.reg<s3>
    rrgpu.s_cbranch_execz to(9)
    rrgpu.label id(8)
    %169 = rrgpu.live_in : !rrgpu.reg<v9>
    %170 = rrgpu.live_in : !rrgpu.reg<v10>
    %171 = rrgpu.tuple %169 : !rrgpu.reg<v9>
    %172 = rrgpu.tuple %170 : !rrgpu.reg<v10>
    %173 = rrgpu.v_lshl_add_u32 %171, 2, %47 : !rrgpu.reg<v11>
    %174 = rrgpu.v_add_u32 8, %171 : !rrgpu.reg<v9>
    %175 = rrgpu.v_mad_u32_u24 %172, %38[7], %147 : !rrgpu.reg<v12>
    %176 = rrgpu.ds_read_b32 %173 offset(0) alias(2) : !rrgpu.reg<v11>
    %177 = rrgpu.v_add_u32 %43, %174 : !rrgpu.reg<v10>
    %178 = rrgpu.v_cmp_gt_u32 16, %174 : !rrgpu.reg<s19>
    rrgpu.s_delay_alu instid0(VALU_DEP_2)
    %179 = rrgpu.v_cmp_gt_u32 %38[5], %177 : !rrgpu.reg<s20>
    %180 = rrgpu.s_and_b32 %178, %179 : !rrgpu.reg<s19>
    %181 = rrgpu.s_and_b32 %180, %146 : !rrgpu.reg<s19>
    rrgpu.s_wait_dscnt 0
    rrgpu.global_atomic_add_f32 %175, %176, %139 offset(0) alias(0)
    %182 = rrgpu.tuple %174 : !rrgpu.reg<v9>
    %183 = rrgpu.tuple %177 : !rrgpu.reg<v10>
    %184 = rrgpu.s_and_b32 %36, %181 : !rrgpu.reg<exec_lo>
    rrgpu.s_cbranch_execnz to(8)
    rrgpu.label id(9)
    rrgpu.s_wait_alu depctr_sa_sdst(0)
    %185 = rrgpu.s_mov_b32 %168 : !rrgpu.reg<exec_lo>
    %186 = rrgpu.live_in : !rrgpu.reg<v9>
    %187 = rrgpu.live_in : !rrgpu.reg<v10>
    rrgpu.s_wait_storecnt 0
    rrgpu.s_barrier_signal -1 global_memory
    rrgpu.s_barrier_wait -1
    rrgpu.global_inv scope(SCOPE_SE)
    %188 = rrgpu.s_add_i32 %143, 16 : !rrgpu.reg<s6>
    rrgpu.s_wait_alu depctr_sa_sdst(0)
    rrgpu.s_cmp_lt_u32 %188, %38[4]
    %189 = rrgpu.tuple %188 : !rrgpu.reg<s6>
    rrgpu.s_cbranch_scc1 to(6)
    %190 = rrgpu.live_in : !rrgpu.reg<s6>
    rrgpu.label id(1)
  }
}

