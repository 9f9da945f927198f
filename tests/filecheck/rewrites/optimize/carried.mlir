// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=tidy-again}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// The counter is a multiple of 4 below 1000, and `at` one of 8 below 1024. So neither mask does anything.
// launch: workgroups=2 dst=zeros:2048 n=0
// launch: workgroups=2 dst=zeros:2048 n=41
// CHECK-LABEL: rrexpr.kernel @ranges 
// CHECK: rrexpr.for
// CHECK: rrexpr.xor %{{i, %at|at, %i}}
// CHECK: %next = rrexpr.and
// CHECK-NOT: rrexpr.and
rrexpr.kernel @ranges workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c136 = rrexpr.constant 136 : ui32
  %c1016 = rrexpr.constant 1016 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %c1023 = rrexpr.constant 1023 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %r = rrexpr.for %i = %c0 to %n step %c4 iter_args(%at = %c0) -> (ui32) : ui32 {
    %a = rrexpr.and %i, %c1020 : ui32
    %b = rrexpr.and %at, %c1016 : ui32
    %x = rrexpr.xor %a, %b : ui32
    rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
    %moved = rrexpr.add %at, %c136 : ui32
    %next = rrexpr.and %moved, %c1023 : ui32
    rrexpr.yield %next : ui32
  }
}

// -----

// A value that keeps growing keeps its mask.
// launch: workgroups=2 dst=zeros:2048 n=41
// CHECK-LABEL: rrexpr.kernel @unbounded 
// CHECK: rrexpr.for
// CHECK: rrexpr.and %at
rrexpr.kernel @unbounded workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c136 = rrexpr.constant 136 : ui32
  %c1016 = rrexpr.constant 1016 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %r = rrexpr.for %i = %c0 to %n step %c4 iter_args(%at = %c0) -> (ui32) : ui32 {
    %b = rrexpr.and %at, %c1016 : ui32
    rrexpr.store %b, %dst[%item] : !rrexpr.ptr<ui32>, ui32
    %next = rrexpr.add %at, %c136 : ui32
    rrexpr.yield %next : ui32
  }
}

// -----

// The test of a loop bounds what it carries, and so its result.
// launch: workgroups=2 dst=zeros:2048 n=0
// launch: workgroups=2 dst=zeros:2048 n=9
// CHECK-LABEL: rrexpr.kernel @test_bounds 
// CHECK: scf.while
// CHECK-NOT: rrexpr.and
// CHECK: rrexpr.store
rrexpr.kernel @test_bounds workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c7 = rrexpr.constant 7 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c1023 = rrexpr.constant 1023 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %r = scf.while (%i = %c0) : (ui32) -> ui32 {
    %more = rrexpr.cmp lt, %i, %n : ui32
    scf.condition(%more) %i : ui32
  } do {
  ^bb0(%j: ui32):
    %next = rrexpr.add %j, %c7 : ui32
    scf.yield %next : ui32
  }
  %low = rrexpr.and %r, %c1023 : ui32
  rrexpr.store %low, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Nothing reads `dead`, and `fixed` never changes. The second loop does nothing.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=0
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=5
// CHECK-LABEL: rrexpr.kernel @dead_and_fixed 
// CHECK: rrexpr.for {{.*}} iter_args(%sum = %c0) -> (ui32)
// CHECK: rrexpr.xor %{{sum, %lane|lane, %sum}}
// CHECK-NOT: rrexpr.for
rrexpr.kernel @dead_and_fixed workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %r:3 = rrexpr.for %i = %c0 to %n step %c1 iter_args(%dead = %c0, %fixed = %lane, %sum = %c0) -> (ui32, ui32, ui32) : ui32 {
    %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
    %more = rrexpr.add %dead, %x : ui32
    %mixed = rrexpr.xor %sum, %fixed : ui32
    %next = rrexpr.add %mixed, %x : ui32
    rrexpr.yield %more, %fixed, %next : ui32, ui32, ui32
  }
  %unused = rrexpr.for %j = %c0 to %n step %c1 iter_args(%a = %c1) -> (ui32) : ui32 {
    %b = rrexpr.mul %a, %c3 : ui32
    rrexpr.yield %b : ui32
  }
  %both = rrexpr.add %r#1, %r#2 : ui32
  rrexpr.store %both, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A wide counter and a wide carried value that fit a word become words, with the arithmetic on them.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=-5
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=0
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=9
// CHECK-LABEL: rrexpr.kernel @narrow 
// CHECK: rrexpr.for {{.*}} -> (ui32) : ui32
// CHECK-NOT: rrexpr.xor {{.*}}64
// CHECK: rrexpr.yield
rrexpr.kernel @narrow workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %w0 = rrexpr.constant 0 : si64
  %w1 = rrexpr.constant 1 : si64
  %w1023 = rrexpr.constant 1023 : si64
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [-1000, 1000] : si64
  %r = rrexpr.for %i = %w0 to %n step %w1 iter_args(%at = %w0) -> (si64) : si64 {
    %moved = rrexpr.xor %at, %i : si64
    %next = rrexpr.and %moved, %w1023 : si64
    rrexpr.yield %next : si64
  }
  %x = rrexpr.load %src[%r] : !rrexpr.ptr<ui32>, si64
  rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// One that may pass 2^32 stays wide.
// launch: workgroups=2 dst=zeros:2048 n=4294967298
// CHECK-LABEL: rrexpr.kernel @wide 
// CHECK: rrexpr.for {{.*}} : si64
rrexpr.kernel @wide workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %w0 = rrexpr.constant 0 : si64
  %w2147483648 = rrexpr.constant 2147483648 : si64
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 5000000000] : si64
  rrexpr.for %i = %w0 to %n step %w2147483648 : si64 {
    %x = rrexpr.convert %i : si64 to ui32
    rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
  }
}
