// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=versions}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// The host finds out whether offsets fit a word, and whether the buffers are apart.
// launch: workgroups=1 a=random:1024 c=random:64 n=11
// launch: workgroups=1 a=random:64 c=random:64 n=0
// launch: workgroups=1 a=random:64 c=same:a n=1
// CHECK-LABEL: rrexpr.kernel @unpromised{{ }}
// CHECK: scf.if
// CHECK: rrexpr.assume_noalias %c
// CHECK: rrexpr.for {{.*}} : si64
// CHECK: } else {
// CHECK-NOT: assume_noalias
// CHECK: rrexpr.for
rrexpr.kernel @unpromised workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : si64
  %1 = rrexpr.convert %0 : ui32 to si64
  %2 = rrexpr.constant 0 : si64
  %3 = rrexpr.constant 1 : si64
  %4 = rrexpr.mul %1, %n : si64
  rrexpr.for %5 = %2 to %n step %3 : si64 {
    %6 = rrexpr.load %c[%1] : !rrexpr.ptr<ui32>, si64
    %7 = rrexpr.add %4, %5 : si64
    %8 = rrexpr.load %a[%7] : !rrexpr.ptr<ui32>, si64
    %9 = rrexpr.add %6, %8 : ui32
    rrexpr.store %9, %c[%1] : !rrexpr.ptr<ui32>, si64
  }
}

// -----

// With the promises made, one version is enough.
// launch: workgroups=1 a=random:1024 c=random:64 n=11
// launch: workgroups=1 a=random:64 c=random:64 n=0
// CHECK-LABEL: rrexpr.kernel @promised{{ }}
// CHECK-NOT: scf.if
// CHECK: rrexpr.for
// CHECK-NOT: rrexpr.for
rrexpr.kernel @promised workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" noalias : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" noalias : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.mul %0, %n : ui32
  rrexpr.for %4 = %1 to %n step %2 : ui32 {
    %5 = rrexpr.load %c[%0] : !rrexpr.ptr<ui32>, ui32
    %6 = rrexpr.add %3, %4 : ui32
    %7 = rrexpr.load %a[%6] : !rrexpr.ptr<ui32>, ui32
    %8 = rrexpr.add %5, %7 : ui32
    rrexpr.store %8, %c[%0] : !rrexpr.ptr<ui32>, ui32
  }
}

// -----

// The host cannot tell how far a gather reaches, so the buffers may overlap.
// launch: workgroups=1 a=below:64:1024 c=below:64:64 n=11
// CHECK-LABEL: rrexpr.kernel @gathered{{ }}
// CHECK-NOT: assume_noalias
// CHECK: rrexpr.store
rrexpr.kernel @gathered workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %c = rrexpr.command_arg "c" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  rrexpr.for %3 = %1 to %n step %2 : ui32 {
    %4 = rrexpr.load %c[%0] : !rrexpr.ptr<ui32>, ui32
    %5 = rrexpr.load %a[%3] : !rrexpr.ptr<ui32>, ui32
    %6 = rrexpr.add %5, %0 : ui32
    %7 = rrexpr.load %a[%6] : !rrexpr.ptr<ui32>, ui32
    %8 = rrexpr.add %4, %7 : ui32
    rrexpr.store %8, %c[%0] : !rrexpr.ptr<ui32>, ui32
  }
}
