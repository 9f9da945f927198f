// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=unroll}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// Eight trips' loads go first. The rest is four trips, and then three, two or one.
// launch: workgroups=1 a=random:2048 c=zeros:64 n=0
// launch: workgroups=1 a=random:2048 c=zeros:64 n=1
// launch: workgroups=1 a=random:2048 c=zeros:64 n=2
// launch: workgroups=1 a=random:2048 c=zeros:64 n=3
// launch: workgroups=1 a=random:2048 c=zeros:64 n=4
// launch: workgroups=1 a=random:2048 c=zeros:64 n=7
// launch: workgroups=1 a=random:2048 c=zeros:64 n=8
// launch: workgroups=1 a=random:2048 c=zeros:64 n=23
// CHECK-LABEL: rrexpr.kernel @batches{{ }}
// CHECK: rrexpr.for
// CHECK-COUNT-8: rrexpr.load
// CHECK: rrexpr.yield
// CHECK: scf.if
// CHECK-COUNT-4: rrexpr.load
// CHECK: scf.yield
// CHECK-NOT: rrexpr.for
rrexpr.kernel @batches workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" noalias : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.constant 3 : ui32
  %4 = rrexpr.constant 64 : ui32
  %5 = rrexpr.for %6 = %1 to %n step %2 iter_args(%7 = %0) -> (ui32) : ui32 {
    %8 = rrexpr.mul %7, %3 : ui32
    %9 = rrexpr.mul %6, %4 : ui32
    %10 = rrexpr.add %9, %0 : ui32
    %11 = rrexpr.load %a[%10] : !rrexpr.ptr<ui32>, ui32
    %12 = rrexpr.add %8, %11 : ui32
    rrexpr.yield %12 : ui32
  }
  rrexpr.store %5, %c[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Each load needs the one before it, so a batch would gain nothing.
// launch: workgroups=1 a=below:64:64 c=zeros:64 n=9
// CHECK-LABEL: rrexpr.kernel @chased{{ }}
// CHECK: rrexpr.for
// CHECK: rrexpr.load
// CHECK-NOT: rrexpr.load
rrexpr.kernel @chased workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" noalias : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.for %4 = %1 to %n step %2 iter_args(%5 = %0) -> (ui32) : ui32 {
    %6 = rrexpr.load %a[%5] : !rrexpr.ptr<ui32>, ui32
    rrexpr.yield %6 : ui32
  }
  rrexpr.store %3, %c[%0] : !rrexpr.ptr<ui32>, ui32
}
