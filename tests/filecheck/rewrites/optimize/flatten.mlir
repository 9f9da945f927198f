// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=tidy-constructs}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// A short branch becomes guards and a select.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=0
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=70
// CHECK-LABEL: rrexpr.kernel @short_branch 
// CHECK-NOT: scf.if
// CHECK: rrexpr.load {{.*}} if %below
// CHECK: rrexpr.store {{.*}} if %{{[0-9]+}}
// CHECK: rrexpr.select %below
// CHECK-NOT: scf.if
rrexpr.kernel @short_branch workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %below = rrexpr.cmp lt, %item, %n : ui32
  %r = scf.if %below -> (ui32) {
    %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
    scf.yield %x : ui32
  } else {
    rrexpr.store %n, %src[%item] : !rrexpr.ptr<ui32>, ui32
    scf.yield %lane : ui32
  }
  rrexpr.store %r, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// One that needs the whole wave stays, however short.
// launch: workgroups=2 dst=zeros:2048 n=0
// launch: workgroups=2 dst=zeros:2048 n=1
// CHECK-LABEL: rrexpr.kernel @convergent_branch 
// CHECK: scf.if
// CHECK: rrexpr.wave_reduce
rrexpr.kernel @convergent_branch workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %below = rrexpr.cmp lt, %group, %n : ui32
  scf.if %below {
    %x = rrexpr.wave_reduce add, %lane : ui32
    rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
  }
}

// -----

// The ranges decide this branch, so its arm loses it even though that holds a loop.
// launch: workgroups=2 dst=zeros:2048 n=3
// CHECK-LABEL: rrexpr.kernel @known_branch 
// CHECK-NOT: scf.if
// CHECK: rrexpr.for
rrexpr.kernel @known_branch workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %below = rrexpr.cmp lt, %lane, %c64 : ui32
  scf.if %below {
    rrexpr.for %i = %c0 to %n step %c1 : ui32 {
      rrexpr.store %i, %dst[%item] : !rrexpr.ptr<ui32>, ui32
    }
  }
}

// -----

// Unrolling the outer loop fixes the bounds of the inner. 0 + 0 + 1 + 0 + 1 + 2 is 4.
// launch: workgroups=2 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @triangle 
// CHECK-NOT: rrexpr.for
// CHECK: %[[SUM:.*]] = rrexpr.constant 4 : ui32
// CHECK: rrexpr.store %[[SUM]]
rrexpr.kernel @triangle workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %r = rrexpr.for %i = %c0 to %c4 step %c1 iter_args(%a = %c0) -> (ui32) : ui32 {
    %s = rrexpr.for %j = %c0 to %i step %c1 iter_args(%b = %a) -> (ui32) : ui32 {
      %more = rrexpr.add %b, %j : ui32
      rrexpr.yield %more : ui32
    }
    rrexpr.yield %s : ui32
  }
  rrexpr.store %r, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// Every lane has three trips, though each has its own counter.
// launch: workgroups=2 src=random:2048 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @strided 
// CHECK-NOT: rrexpr.for
// CHECK-COUNT-3: rrexpr.load
// CHECK-NOT: rrexpr.load
rrexpr.kernel @strided workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c192 = rrexpr.constant 192 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %r = rrexpr.for %i = %lane to %c192 step %c64 iter_args(%a = %c0) -> (ui32) : ui32 {
    %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
    %more = rrexpr.add %a, %x : ui32
    rrexpr.yield %more : ui32
  }
  rrexpr.store %r, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// With one element fewer, the last lane has two.
// launch: workgroups=2 src=random:2048 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @ragged 
// CHECK: rrexpr.for
rrexpr.kernel @ragged workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c191 = rrexpr.constant 191 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %r = rrexpr.for %i = %lane to %c191 step %c64 iter_args(%a = %c0) -> (ui32) : ui32 {
    %x = rrexpr.load %src[%i] : !rrexpr.ptr<ui32>, ui32
    %more = rrexpr.add %a, %x : ui32
    rrexpr.yield %more : ui32
  }
  rrexpr.store %r, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// A loop with at most one trip is a guard.
// launch: workgroups=2 dst=zeros:2048 n=0
// launch: workgroups=2 dst=zeros:2048 n=70
// launch: workgroups=2 dst=zeros:2048 n=1000
// CHECK-LABEL: rrexpr.kernel @one_trip 
// CHECK-NOT: rrexpr.for
// CHECK: rrexpr.store {{.*}} if
rrexpr.kernel @one_trip workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %c1000 = rrexpr.constant 1000 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  rrexpr.for %i = %item to %n step %c1000 : ui32 {
    rrexpr.store %i, %dst[%i] : !rrexpr.ptr<ui32>, ui32
  }
}

// -----

// A long loop stays.
// launch: workgroups=2 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @long 
// CHECK: rrexpr.for
rrexpr.kernel @long workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %c65 = rrexpr.constant 65 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  rrexpr.for %i = %c0 to %c65 step %c1 : ui32 {
    rrexpr.store %i, %dst[%item] : !rrexpr.ptr<ui32>, ui32
  }
}
