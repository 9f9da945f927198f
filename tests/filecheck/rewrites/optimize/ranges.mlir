// RUN: rr-opt %s --split-input-file -p 'rr-compile{target=gfx942}' -t amdgpu-asm | filecheck %s
// tests/optimize/test_kernels.py runs these kernels too.

// 64-bit arithmetic whose result fits is done in 24 bits.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 n=1000
// CHECK-LABEL: narrowed:
// CHECK: v_mul_u32_u24
// CHECK: v_max_u32
// CHECK-NOT: {{64}}
// CHECK: s_endpgm
rrexpr.kernel @narrowed workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %n = rrexpr.command_arg "n" in [1, 4096] : si64
  %wide = rrexpr.convert %i : ui32 to si64
  %product = rrexpr.mul %wide, %n : si64
  %top = rrexpr.max %product, %n : si64
  %r = rrexpr.convert %top : si64 to ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A mask, a comparison and a choice that the range decides are gone.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64
// CHECK-LABEL: decided:
// CHECK-NOT: {{v_and|v_cmp|v_cndmask}}
// CHECK: s_endpgm
rrexpr.kernel @decided workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c255 = rrexpr.constant 255 : ui32
  %masked = rrexpr.and %i, %c255 : ui32
  %small = rrexpr.cmp lt, %masked, %c64 : ui32
  %r = rrexpr.select %small, %masked, %c255 : ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// The condition bounds an index from memory, so its offset fits a word.
// launch: workgroups=1,1,1 src=below:100:64 dst=zeros:64 table=random:70 n=70
// CHECK-LABEL: guarded:
// CHECK: v_cmp
// CHECK-NOT: v_mad_u64_u32
// CHECK: global_load_dword {{v[0-9]+}}, {{v[0-9]+}}, s[
rrexpr.kernel @guarded workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %table = rrexpr.command_arg "table" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [1, 4096] : ui32
  %inside = rrexpr.cmp lt, %x, %n : ui32
  %r = rrexpr.load %table[%x] if %inside : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// With no bound the offset could wrap, so the address has 64 bits.
// launch: workgroups=1,1,1 src=below:70:64 dst=zeros:64 table=random:70
// CHECK-LABEL: unguarded:
// CHECK: v_mad_u64_u32
// CHECK: global_load_dword {{.*}}, off
rrexpr.kernel @unguarded workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %table = rrexpr.command_arg "table" : !rrexpr.ptr<ui32>
  %r = rrexpr.load %table[%x] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}

// -----

// 0 <= x and x < n is one unsigned comparison.
// launch: workgroups=1,1,1 src=random:64 dst=zeros:64 n=1000000000
// CHECK-LABEL: two_sided:
// CHECK: v_cmp_{{lt|gt}}_u32
// CHECK-NOT: {{v_cmp}}
// CHECK: s_endpgm
rrexpr.kernel @two_sided workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
  %n = rrexpr.command_arg "n" : si32
  %zero = rrexpr.constant 0 : si32
  %signed = rrexpr.reinterpret %x : ui32 to si32
  %natural = rrexpr.cmp ge, %signed, %zero : si32
  %below = rrexpr.cmp lt, %signed, %n : si32
  %both = rrexpr.and %natural, %below : i1
  %r = rrexpr.convert %both : i1 to ui32
  rrexpr.store %r, %dst[%i] : !rrexpr.ptr<ui32>, ui32
}
