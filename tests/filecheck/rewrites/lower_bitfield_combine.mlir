// RUN: rr-opt %s -p rr-lower-bitfield-combine | filecheck %s

// CHECK: %[[WIDE:.*]] = rrexpr.convert %x : ui16 to ui32
// CHECK-NEXT: %[[KEEP:.*]] = rrexpr.constant 255
// CHECK-NEXT: %[[FIELD:.*]] = rrexpr.and %[[WIDE]], %[[KEEP]]
// CHECK-NEXT: %[[N:.*]] = rrexpr.constant 16
// CHECK-NEXT: %[[MOVED:.*]] = rrexpr.shl %[[FIELD]], %[[N]]
// CHECK-NEXT: %[[HOLE:.*]] = rrexpr.constant 4278255615
// CHECK-NEXT: %[[REST:.*]] = rrexpr.and %y, %[[HOLE]]
// CHECK-NEXT: %r = rrexpr.or %[[MOVED]], %[[REST]]
func.func @f(%x: ui16, %y: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %x, %y src_offset 0 dst_offset 16 width 8 : ui16, ui32
  func.return %r : ui32
}
