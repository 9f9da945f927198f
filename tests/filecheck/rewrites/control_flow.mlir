// RUN: rr-opt %s -p rr-simplify,rr-combine-shifts,rr-convert-propagation,rr-fuse-ternary | filecheck %s

// CHECK-LABEL: @in_a_loop
// CHECK: rrexpr.for
// CHECK-NEXT: %[[MASK:.*]] = rrexpr.constant 268435455 : ui32
// CHECK-NEXT: %down = rrexpr.and %sum, %[[MASK]]
// CHECK-NEXT: rrexpr.yield %down
func.func @in_a_loop(%x: ui32, %n: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %r = rrexpr.for %i = %c4 to %n step %c4 iter_args(%sum = %x) -> (ui32) : ui32 {
    %up = rrexpr.shl %sum, %c4 : ui32, ui32
    %down = rrexpr.lshr %up, %c4 : ui32, ui32
    rrexpr.yield %down : ui32
  }
  func.return %r : ui32
}

// Fusing would compute the product on every trip.
// CHECK-LABEL: @invariant_product
// CHECK-NEXT: %product = rrexpr.mul %x, %n
// CHECK: rrexpr.add %product, %sum
func.func @invariant_product(%x: ui32, %n: ui32) -> ui32 {
  %product = rrexpr.mul %x, %n : ui32
  %r = rrexpr.for %i = %x to %n step %n iter_args(%sum = %x) -> (ui32) : ui32 {
    %next = rrexpr.add %product, %sum : ui32
    rrexpr.yield %next : ui32
  }
  func.return %r : ui32
}

// The sums merge. The reductions may see other lanes, and the loads other contents.
// CHECK-LABEL: @merging
// CHECK: scf.if
// CHECK-NEXT: %reduced_again = rrexpr.wave_reduce add, %sum
// CHECK-NEXT: %loaded_again = rrexpr.load %p[%sum]
// CHECK-NEXT: %a = rrexpr.sub %reduced_again, %reduced
// CHECK-NEXT: %b = rrexpr.sub %loaded_again, %loaded
func.func @merging(%x: ui32, %y: ui32, %p: !rrexpr.ptr<ui32>, %c: i1) {
  %sum = rrexpr.add %x, %y : ui32
  %reduced = rrexpr.wave_reduce add, %sum : ui32
  %loaded = rrexpr.load %p[%sum] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %x, %p[%y] : !rrexpr.ptr<ui32>, ui32
  scf.if %c {
    %sum_again = rrexpr.add %y, %x : ui32
    %reduced_again = rrexpr.wave_reduce add, %sum_again : ui32
    %loaded_again = rrexpr.load %p[%sum_again] : !rrexpr.ptr<ui32>, ui32
    %a = rrexpr.sub %reduced_again, %reduced : ui32
    %b = rrexpr.sub %loaded_again, %loaded : ui32
    rrexpr.store %a, %p[%b] : !rrexpr.ptr<ui32>, ui32
  }
  func.return
}

// One arm cannot use a value of the other.
// CHECK-LABEL: @two_arms
// CHECK: %a = rrexpr.xor %x, %y
// CHECK: %b = rrexpr.xor %x, %y
func.func @two_arms(%x: ui32, %y: ui32, %c: i1) -> ui32 {
  %r = scf.if %c -> (ui32) {
    %a = rrexpr.xor %x, %y : ui32
    scf.yield %a : ui32
  } else {
    %b = rrexpr.xor %x, %y : ui32
    scf.yield %b : ui32
  }
  func.return %r : ui32
}

// Narrowing would put a new `to_scalar` where only some lanes are active.
// CHECK-LABEL: @to_scalar_stays_outside
// CHECK-NEXT: %s = rrexpr.to_scalar %x : ui64
// CHECK-NOT: rrexpr.to_scalar
// CHECK: func.return
func.func @to_scalar_stays_outside(%x: ui64, %y: ui32, %c: i1) -> ui32 {
  %s = rrexpr.to_scalar %x : ui64
  %r = scf.if %c -> (ui32) {
    %low = rrexpr.convert %s : ui64 to ui32
    scf.yield %low : ui32
  } else {
    scf.yield %y : ui32
  }
  func.return %r : ui32
}
