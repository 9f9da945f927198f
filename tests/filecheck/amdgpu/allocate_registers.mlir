// RUN: rr-opt %s --split-input-file -p rrgpu-allocate-registers | filecheck %s

// The parts of a tuple are computed in place, at an even register, and a register is reused after its last use.
// CHECK-LABEL: @in_place
// CHECK:       rrgpu.v_not_b32 {{.*}} : !rrgpu.reg<v2>
// CHECK-NEXT:  rrgpu.v_bfrev_b32 {{.*}} : !rrgpu.reg<v3>
// CHECK-NEXT:  rrgpu.tuple {{.*}} : !rrgpu.reg<v[2:3]>
// CHECK-NEXT:  rrgpu.v_lshlrev_b64 {{.*}} : !rrgpu.reg<v[0:1]>
rrexpr.kernel @in_place workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %low = rrgpu.v_not_b32 %i : !rrgpu.reg<v>
  %high = rrgpu.v_bfrev_b32 %i : !rrgpu.reg<v>
  %pair = rrgpu.tuple %low, %high : !rrgpu.reg<vx2>
  %shifted = rrgpu.v_lshlrev_b64 %i, %pair : !rrgpu.reg<vx2>
  rrgpu.live_out %shifted
}

// -----

// A comparison with a literal needs vcc. The second cannot have it, so its literal moves.
// CHECK-LABEL: @literals
// CHECK:       rrgpu.v_cmp_gt_u32 0x100, {{.*}} : !rrgpu.reg<vcc>
// CHECK-NEXT:  %[[K:.*]] = rrgpu.s_mov_b32 0x200
// CHECK:       rrgpu.v_cmp_gt_u32 %{{.*}} : !rrgpu.reg<s[0:1]>
rrexpr.kernel @literals workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %a = rrgpu.v_cmp_gt_u32 0x100, %i : !rrgpu.reg<sx2>
  %b = rrgpu.v_cmp_gt_u32 0x200, %i : !rrgpu.reg<sx2>
  %c = rrgpu.s_xor_b64 %a, %b : !rrgpu.reg<sx2>
  rrgpu.live_out %c
}

// -----

// gfx12 discards an unused carry, and writes next to a pair that VALU has not read.
// CHECK-LABEL: @unread_pairs
// CHECK:       rrgpu.s_mov_b32 5 : !rrgpu.reg<s0>
// CHECK-NEXT:  rrgpu.v_add_co_u32 {{.*}} : !rrgpu.reg<v0>, !rrgpu.reg<null>
// CHECK-NEXT:  rrgpu.s_mov_b32 6 : !rrgpu.reg<s2>
rrexpr.kernel @unread_pairs workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %five = rrgpu.s_mov_b32 5 : !rrgpu.reg<s>
  %a, %carry = rrgpu.v_add_co_u32 %five, %i : !rrgpu.reg<v>, !rrgpu.reg<s>
  %six = rrgpu.s_mov_b32 6 : !rrgpu.reg<s>
  %b = rrgpu.v_add_u32 %six, %a : !rrgpu.reg<v>
  rrgpu.live_out %b
}

// -----

// The halves of a pair get registers in different banks.
// CHECK-LABEL: @banks
// CHECK:       rrgpu.v_mul_f32 {{.*}} paired : !rrgpu.reg<v{{[024]}}>
// CHECK-NEXT:  rrgpu.v_add_f32 {{.*}} : !rrgpu.reg<v{{[135]}}>
rrexpr.kernel @banks workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %j = rrgpu.v_not_b32 %i : !rrgpu.reg<v>
  %a = rrgpu.v_mul_f32 %i, %i paired : !rrgpu.reg<v>
  %b = rrgpu.v_add_f32 %j, %j : !rrgpu.reg<v>
  rrgpu.live_out %a, %b, %j
}
