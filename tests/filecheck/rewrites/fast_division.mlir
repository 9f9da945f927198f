// RUN: rr-opt %s -p rr-fast-division | filecheck %s

// CHECK-LABEL: @by_seven
// CHECK: %[[M:.*]] = rrexpr.constant 613566757 : ui32
// CHECK: rrexpr.mul_hi %x, %[[M]]
// CHECK-NOT: rrexpr.div
func.func @by_seven(%x: ui32) -> ui32 {
  %d = rrexpr.constant 7 : ui32
  %r = rrexpr.div %x, %d : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @by_an_argument
// CHECK: %[[S:.*]] = rrexpr.magic_shifts %d
// CHECK-NEXT: rrexpr.define_arg "MagicShifts_0" = %[[S]]
// CHECK: %[[M:.*]] = rrexpr.magic_multiple %d
// CHECK-NEXT: rrexpr.define_arg "MagicMultiple_1" = %[[M]]
// CHECK-NEXT: } execute {
// CHECK-NOT: rrexpr.{{div|rem|magic}}
rrexpr.kernel @by_an_argument workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %d = rrexpr.command_arg "d" : ui32
  %i = rrexpr.workitem_id x : ui32
  %q = rrexpr.div %i, %d : ui32
  %r = rrexpr.rem %i, %d : ui32
  rrexpr.store %q, %p[%r] : !rrexpr.ptr<ui32>, ui32
}
