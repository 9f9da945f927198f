// RUN: rr-opt %s --split-input-file --verify-diagnostics -p rr-data-flow-tag-propagation | filecheck %s

// CHECK-LABEL: @resolved
// CHECK-NEXT: %[[SUM:.*]] = rrexpr.add %x, %x {comment = "stride"} : ui32
// CHECK-NEXT: %r = scf.if
// CHECK-NEXT: %square = rrexpr.mul %[[SUM]], %[[SUM]]
// CHECK-NOT: _tag
// CHECK: func.return
func.func @resolved(%x: ui32, %p: i1) -> ui32 {
  %one = rrexpr.dataflow_tag 1 : ui32
  %sum = rrexpr.add %one, %one : ui32
  rrexpr.define_tag 2 = %sum {comment = "stride"} : ui32
  rrexpr.define_tag 1 = %x : ui32
  %r = scf.if %p -> (ui32) {
    %two = rrexpr.dataflow_tag 2 : ui32
    %square = rrexpr.mul %two, %two : ui32
    scf.yield %square : ui32
  } else {
    scf.yield %x : ui32
  }
  func.return %r : ui32
}

// -----

// CHECK: error: tag 1 is not bound
func.func @unbound() -> ui32 {
  %r = rrexpr.dataflow_tag 1 : ui32
  func.return %r : ui32
}

// -----

// CHECK: error: tag 1 is read as ui32, but is si32
func.func @mismatch(%x: si32) -> ui32 {
  rrexpr.define_tag 1 = %x : si32
  %r = rrexpr.dataflow_tag 1 : ui32
  func.return %r : ui32
}

// -----

// CHECK: error: tag 1 is defined in terms of itself
func.func @cycle() -> ui32 {
  %r = rrexpr.dataflow_tag 1 : ui32
  %flipped = rrexpr.not %r : ui32
  rrexpr.define_tag 1 = %flipped : ui32
  func.return %r : ui32
}

// -----

// CHECK: error: tag 1 is bound twice
func.func @twice(%x: ui32, %y: ui32) {
  rrexpr.define_tag 1 = %x : ui32
  rrexpr.define_tag 1 = %y : ui32
  func.return
}

// -----

// CHECK: error: this reads a tag before its value is computed
func.func @early(%p: !rrexpr.ptr<ui32>, %i: ui32) {
  %tag = rrexpr.dataflow_tag 1 : ui32
  rrexpr.store %tag, %p[%i] : !rrexpr.ptr<ui32>, ui32
  %v = rrexpr.load %p[%i] : !rrexpr.ptr<ui32>, ui32
  rrexpr.define_tag 1 = %v : ui32
  func.return
}
