// RUN: rr-opt %s --split-input-file -p rrgpu-legalize | filecheck %s

// gfx9 reads one SGPR or literal an instruction, and a literal only as the first operand of a 4-byte encoding.
// CHECK-LABEL: @gfx9
// CHECK-NEXT:  %[[V:.*]] = rrgpu.live_in
// CHECK-NEXT:  %[[S:.*]] = rrgpu.live_in
// CHECK-NEXT:  %[[A:.*]] = rrgpu.v_subrev_u32 0x1234, %[[V]]
// CHECK-NEXT:  %[[K:.*]] = rrgpu.s_mov_b32 0x5678
// CHECK-NEXT:  rrgpu.v_mul_lo_u32 %[[K]], %[[A]]
// CHECK-NEXT:  %[[SHARED:.*]] = rrgpu.v_mov_b32 %[[S]][0]
// CHECK-NEXT:  rrgpu.v_add3_u32 %[[SHARED]], %[[S]][1], %[[V]]
// CHECK-NEXT:  rrgpu.v_add3_u32 %[[S]][2], %[[SHARED]], %[[A]]
// CHECK-NEXT:  rrgpu.v_fmamk_f32 %[[V]], 0x40490fdb, %[[A]]
// CHECK-NEXT:  rrgpu.live_out
rrexpr.kernel @gfx9 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %v = rrgpu.live_in : !rrgpu.reg<v0>
  %s = rrgpu.live_in : !rrgpu.reg<s[4:7]>
  %a = rrgpu.v_sub_u32 %v, 0x1234 : !rrgpu.reg<v>
  %b = rrgpu.v_mul_lo_u32 %a, 0x5678 : !rrgpu.reg<v>
  %c = rrgpu.v_add3_u32 %s[0], %s[1], %v : !rrgpu.reg<v>
  %d = rrgpu.v_add3_u32 %s[2], %s[0], %a : !rrgpu.reg<v>
  %e = rrgpu.v_fma_f32 %v, 0x40490fdb, %a : !rrgpu.reg<v>
  rrgpu.live_out %b, %c, %d, %e
}

// -----

// gfx12 reads two, and a literal anywhere. Equal instructions merge, and no comment is lost.
// CHECK-LABEL: @gfx12
// CHECK-NEXT:  %[[V:.*]] = rrgpu.live_in
// CHECK-NEXT:  %[[S:.*]] = rrgpu.live_in
// CHECK-NEXT:  %[[A:.*]] = rrgpu.v_add3_u32 %[[S]], 0x1234, %[[V]]
// CHECK-NEXT:  rrgpu.v_xor_b32 %[[A]], %[[A]] {comment = "again\0Aunused"}
// CHECK-NEXT:  rrgpu.live_out
rrexpr.kernel @gfx12 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %v = rrgpu.live_in : !rrgpu.reg<v0>
  %s = rrgpu.live_in : !rrgpu.reg<s4>
  %a = rrgpu.v_add3_u32 %s, 0x1234, %v : !rrgpu.reg<v>
  %b = rrgpu.v_add3_u32 %s, 0x1234, %v {comment = "again"} : !rrgpu.reg<v>
  %unused = rrgpu.v_not_b32 %b {comment = "unused"} : !rrgpu.reg<v>
  %c = rrgpu.v_xor_b32 %a, %b : !rrgpu.reg<v>
  rrgpu.live_out %c
}

// -----

// A scalar result that only a VGPR needs is computed there, if that takes no more moves.
// CHECK-LABEL: @folded
// CHECK-NEXT:  %[[S:.*]] = rrgpu.live_in
// CHECK-NEXT:  %[[SUM:.*]] = rrgpu.s_add_i32 %[[S]][0], %[[S]][1]
// CHECK-NEXT:  rrgpu.v_lshlrev_b32 2, %[[S]][0]
// CHECK-NEXT:  rrgpu.v_mov_b32 %[[SUM]]
// CHECK-NEXT:  rrgpu.global_store_dword
rrexpr.kernel @folded workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %s = rrgpu.live_in : !rrgpu.reg<s[4:7]>
  %offset = rrgpu.s_lshl_b32 %s[0], 2 : !rrgpu.reg<s>
  %sum = rrgpu.s_add_i32 %s[0], %s[1] : !rrgpu.reg<s>
  rrgpu.global_store_dword %offset, %sum, %s[2:3]
}
