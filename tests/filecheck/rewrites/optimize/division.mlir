// RUN: rr-opt %s --split-input-file -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s
// tests/optimize/test_kernels.py runs these kernels too.

// A small dividend needs no shift.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 d=7
// CHECK-LABEL: lone_mul_hi:
// CHECK: v_mul_hi_u32 [[Q:v[0-9]+]]
// CHECK-NOT: v_lshr
// CHECK: global_store_dword {{v[0-9]+}}, [[Q]]
rrexpr.kernel @lone_mul_hi workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %d = rrexpr.command_arg "d" in [2, 4096] : ui32
  %r = rrexpr.div %i, %d : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A quotient and its remainder share one product.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 d=1000
// CHECK-LABEL: one_quotient:
// CHECK: v_mul_hi_u32
// CHECK-NOT: {{v_mul_hi|v_rcp}}
// CHECK: s_endpgm
rrexpr.kernel @one_quotient workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %d = rrexpr.command_arg "d" in [2, 65536] : ui32
  %one = rrexpr.constant 1 : ui32
  %half = rrexpr.lshr %x, %one : ui32, ui32
  %q = rrexpr.div %half, %d : ui32
  %m = rrexpr.rem %half, %d : ui32
  %r = rrexpr.xor %q, %m : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// (a * d + b) / d is a, where b is below d.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 d=100
// CHECK-LABEL: multiple_plus_small:
// CHECK-NOT: {{mul|mad}}
// CHECK: s_endpgm
rrexpr.kernel @multiple_plus_small workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %d = rrexpr.command_arg "d" in [64, 4096] : ui32
  %a = rrexpr.workgroup_id x : ui32
  %sum = rrexpr.mul_add %a, %d, %i : ui32
  %r = rrexpr.div %sum, %d : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// x / 49 / 4 is the x / 196 that is needed anyway.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64
// CHECK-LABEL: chain:
// CHECK: {{v_mul_hi_u32|v_mad_u64_u32}}
// CHECK-NOT: {{v_mul_hi|v_mad_u64}}
// CHECK: s_endpgm
rrexpr.kernel @chain workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %c49 = rrexpr.constant 49 : ui32
  %c196 = rrexpr.constant 196 : ui32
  %a = rrexpr.div %x, %c49 : ui32
  %b = rrexpr.div %x, %c196 : ui32
  %r = rrexpr.xor %a, %b : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A test of divisibility needs no quotient.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 d=6
// CHECK-LABEL: divisible:
// CHECK: v_mul_lo_u32
// CHECK-NOT: {{v_mul|v_mad|v_sub}}
// CHECK: s_endpgm
rrexpr.kernel @divisible workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %d = rrexpr.command_arg "d" in [1, 4096] : ui32
  %zero = rrexpr.constant 0 : ui32
  %m = rrexpr.rem %i, %d : ui32
  %divides = rrexpr.cmp eq, %m, %zero : ui32
  %r = rrexpr.convert %divides : i1 to ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// q * d + r is the dividend again, so nothing is divided.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 d=13
// CHECK-LABEL: recombined:
// CHECK-NOT: {{mul|mad}}
// CHECK: s_endpgm
rrexpr.kernel @recombined workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %d = rrexpr.command_arg "d" : ui32
  %q = rrexpr.div %x, %d : ui32
  %m = rrexpr.rem %x, %d : ui32
  %r = rrexpr.mul_add %q, %d, %m : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}
