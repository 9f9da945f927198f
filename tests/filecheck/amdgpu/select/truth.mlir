// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// Truth values are lane masks, which the scalar unit joins.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @masks{{ }}
// CHECK: rrgpu.v_cmp_lt_u32
// CHECK: rrgpu.v_cmp_gt_u32
// GFX942: rrgpu.s_and_b64
// GFX1201: rrgpu.s_and_b32
// CHECK: rrgpu.v_cndmask_b32
rrexpr.kernel @masks workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.constant 64 : ui32
  %3 = rrexpr.add %0, %2 : ui32
  %4 = rrexpr.load %a[%3] : !rrexpr.ptr<ui32>, ui32
  %5 = rrexpr.cmp lt, %1, %4 : ui32
  %6 = rrexpr.cmp gt, %1, %0 : ui32
  %7 = rrexpr.and %5, %6 : i1
  %8 = rrexpr.select %7, %1, %4 : ui32
  rrexpr.store %8, %a[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A uniform choice goes through SCC.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @uniform_choice{{ }}
// CHECK: rrgpu.s_cmp_lt_u32
// CHECK: rrgpu.s_cselect_b32
// CHECK-NOT: v_cndmask
rrexpr.kernel @uniform_choice workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %1 = rrexpr.workgroup_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %2 = rrexpr.constant 3 : ui32
  %3 = rrexpr.cmp lt, %1, %2 : ui32
  %4 = rrexpr.constant 7 : ui32
  %5 = rrexpr.add %1, %4 : ui32
  %6 = rrexpr.constant 100 : ui32
  %7 = rrexpr.select %3, %5, %6 : ui32
  rrexpr.store %7, %a[%0] : !rrexpr.ptr<ui32>, ui32
}
