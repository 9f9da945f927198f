// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=promote}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// A place that only this loop touches stays in a register.
// launch: workgroups=1 a=random:1024 c=random:64 n=11
// launch: workgroups=1 a=random:64 c=random:64 n=0
// CHECK-LABEL: rrexpr.kernel @accumulated{{ }}
// CHECK: rrexpr.load
// CHECK: rrexpr.for {{.*}} iter_args
// CHECK: rrexpr.load
// CHECK-NOT: rrexpr.{{load|store}}
// CHECK: rrexpr.yield
// CHECK: rrexpr.store
rrexpr.kernel @accumulated workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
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

// Here the loop may read it through another index.
// launch: workgroups=1 a=random:1024 n=11
// CHECK-LABEL: rrexpr.kernel @read_elsewhere{{ }}
// CHECK: rrexpr.for
// CHECK: rrexpr.load
// CHECK: rrexpr.load
// CHECK: rrexpr.store
// CHECK: }
rrexpr.kernel @read_elsewhere workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 16] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.constant 16 : ui32
  %4 = rrexpr.mul %0, %3 : ui32
  %5 = rrexpr.constant 3 : ui32
  %6 = rrexpr.add %4, %5 : ui32
  rrexpr.for %7 = %1 to %n step %2 : ui32 {
    %8 = rrexpr.load %a[%6] : !rrexpr.ptr<ui32>, ui32
    %9 = rrexpr.add %4, %7 : ui32
    %10 = rrexpr.load %a[%9] : !rrexpr.ptr<ui32>, ui32
    %11 = rrexpr.add %8, %10 : ui32
    rrexpr.store %11, %a[%6] : !rrexpr.ptr<ui32>, ui32
  }
}

// -----

// A test that no trip changes leaves the loop.
// launch: workgroups=1 a=random:1024 n=11
// CHECK-LABEL: rrexpr.kernel @unswitched{{ }}
// CHECK: scf.if
// CHECK: rrexpr.for
// CHECK: rrexpr.store %{{[0-9]+}}, %{{[0-9]+}}[%{{[0-9]+}}] : 
rrexpr.kernel @unswitched workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" in [0, 16] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.constant 64 : ui32
  %4 = rrexpr.cmp lt, %0, %n : ui32
  rrexpr.for %5 = %1 to %n step %2 : ui32 {
    %6 = rrexpr.mul %5, %3 : ui32
    %7 = rrexpr.add %6, %0 : ui32
    rrexpr.store %5, %a[%7] if %4 : !rrexpr.ptr<ui32>, ui32
  }
}
