// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=words}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// Only the low word of this 64-bit mask and shift is read.
// launch: workgroups=2 src=random:2048 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @known_half 
// CHECK: %x = rrexpr.load
// CHECK-NOT: rrexpr.{{and|xor}} {{.*}} : ui64
// CHECK: rrexpr.store
rrexpr.kernel @known_half workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c8 = rrexpr.constant 8 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  %pair = rrexpr.concatenate %x, %item : (ui32, ui32) -> ui64
  %mask = rrexpr.constant 1099511627520 : ui64
  %kept = rrexpr.and %pair, %mask : ui64
  %moved = rrexpr.lshr %kept, %c8 : ui64, ui32
  %r = rrexpr.convert %moved : ui64 to ui32
  rrexpr.store %r, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}
