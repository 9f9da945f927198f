// xDSL's own passes merge and erase what is pure, and nothing that depends on the active lanes or orders memory.
// RUN: rr-opt %s -p cse,dce | filecheck %s

func.func @across_lanes(%x: f32, %c: i1) -> (f32, f32, f32) {
  %square = rrexpr.mul %x, %x : f32
  %all = rrexpr.wave_reduce add, %square : f32
  %inner = scf.if %c -> (f32) {
    %again = rrexpr.mul %x, %x : f32
    %some = rrexpr.wave_reduce add, %again : f32
    scf.yield %some : f32
  } else {
    scf.yield %x : f32
  }
  func.return %square, %all, %inner : f32, f32, f32
}
// CHECK-LABEL: @across_lanes
// CHECK:       scf.if
// CHECK-NEXT:    %some = rrexpr.wave_reduce add, %square : f32

rrexpr.kernel @memory workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %a = rrexpr.alloc_lds count 64 : !rrexpr.ptr<ui32, lds>
  %b = rrexpr.alloc_lds count 64 : !rrexpr.ptr<ui32, lds>
  %before = rrexpr.load %a[%i] : !rrexpr.ptr<ui32, lds>, ui32
  rrexpr.barrier
  %after = rrexpr.load %a[%i] : !rrexpr.ptr<ui32, lds>, ui32
  %first = rrexpr.atomic add, %before, %b[%after] : !rrexpr.ptr<ui32, lds>, ui32
  %second = rrexpr.atomic add, %before, %b[%after] : !rrexpr.ptr<ui32, lds>, ui32
  rrexpr.for %idle = %i to %after step %i : ui32 {
    %unused = rrexpr.neg %idle : ui32
  }
  rrexpr.for %busy = %i to %after step %i : ui32 {
    rrexpr.store %busy, %a[%i] : !rrexpr.ptr<ui32, lds>, ui32
  }
}
// CHECK-LABEL: @memory
// CHECK:       %a = rrexpr.alloc_lds
// CHECK-NEXT:  %b = rrexpr.alloc_lds
// CHECK-NEXT:  %before = rrexpr.load
// CHECK-NEXT:  rrexpr.barrier
// CHECK-NEXT:  %after = rrexpr.load
// CHECK-NEXT:  %first = rrexpr.atomic
// CHECK-NEXT:  %second = rrexpr.atomic
// CHECK-NEXT:  rrexpr.for %busy
