// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// An atomic returns the old value only if that is read.
// launch: workgroups=1 a=random:64 b=random:64
// CHECK-LABEL: rrexpr.kernel @returns{{ }}
// CHECK: rrgpu.global_atomic_add_rtn
// CHECK: rrgpu.global_atomic_umax {{.*}}
rrexpr.kernel @returns workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" noalias : !rrexpr.ptr<ui32>
  %1 = rrexpr.atomic add, %0, %a[%0] : !rrexpr.ptr<ui32>, ui32
  %2 = rrexpr.atomic max, %1, %b[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Where there is no instruction, a loop compares and swaps.
// launch: workgroups=1 a=random:64
// CHECK-LABEL: rrexpr.kernel @float_maximum{{ }}
// GFX942: rrgpu.loop
// GFX942: rrgpu.global_atomic_cmpswap_rtn
// GFX942: rrgpu.repeat
// GFX1201-NOT: rrgpu.loop
// GFX1201: rrgpu.global_atomic_max_f32
rrexpr.kernel @float_maximum workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %1 = rrexpr.convert %0 : ui32 to f32
  %2 = rrexpr.constant 30.0 : f32
  %3 = rrexpr.sub %1, %2 : f32
  %4 = rrexpr.atomic max, %3, %a[%0] : !rrexpr.ptr<f32>, ui32
}
