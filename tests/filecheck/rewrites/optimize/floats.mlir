// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=floats}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// A comparison of a scaled small integer with a launch-time float is one of integers.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 p=0.3
// CHECK-LABEL: rrexpr.kernel @threshold 
// CHECK: rrexpr.load
// CHECK: rrexpr.cmp lt, {{.*}} : si32
// CHECK: rrexpr.store
rrexpr.kernel @threshold workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c1 = rrexpr.constant 1 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %p = rrexpr.command_arg "p" : f32
  %bits = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  %top = rrexpr.lshr %bits, %c8 : ui32, ui32
  %whole = rrexpr.convert %top : ui32 to f32
  %scale = rrexpr.constant 0.000000059604644775390625 : f32
  %unit = rrexpr.mul %whole, %scale : f32
  %keep = rrexpr.cmp lt, %unit, %p : f32
  rrexpr.store %c1, %dst[%item] if %keep : !rrexpr.ptr<ui32>, ui32
}

// -----

// With 25 bits the conversion rounds, so it stays.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 p=0.3
// CHECK-LABEL: rrexpr.kernel @rounded 
// CHECK: rrexpr.cmp lt, %unit, %p : f32
rrexpr.kernel @rounded workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c1 = rrexpr.constant 1 : ui32
  %c7 = rrexpr.constant 7 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %p = rrexpr.command_arg "p" : f32
  %bits = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  %top = rrexpr.lshr %bits, %c7 : ui32, ui32
  %whole = rrexpr.convert %top : ui32 to f32
  %scale = rrexpr.constant 0.000000059604644775390625 : f32
  %unit = rrexpr.mul %whole, %scale : f32
  %keep = rrexpr.cmp lt, %unit, %p : f32
  rrexpr.store %c1, %dst[%item] if %keep : !rrexpr.ptr<ui32>, ui32
}
