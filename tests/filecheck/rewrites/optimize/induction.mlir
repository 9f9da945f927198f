// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=induction}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// An offset with a stride is carried, and each trip adds to it.
// launch: workgroups=1 a=below:9:1024 n=0 stride=70
// launch: workgroups=1 a=below:9:1024 n=9 stride=70
// CHECK-LABEL: rrexpr.kernel @strided{{ }}
// CHECK: rrexpr.for {{.*}} iter_args(%{{[0-9]+}} = %{{[0-9]+}}, [[AT:%[0-9]+]] = 
// CHECK-NOT: rrexpr.mul
// CHECK: rrexpr.add [[AT]],
// CHECK: rrexpr.yield
rrexpr.kernel @strided workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %0 = rrexpr.workitem_id x : ui32
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %stride = rrexpr.command_arg "stride" : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %1 = rrexpr.constant 0 : ui32
  %2 = rrexpr.constant 1 : ui32
  %3 = rrexpr.constant 63 : ui32
  %4 = rrexpr.mul %0, %0 : ui32
  %5 = rrexpr.for %6 = %1 to %n step %2 iter_args(%7 = %0) -> (ui32) : ui32 {
    %8 = rrexpr.and %7, %3 : ui32
    %9 = rrexpr.load %a[%8] : !rrexpr.ptr<ui32>, ui32
    %10 = rrexpr.mul %6, %stride : ui32
    %11 = rrexpr.add %10, %4 : ui32
    %12 = rrexpr.xor %9, %11 : ui32
    rrexpr.yield %12 : ui32
  }
  %13 = rrexpr.constant 900 : ui32
  %14 = rrexpr.add %0, %13 : ui32
  rrexpr.store %5, %a[%14] : !rrexpr.ptr<ui32>, ui32
}
