// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=prefetch}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// A tile is loaded one trip ahead, if there is such a trip.
// launch: workgroups=1 a=random:1024 c=zeros:128 n=0
// launch: workgroups=1 a=random:1024 c=zeros:128 n=1
// launch: workgroups=1 a=random:1024 c=zeros:128 n=5
// CHECK-LABEL: rrexpr.kernel @ahead{{ }}
// CHECK: rrexpr.load {{.*}} : !rrexpr.ptr<ui32>,
// CHECK: rrexpr.for
// CHECK: rrexpr.store {{.*}} lds>
// CHECK: scf.if
// CHECK: rrexpr.load {{.*}} : !rrexpr.ptr<ui32>,
// CHECK: rrexpr.barrier
rrexpr.kernel @ahead workgroup_size [128, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" noalias : !rrexpr.ptr<ui32>
  %1 = rrexpr.alloc_lds count 128 align 64 : !rrexpr.ptr<ui32, lds>
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %2 = rrexpr.constant 0 : ui32
  %3 = rrexpr.constant 1 : ui32
  %4 = rrexpr.constant 128 : ui32
  %5 = rrexpr.constant 3 : ui32
  %6 = rrexpr.constant 127 : ui32
  %7 = rrexpr.sub %6, %0 : ui32
  %8 = rrexpr.for %9 = %2 to %n step %3 iter_args(%10 = %0) -> (ui32) : ui32 {
    %11 = rrexpr.mul %9, %4 : ui32
    %12 = rrexpr.add %11, %0 : ui32
    %13 = rrexpr.load %a[%12] : !rrexpr.ptr<ui32>, ui32
    rrexpr.store %13, %1[%0] : !rrexpr.ptr<ui32, lds>, ui32
    rrexpr.barrier
    %14 = rrexpr.mul %10, %5 : ui32
    %15 = rrexpr.load %1[%7] : !rrexpr.ptr<ui32, lds>, ui32
    %16 = rrexpr.add %14, %15 : ui32
    rrexpr.barrier
    rrexpr.yield %16 : ui32
  }
  rrexpr.store %8, %c[%0] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Here the trip writes what the next one loads.
// launch: workgroups=1 a=random:1024 c=zeros:128 n=0
// launch: workgroups=1 a=random:1024 c=zeros:128 n=1
// launch: workgroups=1 a=random:1024 c=zeros:128 n=5
// CHECK-LABEL: rrexpr.kernel @written{{ }}
// CHECK-NOT: rrexpr.load
// CHECK: rrexpr.for
// CHECK: rrexpr.load {{.*}} : !rrexpr.ptr<ui32>,
// CHECK: rrexpr.store {{.*}} lds>
rrexpr.kernel @written workgroup_size [128, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" noalias : !rrexpr.ptr<ui32>
  %1 = rrexpr.alloc_lds count 128 align 64 : !rrexpr.ptr<ui32, lds>
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %2 = rrexpr.constant 0 : ui32
  %3 = rrexpr.constant 1 : ui32
  %4 = rrexpr.constant 128 : ui32
  %5 = rrexpr.constant 3 : ui32
  %6 = rrexpr.constant 127 : ui32
  %7 = rrexpr.sub %6, %0 : ui32
  %8 = rrexpr.for %9 = %2 to %n step %3 iter_args(%10 = %0) -> (ui32) : ui32 {
    %11 = rrexpr.mul %9, %4 : ui32
    %12 = rrexpr.add %11, %0 : ui32
    %13 = rrexpr.load %a[%12] : !rrexpr.ptr<ui32>, ui32
    rrexpr.store %13, %1[%0] : !rrexpr.ptr<ui32, lds>, ui32
    rrexpr.barrier
    %14 = rrexpr.mul %10, %5 : ui32
    %15 = rrexpr.load %1[%7] : !rrexpr.ptr<ui32, lds>, ui32
    %16 = rrexpr.add %14, %15 : ui32
    %17 = rrexpr.add %11, %4 : ui32
    %18 = rrexpr.add %17, %0 : ui32
    rrexpr.store %16, %a[%18] : !rrexpr.ptr<ui32>, ui32
    rrexpr.barrier
    rrexpr.yield %16 : ui32
  }
  rrexpr.store %8, %c[%0] : !rrexpr.ptr<ui32>, ui32
}
