// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// A shift and a sum are one instruction.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @fused{{ }}
// CHECK: rrgpu.v_lshl_add_u32 %{{[0-9]+}}, 3, 
rrexpr.kernel @fused workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.constant 3 : ui32
  %3 = rrexpr.shl %1, %2 : ui32, ui32
  %4 = rrexpr.constant 64 : ui32
  %5 = rrexpr.add %0, %4 : ui32
  %6 = rrexpr.load %a[%5] : !rrexpr.ptr<ui32>, ui32
  %7 = rrexpr.add %3, %6 : ui32
  rrexpr.store %7, %a[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Factors of 24 bits take the fast multiplier.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @short_product{{ }}
// CHECK: rrgpu.v_mul_u32_u24
// CHECK-NOT: v_mul_lo_u32
rrexpr.kernel @short_product workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.constant 8 : ui32
  %3 = rrexpr.lshr %1, %2 : ui32, ui32
  %4 = rrexpr.constant 64 : ui32
  %5 = rrexpr.add %0, %4 : ui32
  %6 = rrexpr.load %a[%5] : !rrexpr.ptr<ui32>, ui32
  %7 = rrexpr.constant 9 : ui32
  %8 = rrexpr.lshr %6, %7 : ui32, ui32
  %9 = rrexpr.mul %3, %8 : ui32
  rrexpr.store %9, %a[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// One bit more does not.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @long_product{{ }}
// CHECK: rrgpu.v_mul_lo_u32
rrexpr.kernel @long_product workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.constant 7 : ui32
  %3 = rrexpr.lshr %1, %2 : ui32, ui32
  %4 = rrexpr.constant 64 : ui32
  %5 = rrexpr.add %0, %4 : ui32
  %6 = rrexpr.load %a[%5] : !rrexpr.ptr<ui32>, ui32
  %7 = rrexpr.constant 9 : ui32
  %8 = rrexpr.lshr %6, %7 : ui32, ui32
  %9 = rrexpr.mul %3, %8 : ui32
  rrexpr.store %9, %a[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Uniform values stay on the scalar unit.
// launch: workgroups=1 a=random:256 n=77
// CHECK-LABEL: rrexpr.kernel @uniform{{ }}
// CHECK: rrgpu.s_mul_i32
// CHECK-NOT: v_mul
rrexpr.kernel @uniform workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %1 = rrexpr.workgroup_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  %2 = rrexpr.mul %1, %n : ui32
  %3 = rrexpr.constant 9 : ui32
  %4 = rrexpr.xor %2, %3 : ui32
  rrexpr.store %4, %a[%0] : !rrexpr.ptr<ui32>, ui32
}
