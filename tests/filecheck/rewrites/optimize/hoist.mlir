// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// Launch-time work goes to the host from inside any loop.
// launch: workgroups=2 dst=zeros:2048 n=5 a=900 b=7
// CHECK-LABEL: rrexpr.kernel @from_a_loop 
// CHECK: %[[Q:.*]] = rrexpr.div %a, %b
// CHECK-NEXT: rrexpr.define_arg {{.*}} = %[[Q]]
// CHECK: rrexpr.load_kernarg
// CHECK-NOT: rrexpr.div
// CHECK: rrexpr.for
// CHECK-NOT: {{div|kernarg}}
rrexpr.kernel @from_a_loop workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %a = rrexpr.command_arg "a" : ui32
  %b = rrexpr.command_arg "b" : ui32
  rrexpr.for %i = %c0 to %n step %c1 : ui32 {
    rrexpr.for %j = %i to %n step %c1 : ui32 {
      %q = rrexpr.div %a, %b : ui32
      %x = rrexpr.xor %q, %j : ui32
      rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
    }
  }
}
