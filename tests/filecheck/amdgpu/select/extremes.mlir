// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942},convert-rrexpr-to-rrgpu{target=gfx942},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX942
// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx1201},convert-rrexpr-to-rrgpu{target=gfx1201},dce' \
// RUN:   | filecheck %s --check-prefixes=CHECK,GFX1201
// tests/amdgpu/select/test_pinned_forms.py runs these kernels too.

// Two maxima are one instruction, and so is a clamp between constants.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @of_three{{ }}
// CHECK: rrgpu.v_max3_f32
// CHECK: rrgpu.v_med3_f32
rrexpr.kernel @of_three workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<f32>, ui32
  %2 = rrexpr.constant 64 : ui32
  %3 = rrexpr.add %0, %2 : ui32
  %4 = rrexpr.load %a[%3] : !rrexpr.ptr<f32>, ui32
  %5 = rrexpr.max %1, %4 : f32
  %6 = rrexpr.constant 128 : ui32
  %7 = rrexpr.add %0, %6 : ui32
  %8 = rrexpr.load %a[%7] : !rrexpr.ptr<f32>, ui32
  %9 = rrexpr.max %5, %8 : f32
  %10 = rrexpr.constant 3.0 : f32
  %11 = rrexpr.mul %9, %10 : f32
  %12 = rrexpr.constant -1.0 : f32
  %13 = rrexpr.max %11, %12 : f32
  %14 = rrexpr.constant 6.0 : f32
  %15 = rrexpr.min %13, %14 : f32
  rrexpr.store %15, %a[%0] : !rrexpr.ptr<f32>, ui32
}

// -----

// A median would turn a NaN into the lower bound, where this order gives the upper one.
// launch: workgroups=1 a=random:256
// CHECK-LABEL: rrexpr.kernel @upper_bound_first{{ }}
// CHECK-NOT: v_med3
// CHECK: rrgpu.global_store_dword
rrexpr.kernel @upper_bound_first workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<f32>, ui32
  %2 = rrexpr.constant 6.0 : f32
  %3 = rrexpr.min %1, %2 : f32
  %4 = rrexpr.constant -1.0 : f32
  %5 = rrexpr.max %3, %4 : f32
  rrexpr.store %5, %a[%0] : !rrexpr.ptr<f32>, ui32
}

// -----

// Saturation keeps a NaN.
// launch: workgroups=1 a=random:256 b=zeros:64
// CHECK-LABEL: rrexpr.kernel @saturated{{ }}
// GFX942: rrgpu.v_med3_f32
// GFX942: rrgpu.v_cndmask_b32
// GFX1201: rrgpu.v_maximumminimum_f32
// CHECK: rrgpu.v_cvt_f16_f32
rrexpr.kernel @saturated workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<f32>
  %b = rrexpr.command_arg "b" : !rrexpr.ptr<f16>
  %1 = rrexpr.load %a[%0] : !rrexpr.ptr<f32>, ui32
  %2 = rrexpr.constant 20000.0 : f32
  %3 = rrexpr.mul %1, %2 : f32
  %4 = rrexpr.convert %3 saturate : f32 to f16
  rrexpr.store %4, %b[%0] : !rrexpr.ptr<f16>, ui32
}
