// RUN: rr-opt %s -p rr-simplify | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @extract_all(
// CHECK-NEXT: func.return %x
func.func @extract_all(%x: ui32) -> ui32 {
  %r = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @extract_all_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to f32
func.func @extract_all_near_miss(%x: ui32) -> f32 {
  %r = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to f32
  func.return %r : f32
}

// CHECK-LABEL: @extract_all_wider(
// CHECK-NEXT: %r = rrexpr.convert %x : ui32 to ui64
// CHECK-NEXT: func.return %r
func.func @extract_all_wider(%x: ui32) -> ui64 {
  %r = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to ui64
  func.return %r : ui64
}

// It stays: the types differ.
// CHECK-LABEL: @extract_all_wider_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to f32
func.func @extract_all_wider_near_miss(%x: ui32) -> f32 {
  %r = rrexpr.bitfield_extract %x offset 0 width 32 : ui32 to f32
  func.return %r : f32
}

// CHECK-LABEL: @extract_beside_combine(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %x offset 4 width 4 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_beside_combine(%u: ui32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 16 width 7 : ui32, ui32
  %r = rrexpr.bitfield_extract %combined offset 4 width 4 : ui32 to ui32
  func.return %r : ui32
}

// It stays: the field has another place or width.
// CHECK-LABEL: @extract_beside_combine_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %combined offset 20 width 4 : ui32 to ui32
func.func @extract_beside_combine_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 16 width 7 : ui32, ui32
  %r = rrexpr.bitfield_extract %combined offset 20 width 4 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @extract_inside_combine(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %u offset 15 width 3 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_inside_combine(%u: ui32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 12 dst_offset 4 width 8 : ui32, ui32
  %r = rrexpr.bitfield_extract %combined offset 7 width 3 : ui32 to ui32
  func.return %r : ui32
}

// It stays: the field has another place or width.
// CHECK-LABEL: @extract_inside_combine_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %combined offset 11 width 3 : ui32 to ui32
func.func @extract_inside_combine_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 12 dst_offset 4 width 8 : ui32, ui32
  %r = rrexpr.bitfield_extract %combined offset 11 width 3 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @extract_inside_combine_signed(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.reinterpret %u : ui32 to si32
// CHECK-NEXT: %r = rrexpr.bitfield_extract %[[V0]] offset 15 width 3 : si32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_inside_combine_signed(%u: ui32, %x: si32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 12 dst_offset 4 width 8 : ui32, si32
  %r = rrexpr.bitfield_extract %combined offset 7 width 3 : si32 to ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @extract_inside_combine_signed_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %combined offset 7 width 3 : si32 to ui32
func.func @extract_inside_combine_signed_near_miss(%u: ui32, %x: si32) -> (ui32, si32) {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 12 dst_offset 4 width 8 : ui32, si32
  %r = rrexpr.bitfield_extract %combined offset 7 width 3 : si32 to ui32
  func.return %r, %combined : ui32, si32
}

// CHECK-LABEL: @extract_inside_combine_unsigned(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.reinterpret %u : si32 to ui32
// CHECK-NEXT: %r = rrexpr.bitfield_extract %[[V0]] offset 15 width 3 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_inside_combine_unsigned(%u: si32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 12 dst_offset 4 width 8 : si32, ui32
  %r = rrexpr.bitfield_extract %combined offset 7 width 3 : ui32 to ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @extract_inside_combine_unsigned_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %combined offset 7 width 3 : ui32 to ui32
func.func @extract_inside_combine_unsigned_near_miss(%u: si32, %x: ui32) -> (ui32, ui32) {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 12 dst_offset 4 width 8 : si32, ui32
  %r = rrexpr.bitfield_extract %combined offset 7 width 3 : ui32 to ui32
  func.return %r, %combined : ui32, ui32
}

// CHECK-LABEL: @extract_extract(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %u offset 10 width 4 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_extract(%u: ui32) -> ui32 {
  %field = rrexpr.bitfield_extract %u offset 3 width 16 : ui32 to ui32
  %r = rrexpr.bitfield_extract %field offset 7 width 4 : ui32 to ui32
  func.return %r : ui32
}

// It stays: the field has another place or width.
// CHECK-LABEL: @extract_extract_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %field offset 15 width 4 : ui32 to ui32
func.func @extract_extract_near_miss(%u: ui32) -> ui32 {
  %field = rrexpr.bitfield_extract %u offset 3 width 16 : ui32 to ui32
  %r = rrexpr.bitfield_extract %field offset 15 width 4 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @extract_extract_signed(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.reinterpret %u : ui32 to si32
// CHECK-NEXT: %r = rrexpr.bitfield_extract %[[V0]] offset 7 width 2 : si32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_extract_signed(%u: ui32) -> ui32 {
  %field = rrexpr.bitfield_extract %u offset 3 width 16 : ui32 to si32
  %r = rrexpr.bitfield_extract %field offset 4 width 2 : si32 to ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @extract_extract_signed_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %field offset 4 width 2 : si32 to ui32
func.func @extract_extract_signed_near_miss(%u: ui32) -> (ui32, si32) {
  %field = rrexpr.bitfield_extract %u offset 3 width 16 : ui32 to si32
  %r = rrexpr.bitfield_extract %field offset 4 width 2 : si32 to ui32
  func.return %r, %field : ui32, si32
}

// CHECK-LABEL: @extract_extract_unsigned(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.reinterpret %u : si32 to ui32
// CHECK-NEXT: %r = rrexpr.bitfield_extract %[[V0]] offset 10 width 4 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_extract_unsigned(%u: si32) -> ui32 {
  %field = rrexpr.bitfield_extract %u offset 3 width 16 : si32 to ui32
  %r = rrexpr.bitfield_extract %field offset 7 width 4 : ui32 to ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @extract_extract_unsigned_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %field offset 7 width 4 : ui32 to ui32
func.func @extract_extract_unsigned_near_miss(%u: si32) -> (ui32, ui32) {
  %field = rrexpr.bitfield_extract %u offset 3 width 16 : si32 to ui32
  %r = rrexpr.bitfield_extract %field offset 7 width 4 : ui32 to ui32
  func.return %r, %field : ui32, ui32
}

// CHECK-LABEL: @extract_reinterpret(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %u offset 8 width 4 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_reinterpret(%u: ui32) -> ui32 {
  %bits = rrexpr.reinterpret %u : ui32 to i32
  %r = rrexpr.bitfield_extract %bits offset 8 width 4 : i32 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @extract_reinterpret_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %bits offset 8 width 4 : ui32 to ui32
func.func @extract_reinterpret_near_miss(%u: si32) -> ui32 {
  %bits = rrexpr.reinterpret %u : si32 to ui32
  %r = rrexpr.bitfield_extract %bits offset 8 width 4 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @extract_widened(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %u offset 12 width 2 : ui16 to ui32
// CHECK-NEXT: func.return %r
func.func @extract_widened(%u: ui16) -> ui32 {
  %converted = rrexpr.convert %u : ui16 to ui32
  %r = rrexpr.bitfield_extract %converted offset 12 width 2 : ui32 to ui32
  func.return %r : ui32
}

// It stays: the field has another place or width.
// CHECK-LABEL: @extract_widened_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %converted offset 16 width 2 : ui32 to ui32
func.func @extract_widened_near_miss(%u: ui16) -> ui32 {
  %converted = rrexpr.convert %u : ui16 to ui32
  %r = rrexpr.bitfield_extract %converted offset 16 width 2 : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @combine_all(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %u offset 16 width 32 : ui64 to ui32
// CHECK-NEXT: func.return %r
func.func @combine_all(%u: ui64, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 16 dst_offset 0 width 32 : ui64, ui32
  func.return %r : ui32
}

// It stays: a field is read, not written.
// CHECK-LABEL: @combine_all_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %u offset 16 width 32 : ui64 to ui64
func.func @combine_all_near_miss(%u: ui64) -> ui64 {
  %r = rrexpr.bitfield_extract %u offset 16 width 32 : ui64 to ui64
  func.return %r : ui64
}

// CHECK-LABEL: @combine_self(
// CHECK-NEXT: func.return %x
func.func @combine_self(%x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %x, %x src_offset 4 dst_offset 4 width 8 : ui32, ui32
  func.return %r : ui32
}

// It stays: %other stands in place of one %x.
// CHECK-LABEL: @combine_self_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %x, %other src_offset 4 dst_offset 4 width 8 : ui32, ui32
func.func @combine_self_near_miss(%other: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %x, %other src_offset 4 dst_offset 4 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @combine_covers(
// CHECK-NEXT: %r = rrexpr.bitfield_combine %later, %x src_offset 12 dst_offset 2 width 8 : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @combine_covers(%later: ui32, %u: ui32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 5 width 4 : ui32, ui32
  %r = rrexpr.bitfield_combine %later, %combined src_offset 12 dst_offset 2 width 8 : ui32, ui32
  func.return %r : ui32
}

// It stays: the field has another place or width.
// CHECK-LABEL: @combine_covers_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %later, %combined src_offset 12 dst_offset 6 width 8 : ui32, ui32
func.func @combine_covers_near_miss(%later: ui32, %u: ui32, %x: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 5 width 4 : ui32, ui32
  %r = rrexpr.bitfield_combine %later, %combined src_offset 12 dst_offset 6 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @combine_sinks(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_combine %z, %base src_offset 0 dst_offset 0 width 12 : ui32, ui32
// CHECK-NEXT: %r = rrexpr.bitfield_combine %y, %[[V0]] src_offset 0 dst_offset 16 width 8 : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @combine_sinks(%base: ui32, %x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %x, %base src_offset 0 dst_offset 4 width 4 : ui32, ui32
  %combined2 = rrexpr.bitfield_combine %y, %combined src_offset 0 dst_offset 16 width 8 : ui32, ui32
  %r = rrexpr.bitfield_combine %z, %combined2 src_offset 0 dst_offset 0 width 12 : ui32, ui32
  func.return %r : ui32
}

// It stays: the lowest field is covered only in part.
// CHECK-LABEL: @combine_sinks_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %z, %combined2 src_offset 0 dst_offset 0 width 12 : ui32, ui32
func.func @combine_sinks_near_miss(%base: ui32, %x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %combined = rrexpr.bitfield_combine %x, %base src_offset 0 dst_offset 8 width 8 : ui32, ui32
  %combined2 = rrexpr.bitfield_combine %y, %combined src_offset 0 dst_offset 16 width 8 : ui32, ui32
  %r = rrexpr.bitfield_combine %z, %combined2 src_offset 0 dst_offset 0 width 12 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @concatenate_drop_unread(
// CHECK-NEXT: %r = rrexpr.bitfield_extract %y offset 4 width 8 : ui32 to ui32
// CHECK-NEXT: func.return %r
func.func @concatenate_drop_unread(%x: ui32, %y: ui32) -> ui32 {
  %whole = rrexpr.concatenate %x, %y : (ui32, ui32) -> ui64
  %r = rrexpr.bitfield_extract %whole offset 36 width 8 : ui64 to ui32
  func.return %r : ui32
}

// It stays: the field lies in both operands.
// CHECK-LABEL: @concatenate_drop_unread_near_miss(
// CHECK: %r = rrexpr.bitfield_extract %whole offset 28 width 8 : ui64 to ui32
func.func @concatenate_drop_unread_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %whole = rrexpr.concatenate %x, %y : (ui32, ui32) -> ui64
  %r = rrexpr.bitfield_extract %whole offset 28 width 8 : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @concatenate_element(
// CHECK-NEXT: func.return %y
func.func @concatenate_element(%x: f32, %y: f32) -> f32 {
  %whole = rrexpr.concatenate %x, %y : (f32, f32) -> vector<2xf32>
  %r = rrexpr.element %whole[1] : vector<2xf32>
  func.return %r : f32
}

// It stays: the element lies in two operands.
// CHECK-LABEL: @concatenate_element_near_miss(
// CHECK: %r = rrexpr.element %whole[0] : vector<2xf32>
func.func @concatenate_element_near_miss(%x: ui16, %y: ui16, %z: f32) -> f32 {
  %whole = rrexpr.concatenate %x, %y, %z : (ui16, ui16, f32) -> vector<2xf32>
  %r = rrexpr.element %whole[0] : vector<2xf32>
  func.return %r : f32
}

// CHECK-LABEL: @concatenate_rejoin(
// CHECK-NEXT: func.return %x
func.func @concatenate_rejoin(%x: ui64) -> ui64 {
  %field = rrexpr.bitfield_extract %x offset 0 width 32 : ui64 to ui32
  %field2 = rrexpr.bitfield_extract %x offset 32 width 32 : ui64 to ui32
  %r = rrexpr.concatenate %field, %field2 : (ui32, ui32) -> ui64
  func.return %r : ui64
}

// It stays: the halves are swapped.
// CHECK-LABEL: @concatenate_rejoin_near_miss(
// CHECK: %r = rrexpr.concatenate %field, %field2 : (ui32, ui32) -> ui64
func.func @concatenate_rejoin_near_miss(%x: ui64) -> ui64 {
  %field = rrexpr.bitfield_extract %x offset 32 width 32 : ui64 to ui32
  %field2 = rrexpr.bitfield_extract %x offset 0 width 32 : ui64 to ui32
  %r = rrexpr.concatenate %field, %field2 : (ui32, ui32) -> ui64
  func.return %r : ui64
}
