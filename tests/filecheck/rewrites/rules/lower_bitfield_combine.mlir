// RUN: rr-opt %s -p rr-lower-bitfield-combine | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @lower_combine_from_high_bits(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.lshr %u, %[[V0]] : ui64, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.convert %[[V1]] : ui64 to si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.constant 15 : si32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.and %[[V2]], %[[V3]] : si32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 28 : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.shl %[[V4]], %[[V5]] : si32, ui32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.constant 268435455 : si32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.and %x, %[[V7]] : si32
// CHECK-NEXT: %r = rrexpr.or %[[V6]], %[[V8]] : si32
// CHECK-NEXT: func.return %r
func.func @lower_combine_from_high_bits(%u: ui64, %x: si32) -> si32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 31 dst_offset 28 width 4 : ui64, si32
  func.return %r : si32
}

// It stays: a field is read, not written.
// CHECK-LABEL: @lower_combine_from_high_bits_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %u offset 31 width 4 : ui64 to ui64
func.func @lower_combine_from_high_bits_near_miss(%u: ui64) -> ui64 {
  %r = rrexpr.bitfield_extract %u offset 31 width 4 : ui64 to ui64
  func.return %r : ui64
}

// CHECK-LABEL: @lower_combine_all(
// CHECK-NEXT: func.return %u
func.func @lower_combine_all(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 0 width 32 : ui32, ui32
  func.return %r : ui32
}

// It stays: a field is read, not written.
// CHECK-LABEL: @lower_combine_all_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %u offset 0 width 32 : ui32 to ui32
func.func @lower_combine_all_near_miss(%u: ui32) -> ui32 {
  %r = rrexpr.bitfield_extract %u offset 0 width 32 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lower_combine_in_place(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %u : i32 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 65280 : ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.and %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.constant 4294902015 : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.and %x, %[[V3]] : ui32
// CHECK-NEXT: %r = rrexpr.or %[[V2]], %[[V4]] : ui32
// CHECK-NEXT: func.return %r
func.func @lower_combine_in_place(%u: i32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 8 dst_offset 8 width 8 : i32, ui32
  func.return %r : ui32
}

// It stays: a field is read, not written.
// CHECK-LABEL: @lower_combine_in_place_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %u offset 8 width 8 : i32 to i32
func.func @lower_combine_in_place_near_miss(%u: i32) -> i32 {
  %r = rrexpr.bitfield_extract %u offset 8 width 8 : i32 to i32
  func.return %r : i32
}

// CHECK-LABEL: @lower_combine_up(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 112 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.and %u, %[[V0]] : ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 8 : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.shl %[[V1]], %[[V2]] : ui32, ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.constant 4294938623 : ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.and %x, %[[V4]] : ui32
// CHECK-NEXT: %r = rrexpr.or %[[V3]], %[[V5]] : ui32
// CHECK-NEXT: func.return %r
func.func @lower_combine_up(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 4 dst_offset 12 width 3 : ui32, ui32
  func.return %r : ui32
}

// It stays: a field is read, not written.
// CHECK-LABEL: @lower_combine_up_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %u offset 4 width 3 : ui32 to ui32
func.func @lower_combine_up_near_miss(%u: ui32) -> ui32 {
  %r = rrexpr.bitfield_extract %u offset 4 width 3 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lower_combine_down(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1920 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.and %u, %[[V0]] : ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.lshr %[[V1]], %[[V2]] : ui32, ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.constant 4294967175 : ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.and %x, %[[V4]] : ui32
// CHECK-NEXT: %r = rrexpr.or %[[V3]], %[[V5]] : ui32
// CHECK-NEXT: func.return %r
func.func @lower_combine_down(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 3 width 4 : ui32, ui32
  func.return %r : ui32
}

// It stays: a field is read, not written.
// CHECK-LABEL: @lower_combine_down_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %u offset 7 width 4 : ui32 to ui32
func.func @lower_combine_down_near_miss(%u: ui32) -> ui32 {
  %r = rrexpr.bitfield_extract %u offset 7 width 4 : ui32 to ui32
  func.return %r : ui32
}
