// RUN: rr-opt %s --split-input-file -p rrgpu-legalize,rrgpu-schedule | filecheck %s

// Only guarded lanes use the loads, so exec narrows once and for good, and nothing is zeroed. Both loads go first.
// CHECK-LABEL: @for_good
// CHECK:       %[[INSIDE:.*]] = rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.s_mov_b64 %[[INSIDE]] : !rrgpu.reg<exec>
// CHECK-NEXT:  rrgpu.global_load_dword %{{[0-9]+}}, %{{[0-9]+}} :
// CHECK-NEXT:  rrgpu.global_load_dword %{{[0-9]+}}, %{{[0-9]+}} offset(4) :
// CHECK-NEXT:  rrgpu.v_not_b32
// CHECK-NEXT:  rrgpu.v_add_u32
// CHECK-NEXT:  rrgpu.global_store_dword
// CHECK-NEXT:  }
rrexpr.kernel @for_good workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %inside = rrgpu.v_cmp_lt_u32 %i, 40 : !rrgpu.reg<sx2>
  %a = rrgpu.global_load_dword %i, %p old 0 if %inside : !rrgpu.reg<v>
  %not = rrgpu.v_not_b32 %a : !rrgpu.reg<v>
  %b = rrgpu.global_load_dword %i, %p old 0 if %inside offset(4) : !rrgpu.reg<v>
  %sum = rrgpu.v_add_u32 %not, %b : !rrgpu.reg<v>
  rrgpu.global_store_dword %i, %sum, %p if %inside
}

// -----

// Every lane stores, so the old values are set first, and exec is saved once and goes from guard to guard.
// CHECK-LABEL: @restored
// CHECK-DAG:   rrgpu.v_mov_b32 0
// CHECK-DAG:   rrgpu.v_mov_b32 7
// CHECK:       %[[SAVED:.*]] = rrgpu.s_and_saveexec_b64
// CHECK-NEXT:  rrgpu.global_load_dword {{.*}} old
// CHECK-NEXT:  rrgpu.s_mov_b64 %{{.*}} : !rrgpu.reg<exec>
// CHECK-NEXT:  rrgpu.global_load_dword {{.*}} old
// CHECK-NEXT:  rrgpu.s_mov_b64 %[[SAVED]] : !rrgpu.reg<exec>
// CHECK-NEXT:  rrgpu.v_add_u32
rrexpr.kernel @restored workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %low = rrgpu.v_cmp_lt_u32 %i, 40 : !rrgpu.reg<sx2>
  %a = rrgpu.global_load_dword %i, %p old 0 if %low : !rrgpu.reg<v>
  %high = rrgpu.v_cmp_gt_u32 %i, 20 : !rrgpu.reg<sx2>
  %b = rrgpu.global_load_dword %i, %p old 7 if %high offset(4) : !rrgpu.reg<v>
  %sum = rrgpu.v_add_u32 %a, %b : !rrgpu.reg<v>
  rrgpu.global_store_dword %i, %sum, %p
}

// -----

// On gfx12, comparisons that only exec needs write it directly.
// CHECK-LABEL: @direct
// CHECK-NOT:   rrgpu.v_cmp_
// CHECK:       rrgpu.v_cmpx_gt_u32 40,
// CHECK-NEXT:  rrgpu.v_cmpx_lt_u32 20,
// CHECK-NEXT:  rrgpu.global_store_dword
rrexpr.kernel @direct workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %low = rrgpu.v_cmp_lt_u32 %i, 40 : !rrgpu.reg<s>
  %high = rrgpu.v_cmp_gt_u32 %i, 20 : !rrgpu.reg<s>
  %both = rrgpu.s_and_b32 %low, %high : !rrgpu.reg<s>
  rrgpu.global_store_dword %i, %i, %p if %both
}

// -----

