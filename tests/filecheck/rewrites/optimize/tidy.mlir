// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=tidy}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// A signed 64-bit division of a small natural number is a shift of a word, and its mask does nothing.
// launch: workgroups=2 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @unsigned_words 
// CHECK-NOT: {{\.div|\.and|si64}}
// CHECK: rrexpr.lshr %lane, {{.*}} : ui32, ui32
// CHECK-NOT: {{\.div|\.and|si64}}
rrexpr.kernel @unsigned_words workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %w8 = rrexpr.constant 8 : si64
  %w255 = rrexpr.constant 255 : si64
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %wide = rrexpr.convert %lane : ui32 to si64
  %q = rrexpr.div %wide, %w8 : si64
  %masked = rrexpr.and %q, %w255 : si64
  %r = rrexpr.convert %masked : si64 to ui32
  rrexpr.store %r, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// An index joins a pointer to LDS in 32 bits.
// launch: workgroups=2 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @lds_address 
// CHECK: rrexpr.reinterpret %tile : !rrexpr.ptr<ui32, lds> to ui32
// CHECK: rrexpr.shl %lane
rrexpr.kernel @lds_address workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %tile = rrexpr.alloc_lds count 64 : !rrexpr.ptr<ui32, lds>
  rrexpr.store %item, %tile[%lane] : !rrexpr.ptr<ui32, lds>, ui32
  %x = rrexpr.load %tile[%lane] : !rrexpr.ptr<ui32, lds>, ui32
  rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}
