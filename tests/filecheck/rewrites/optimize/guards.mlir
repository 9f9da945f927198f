// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=tidy-again}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// What is stored only below `n` is compiled for the range of `n`.
// launch: workgroups=2 src=below:2000:128 dst=zeros:128 n=900
// CHECK-LABEL: rrexpr.kernel @guard 
// CHECK: rrexpr.assume %x in [0, 999]
rrexpr.kernel @guard workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c10 = rrexpr.constant 10 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  %below = rrexpr.cmp lt, %x, %n : ui32
  %q = rrexpr.div %x, %c10 : ui32
  rrexpr.store %q, %dst[%item] if %below : !rrexpr.ptr<ui32>, ui32
}

// -----

// Not so if it is also stored unguarded.
// launch: workgroups=2 src=below:2000:128 dst=zeros:128 n=900
// CHECK-LABEL: rrexpr.kernel @shared 
// CHECK-NOT: rrexpr.assume
rrexpr.kernel @shared workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c10 = rrexpr.constant 10 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  %below = rrexpr.cmp lt, %x, %n : ui32
  %q = rrexpr.div %x, %c10 : ui32
  rrexpr.store %q, %dst[%item] if %below : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %q, %src[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// An else arm knows that the condition is false.
// launch: workgroups=2 src=below:2000:128 dst=zeros:128 n=9
// CHECK-LABEL: rrexpr.kernel @else_arm 
// CHECK: scf.if
// CHECK: } else {
// CHECK-NEXT: rrexpr.assume %x in [0, 999]
rrexpr.kernel @else_arm workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c10 = rrexpr.constant 10 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c1000 = rrexpr.constant 1000 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  %above = rrexpr.cmp ge, %x, %c1000 : ui32
  scf.if %above {
    rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
  } else {
    %q = rrexpr.div %x, %c10 : ui32
    rrexpr.for %i = %c0 to %n step %c1 : ui32 {
      %y = rrexpr.xor %q, %i : ui32
      rrexpr.store %y, %dst[%item] : !rrexpr.ptr<ui32>, ui32
    }
  }
}

// -----

// Within a loop, its own test is true.
// launch: workgroups=2 dst=zeros:2048 n=0
// launch: workgroups=2 dst=zeros:2048 n=3
// CHECK-LABEL: rrexpr.kernel @repeated_test 
// CHECK-NOT: rrexpr.cmp
// CHECK: rrexpr.for
// CHECK-NOT: {{cmp| if }}
rrexpr.kernel @repeated_test workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  rrexpr.for %i = %c0 to %n step %c1 : ui32 {
    %below = rrexpr.cmp gt, %n, %i : ui32
    rrexpr.store %i, %dst[%item] if %below : !rrexpr.ptr<ui32>, ui32
  }
}
