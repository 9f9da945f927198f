// RUN: rr-opt %s --split-input-file -p 'rr-optimize{target=gfx942 until=regroup}' | filecheck %s
// tests/rewrites/optimize/test_steps.py runs these kernels too.

// Launch-time terms meet, so that the host adds them.
// launch: workgroups=2 dst=zeros:2048 a=5 b=9
// CHECK-LABEL: rrexpr.kernel @by_level 
// CHECK: %[[GPU:.*]] = rrexpr.add %lane, %row
// CHECK: %[[HOST:.*]] = rrexpr.add %a, %b
// CHECK: %z = rrexpr.add %[[GPU]], %[[HOST]]
rrexpr.kernel @by_level workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %a = rrexpr.command_arg "a" : ui32
  %b = rrexpr.command_arg "b" : ui32
  %x = rrexpr.add %lane, %a : ui32
  %row = rrexpr.mul %group, %b : ui32
  %y = rrexpr.add %x, %row : ui32
  %z = rrexpr.add %y, %b : ui32
  rrexpr.store %z, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// What a loop does not change is summed before it, though it is per lane and the counter is not.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=5
// CHECK-LABEL: rrexpr.kernel @by_depth 
// CHECK: rrexpr.mul %x, 
// CHECK: rrexpr.for
// CHECK-NEXT: %[[STEP:.*]] = rrexpr.mul %i, %n
// CHECK-NEXT: %z = rrexpr.add %[[STEP]], %
// CHECK-NEXT: rrexpr.atomic xor, %z
rrexpr.kernel @by_depth workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  rrexpr.for %i = %c0 to %n step %c1 : ui32 {
    %y = rrexpr.add %i, %x : ui32
    %row = rrexpr.mul %y, %n : ui32
    %moved = rrexpr.add %row, %lane : ui32
    %z = rrexpr.add %moved, %x : ui32
    %old = rrexpr.atomic xor, %z, %dst[%item] : !rrexpr.ptr<ui32>, ui32
    rrexpr.barrier
  }
}

// -----

// A sum in which the counter cancels is no use after the loop, except as it is without the counter.
// launch: workgroups=2 src=random:2048 dst=zeros:2048 n=5
// CHECK-LABEL: rrexpr.kernel @cancelled_counter 
// CHECK: rrexpr.for
// CHECK: }
// CHECK: rrexpr.store
rrexpr.kernel @cancelled_counter workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c0 = rrexpr.constant 0 : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %src = rrexpr.command_arg "src" : !rrexpr.ptr<ui32>
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %n = rrexpr.command_arg "n" in [0, 1000] : ui32
  %x = rrexpr.load %src[%item] : !rrexpr.ptr<ui32>, ui32
  rrexpr.for %i = %c0 to %n step %c1 : ui32 {
    %y = rrexpr.add %i, %x : ui32
    %ahead = rrexpr.add %y, %lane : ui32
    %z = rrexpr.sub %ahead, %i : ui32
    rrexpr.store %ahead, %src[%item] : !rrexpr.ptr<ui32>, ui32
    rrexpr.store %z, %dst[%item] : !rrexpr.ptr<ui32>, ui32
  }
  %more = rrexpr.add %x, %n : ui32
  %after = rrexpr.add %more, %lane : ui32
  rrexpr.store %after, %src[%item] : !rrexpr.ptr<ui32>, ui32
}

// -----

// In LDS the allocation and then the constant come last, where the instruction holds them.
// launch: workgroups=2 dst=zeros:2048
// CHECK-LABEL: rrexpr.kernel @lds 
// CHECK: %[[OFFSET:.*]] = rrexpr.shl %lane
// CHECK: %[[PLACE:.*]] = rrexpr.add %[[OFFSET]], %
// CHECK: %[[BYTES:.*]] = rrexpr.constant 256
// CHECK: rrexpr.add %[[PLACE]], %[[BYTES]]
rrexpr.kernel @lds workgroup_size [64, 1, 1] max_workgroups [1024, 1, 1] {
  %c64 = rrexpr.constant 64 : ui32
  %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<ui32>
  %lane = rrexpr.workitem_id x : ui32
  %group = rrexpr.workgroup_id x : ui32
  %first = rrexpr.mul %group, %c64 : ui32
  %item = rrexpr.add %first, %lane : ui32
  %tile = rrexpr.alloc_lds count 128 : !rrexpr.ptr<ui32, lds>
  %j = rrexpr.add %lane, %c64 : ui32
  rrexpr.store %item, %tile[%j] : !rrexpr.ptr<ui32, lds>, ui32
  %x = rrexpr.load %tile[%j] : !rrexpr.ptr<ui32, lds>, ui32
  rrexpr.store %x, %dst[%item] : !rrexpr.ptr<ui32>, ui32
}
