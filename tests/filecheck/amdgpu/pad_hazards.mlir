// RUN: rr-opt %s --split-input-file -p rrgpu-pad-hazards | filecheck %s

// CHECK-LABEL: @gfx942
// CHECK:       rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.s_nop 1
// CHECK-NEXT:  rrgpu.v_cndmask_b32
// CHECK-NEXT:  rrgpu.v_rcp_f32
// CHECK-NEXT:  rrgpu.s_nop 0
// CHECK-NEXT:  rrgpu.v_not_b32
// CHECK-NEXT:  rrgpu.s_nop 0
// CHECK-NEXT:  rrgpu.v_readfirstlane_b32
// CHECK-NEXT:  rrgpu.tuple
// CHECK-NEXT:  rrgpu.s_nop 4
// CHECK-NEXT:  rrgpu.global_load_dwordx4
// CHECK-NEXT:  rrgpu.s_nop 0
// CHECK-NEXT:  rrgpu.global_store_dwordx4
// CHECK-NEXT:  rrgpu.s_nop 1
// CHECK-NEXT:  rrgpu.v_mov_b32
rrexpr.kernel @gfx942 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %data = rrgpu.live_in : !rrgpu.reg<v[8:11]>
  %mask = rrgpu.v_cmp_gt_u32 5, %i : !rrgpu.reg<vcc>
  %a = rrgpu.v_cndmask_b32 0, %i, %mask : !rrgpu.reg<v1>
  %b = rrgpu.v_rcp_f32 %a : !rrgpu.reg<v1>
  %c = rrgpu.v_not_b32 %b : !rrgpu.reg<v1>
  %low = rrgpu.v_readfirstlane_b32 %c : !rrgpu.reg<s4>
  %p = rrgpu.tuple %low, off : !rrgpu.reg<s[4:5]>
  %d = rrgpu.global_load_dwordx4 %i, %p : !rrgpu.reg<v[4:7]>
  rrgpu.global_store_dwordx4 %i, %data, %p
  %e = rrgpu.v_mov_b32 0 : !rrgpu.reg<v9>
}

// -----

// An accumulator passes from one product to the next at once. Anything else waits for 8 passes and 3 more.
// CHECK-LABEL: @gfx90a
// CHECK:       rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.v_cndmask_b32
// CHECK-NEXT:  rrgpu.v_mfma
// CHECK-NEXT:  rrgpu.v_mfma
// CHECK-NEXT:  rrgpu.s_nop 10
// CHECK-NEXT:  rrgpu.v_not_b32
rrexpr.kernel @gfx90a workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx90a"} {
  %a = rrgpu.live_in : !rrgpu.reg<v[0:1]>
  %mask = rrgpu.v_cmp_gt_u32 5, %a[0] : !rrgpu.reg<vcc>
  %b = rrgpu.v_cndmask_b32 0, 1, %mask : !rrgpu.reg<v2>
  %c = rrgpu.v_mfma_f32_16x16x16_f16 %a, %a, 0 : !rrgpu.reg<v[4:7]>
  %d = rrgpu.v_mfma_f32_16x16x16_f16 %a, %a, %c : !rrgpu.reg<v[4:7]>
  %e = rrgpu.v_not_b32 %d[3] : !rrgpu.reg<v2>
}

// -----

// s5 is written after VALU has read s4, the other half of its pair.
// CHECK-LABEL: @gfx1201
// CHECK:       rrgpu.v_not_b32
// CHECK-NEXT:  rrgpu.s_mov_b32
// CHECK-NEXT:  rrgpu.s_wait_alu depctr_sa_sdst(0)
// CHECK-NEXT:  rrgpu.v_add_u32
// CHECK-NEXT:  rrgpu.s_delay_alu instid0(VALU_DEP_1)
// CHECK-NEXT:  rrgpu.v_not_b32
rrexpr.kernel @gfx1201 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %s = rrgpu.live_in : !rrgpu.reg<s4>
  %a = rrgpu.v_not_b32 %s : !rrgpu.reg<v1>
  %t = rrgpu.s_mov_b32 1 : !rrgpu.reg<s5>
  %b = rrgpu.v_add_u32 %t, %a : !rrgpu.reg<v1>
  %c = rrgpu.v_not_b32 %b : !rrgpu.reg<v1>
}

// -----

// The same holds for a write by VALU, where VALU is the reader.
// CHECK-LABEL: @gfx1200
// CHECK:       rrgpu.v_cmp_gt_u32
// CHECK-NEXT:  rrgpu.s_wait_alu depctr_va_sdst(0)
// CHECK-NEXT:  rrgpu.v_cndmask_b32
rrexpr.kernel @gfx1200 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1200"} {
  %s = rrgpu.live_in : !rrgpu.reg<s4>
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %mask = rrgpu.v_cmp_gt_u32 %s, %i : !rrgpu.reg<s5>
  %a = rrgpu.v_cndmask_b32 0, %i, %mask : !rrgpu.reg<v1>
}

// -----

// A page fault replays the loads of a run together, so none may overwrite the address of another.
// CHECK-LABEL: @replayed
// CHECK:       rrgpu.global_load_dword
// CHECK-NEXT:  rrgpu.global_load_dword
// CHECK-NEXT:  rrgpu.s_nop 0
// CHECK-NEXT:  rrgpu.global_load_dword
rrexpr.kernel @replayed workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %j = rrgpu.live_in : !rrgpu.reg<v1>
  %p = rrgpu.live_in : !rrgpu.reg<s[4:5]>
  %a = rrgpu.global_load_dword %i, %p : !rrgpu.reg<v2>
  %b = rrgpu.global_load_dword %j, %p : !rrgpu.reg<v3>
  %c = rrgpu.global_load_dword %j, %p offset(4) : !rrgpu.reg<v0>
}
