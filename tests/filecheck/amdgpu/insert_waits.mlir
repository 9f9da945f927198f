// RUN: rr-opt %s --split-input-file -p rrgpu-insert-waits | filecheck %s

// One wait covers loads that were issued together. A store after them counts in vmcnt, and is not waited for.
// CHECK-LABEL: @gfx9
// CHECK:       rrgpu.s_load_dwordx2
// CHECK-NEXT:  rrgpu.s_waitcnt lgkmcnt(0)
// CHECK-NEXT:  rrgpu.global_load_dword
// CHECK-NEXT:  rrgpu.global_load_dword
// CHECK-NEXT:  rrgpu.global_store_dword
// CHECK-NEXT:  rrgpu.s_waitcnt vmcnt(1)
// CHECK-NEXT:  rrgpu.v_not_b32
// CHECK-NEXT:  rrgpu.v_not_b32
rrexpr.kernel @gfx9 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx942"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %arguments = rrgpu.live_in : !rrgpu.reg<s[0:1]>
  %p = rrgpu.s_load_dwordx2 %arguments, off alias(-1) : !rrgpu.reg<s[2:3]>
  %a = rrgpu.global_load_dword %i, %p : !rrgpu.reg<v1>
  %b = rrgpu.global_load_dword %i, %p offset(4) : !rrgpu.reg<v2>
  rrgpu.global_store_dword %i, %i, %p offset(8)
  %c = rrgpu.v_not_b32 %a : !rrgpu.reg<v1>
  %d = rrgpu.v_not_b32 %b : !rrgpu.reg<v2>
}

// -----

// Stores have a counter of their own, a load waits to overwrite another, and a store does not overtake a scalar load.
// CHECK-LABEL: @gfx12
// CHECK:       rrgpu.global_load_dword
// CHECK-NEXT:  rrgpu.s_wait_kmcnt 0
// CHECK-NEXT:  rrgpu.global_store_dword
// CHECK-NEXT:  rrgpu.s_wait_loadcnt 0
// CHECK-NEXT:  rrgpu.global_load_dword
rrexpr.kernel @gfx12 workgroup_size [64, 1, 1] attributes {rrgpu.target = "gfx1201"} {
  %i = rrgpu.live_in : !rrgpu.reg<v0>
  %p = rrgpu.live_in : !rrgpu.reg<s[0:1]>
  %n = rrgpu.s_load_dword %p, off : !rrgpu.reg<s2>
  %a = rrgpu.global_load_dword %i, %p : !rrgpu.reg<v1>
  rrgpu.global_store_dword %i, %i, %p
  %b = rrgpu.global_load_dword %i, %p : !rrgpu.reg<v1>
}