// A mask is ready two instructions after its comparison: one comes from before, and one from after.
// CHECK-LABEL: @filled
// CHECK:       rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.v_{{not|bfrev}}_b32
// CHECK-NEXT:  rrgpu.v_{{not|bfrev}}_b32
// CHECK-NEXT:  rrgpu.v_cndmask_b32
rrexpr.kernel @filled workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %not = rrgpu.v_not_b32 %i : !rrgpu.reg<v>
  %low = rrgpu.v_cmp_lt_u32 %i, 40 : !rrgpu.reg<sx2>
  %chosen = rrgpu.v_cndmask_b32 %not, %i, %low : !rrgpu.reg<v>
  %reversed = rrgpu.v_bfrev_b32 %i : !rrgpu.reg<v>
  rrgpu.live_out %chosen, %reversed
}

// -----

// A load rises above a store of another alias class, but not above one of its own.
// CHECK-LABEL: @aliases
// CHECK:       rrgpu.global_load_dword {{.*}} alias(0)
// CHECK-NEXT:  rrgpu.global_load_dword {{.*}} alias(2)
// CHECK-NEXT:  rrgpu.global_store_dword {{.*}} alias(1)
// CHECK-NEXT:  rrgpu.global_load_dword {{.*}} alias(1)
rrexpr.kernel @aliases workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:11]>
  %a = rrgpu.global_load_dword %i, %p[0:1] alias(0) : !rrgpu.reg<v>
  rrgpu.global_store_dword %i, %a, %p[2:3] alias(1)
  %b = rrgpu.global_load_dword %i, %p[2:3] alias(1) : !rrgpu.reg<v>
  %c = rrgpu.global_load_dword %i, %p[4:5] alias(2) : !rrgpu.reg<v>
  rrgpu.live_out %b, %c
}

// -----

// A uniform condition reaches exec straight from SCC.
// CHECK-LABEL: @uniform
// CHECK:       %[[LOW:.*]] = rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.s_cmp_lt_u32
// CHECK-NEXT:  rrgpu.s_cselect_b64 %[[LOW]], 0 : !rrgpu.reg<exec>
// CHECK-NEXT:  rrgpu.global_store_dword
rrexpr.kernel @uniform workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %s = rrgpu.live_in : !rrgpu.reg<s[4:7]>
  %low = rrgpu.v_cmp_lt_u32 %i, 40 : !rrgpu.reg<sx2>
  rrgpu.s_cmp_lt_u32 %s[0], %s[1]
  %all = rrgpu.s_cselect_b64 -1, 0 : !rrgpu.reg<sx2>
  %both = rrgpu.s_and_b64 %low, %all : !rrgpu.reg<sx2>
  rrgpu.global_store_dword %i, %i, %s[2:3] if %both
}

// -----

// A guard that leaves lanes out of another is within it, so the load needs no old value and exec is never saved.
// CHECK-LABEL: @within
// CHECK:       %[[LOW:.*]] = rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.s_mov_b64 %[[LOW]] : !rrgpu.reg<exec>
// CHECK-NEXT:  %[[X:.*]] = rrgpu.global_load_dword %{{[0-9]+}}, %{{[0-9]+}} :
// CHECK-NEXT:  %[[ZERO:.*]] = rrgpu.v_cmp_eq_u32 0, %[[X]]
// CHECK-NEXT:  rrgpu.s_andn2_b64 %[[LOW]], %[[ZERO]] : !rrgpu.reg<exec>
// CHECK-NEXT:  rrgpu.global_store_dword
rrexpr.kernel @within workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %low = rrgpu.v_cmp_lt_u32 %i, 40 : !rrgpu.reg<sx2>
  %x = rrgpu.global_load_dword %i, %p old 0 if %low : !rrgpu.reg<v>
  %zero = rrgpu.v_cmp_eq_u32 %x, 0 : !rrgpu.reg<sx2>
  %rest = rrgpu.s_andn2_b64 %low, %zero : !rrgpu.reg<sx2>
  rrgpu.global_store_dword %i, %i, %p if %rest
}
