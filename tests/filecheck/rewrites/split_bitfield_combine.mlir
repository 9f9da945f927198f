// RUN: rr-opt %s -p rr-split-bitfield-combine | filecheck %s

// CHECK-DAG: %[[ZERO:.*]] = rrexpr.constant 0 : i32
// CHECK-DAG: %[[LOW:.*]] = rrexpr.bitfield_combine %x, %[[ZERO]] src_offset 0 dst_offset 24 width 8 : ui32, i32
// CHECK-DAG: %[[HIGH:.*]] = rrexpr.bitfield_combine %x, %[[ZERO]] src_offset 8 dst_offset 0 width 8 : ui32, i32
// CHECK: %r = rrexpr.concatenate %[[LOW]], %[[HIGH]] {comment = "base"} : (i32, i32) -> ui64
func.func @f(%x: ui32) -> ui64 {
  %zero = rrexpr.constant 0 : ui64
  %r = rrexpr.bitfield_combine %x, %zero src_offset 0 dst_offset 24 width 16 {comment = "base"} : ui32, ui64
  func.return %r : ui64
}
