// RUN: rr-opt %s --split-input-file -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s
// tests/optimize/test_kernels.py runs these kernels too.

// Launch-time terms on both sides of a per-lane one become one argument.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 a=5 b=9
// CHECK-LABEL: gathered:
// CHECK: v_add_u32
// CHECK-NOT: {{add}}
// CHECK: s_endpgm
rrexpr.kernel @gathered workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %a = rrexpr.command_arg "a" : ui32
  %b = rrexpr.command_arg "b" : ui32
  %left = rrexpr.add %a, %x : ui32
  %r = rrexpr.add %left, %b : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A launch-time offset joins the pointer, and a constant one the instruction.
// launch: workgroups=1,1,1 src=random:200 dst=zeros:64 skip=30
// CHECK-LABEL: immediate:
// CHECK-NOT: add
// CHECK: global_load_dword {{.*}} offset:400
rrexpr.kernel @immediate workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %skip = rrexpr.command_arg "skip" in [0, 1000] : ui32
  %c100 = rrexpr.constant 100 : ui32
  %moved = rrexpr.add %i, %skip : ui32
  %j = rrexpr.add %moved, %c100 : ui32
  %r = rrexpr.load %src[%j] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Neighbouring loads are one, and so are neighbouring stores.
// launch: workgroups=1,1,1 src=random:128 dst=zeros:128
// CHECK-LABEL: neighbours:
// CHECK: global_load_dwordx2
// CHECK-NOT: global_load
// CHECK: global_store_dwordx2
// CHECK-NOT: {{global_store}}
// CHECK: s_endpgm
rrexpr.kernel @neighbours workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %one = rrexpr.constant 1 : ui32
  %even = rrexpr.add %i, %i : ui32
  %odd = rrexpr.add %even, %one : ui32
  %a = rrexpr.load %src[%even] : !rrexpr.ptr<ui32>, ui32
  %b = rrexpr.load %src[%odd] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %a, %dst[%odd] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %b, %dst[%even] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A load between two stores may see the first, so they stay apart.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:128
// CHECK-LABEL: load_between:
// CHECK: global_store_dword v
// CHECK: global_load_dword
// CHECK: global_store_dword v
rrexpr.kernel @load_between workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %one = rrexpr.constant 1 : ui32
  %even = rrexpr.add %i, %i : ui32
  %odd = rrexpr.add %even, %one : ui32
  rrexpr.store %i, %dst[%even] : !rrexpr.ptr<ui32>, ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %x, %dst[%odd] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Float sums keep their order, though two of the terms are known at launch.
// launch: workgroups=1,1,1 p=random:64 a=100000000.0 b=-100000000.0
// CHECK-LABEL: floats_stay:
// CHECK-COUNT-2: v_add_f32
rrexpr.kernel @floats_stay workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
  %a = rrexpr.command_arg "a" : f32
  %b = rrexpr.command_arg "b" : f32
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %p[%i] : !rrexpr.ptr<f32>, ui32
  %left = rrexpr.add %x, %a : f32
  %r = rrexpr.add %left, %b : f32
  rrexpr.store %r, %p[%i] : !rrexpr.ptr<f32>, ui32
}
