// RUN: rr-opt %s -p rr-split-bitfield-combine | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @split_pair_words_0_to_0(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : ui64 to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_combine %u, %[[V0]] src_offset 3 dst_offset 7 width 4 : ui32, i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : ui64 to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V1]], %[[V2]] : (i32, i32) -> ui64
// CHECK-NEXT: func.return %r
func.func @split_pair_words_0_to_0(%u: ui32, %x: ui64) -> ui64 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 7 width 4 : ui32, ui64
  func.return %r : ui64
}

// It stays: the types differ.
// CHECK-LABEL: @split_pair_words_0_to_0_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 7 width 4 : ui32, ui32
func.func @split_pair_words_0_to_0_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 7 width 4 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_pair_words_0_to_1(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : ui64 to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_combine %u, %[[V0]] src_offset 3 dst_offset 24 width 8 : ui32, i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : ui64 to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_combine %u, %[[V2]] src_offset 11 dst_offset 0 width 4 : ui32, i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V1]], %[[V3]] : (i32, i32) -> ui64
// CHECK-NEXT: func.return %r
func.func @split_pair_words_0_to_1(%u: ui32, %x: ui64) -> ui64 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 24 width 12 : ui32, ui64
  func.return %r : ui64
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_pair_words_0_to_1_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_pair_words_0_to_1_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_pair_words_1_to_1(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : ui64 to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : ui64 to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_combine %u, %[[V1]] src_offset 7 dst_offset 16 width 5 : ui32, i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V2]] : (i32, i32) -> ui64
// CHECK-NEXT: func.return %r
func.func @split_pair_words_1_to_1(%u: ui32, %x: ui64) -> ui64 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 48 width 5 : ui32, ui64
  func.return %r : ui64
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_pair_words_1_to_1_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_pair_words_1_to_1_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_0_to_0(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_combine %u, %[[V0]] src_offset 3 dst_offset 5 width 8 : ui32, i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V1]], %[[V2]], %[[V3]], %[[V4]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_0_to_0(%u: ui32, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 5 width 8 : ui32, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: the types differ.
// CHECK-LABEL: @split_buffer_words_0_to_0_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 5 width 8 : ui32, ui32
func.func @split_buffer_words_0_to_0_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 5 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_0_to_1(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_combine %u, %[[V0]] src_offset 3 dst_offset 24 width 8 : ui32, i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_combine %u, %[[V2]] src_offset 11 dst_offset 0 width 4 : ui32, i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V1]], %[[V3]], %[[V4]], %[[V5]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_0_to_1(%u: ui32, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 3 dst_offset 24 width 12 : ui32, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_0_to_1_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_0_to_1_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_0_to_2(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %u offset 1 width 23 : ui64 to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_combine %[[V0]], %[[V1]] src_offset 0 dst_offset 9 width 23 : i32, i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_extract %u offset 24 width 32 : ui64 to i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %u offset 56 width 1 : ui64 to i32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.bitfield_combine %[[V4]], %[[V5]] src_offset 0 dst_offset 0 width 1 : i32, i32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V2]], %[[V3]], %[[V6]], %[[V7]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_0_to_2(%u: ui64, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 1 dst_offset 9 width 56 : ui64, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_0_to_2_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_0_to_2_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_1_to_1(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_combine %u, %[[V1]] src_offset 20 dst_offset 0 width 4 : si32, i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V2]], %[[V3]], %[[V4]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_1_to_1(%u: si32, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 20 dst_offset 32 width 4 : si32, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_1_to_1_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_1_to_1_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_1_to_2(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %u offset 9 width 8 : ui64 to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_combine %[[V1]], %[[V2]] src_offset 0 dst_offset 24 width 8 : i32, i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %u offset 17 width 25 : ui64 to i32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.bitfield_combine %[[V4]], %[[V5]] src_offset 0 dst_offset 0 width 25 : i32, i32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V3]], %[[V6]], %[[V7]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_1_to_2(%u: ui64, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 9 dst_offset 56 width 33 : ui64, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_1_to_2_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_1_to_2_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_1_to_3(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %u offset 0 width 8 : si64 to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_combine %[[V1]], %[[V2]] src_offset 0 dst_offset 24 width 8 : i32, i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %u offset 8 width 32 : si64 to i32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.bitfield_extract %u offset 40 width 8 : si64 to i32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.bitfield_combine %[[V5]], %[[V6]] src_offset 0 dst_offset 0 width 8 : i32, i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V3]], %[[V4]], %[[V7]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_1_to_3(%u: si64, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 56 width 48 : si64, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_1_to_3_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_1_to_3_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_2_to_2(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_combine %u, %[[V2]] src_offset 4 dst_offset 8 width 24 : ui32, i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V1]], %[[V3]], %[[V4]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_2_to_2(%u: ui32, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 4 dst_offset 72 width 24 : ui32, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_2_to_2_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_2_to_2_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_2_to_3(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_combine %u, %[[V2]] src_offset 7 dst_offset 16 width 16 : ui32, i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.bitfield_combine %u, %[[V4]] src_offset 23 dst_offset 0 width 8 : ui32, i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V1]], %[[V3]], %[[V5]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_2_to_3(%u: ui32, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 80 width 24 : ui32, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_2_to_3_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_2_to_3_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_buffer_words_3_to_3(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %x offset 0 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.bitfield_extract %x offset 32 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.bitfield_extract %x offset 64 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.bitfield_extract %x offset 96 width 32 : vector<4xi32> to i32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.bitfield_combine %u, %[[V3]] src_offset 8 dst_offset 0 width 24 : si32, i32
// CHECK-NEXT: %r = rrexpr.concatenate %[[V0]], %[[V1]], %[[V2]], %[[V4]] : (i32, i32, i32, i32) -> vector<4xi32>
// CHECK-NEXT: func.return %r
func.func @split_buffer_words_3_to_3(%u: si32, %x: vector<4xi32>) -> vector<4xi32> {
  %r = rrexpr.bitfield_combine %u, %x src_offset 8 dst_offset 96 width 24 : si32, vector<4xi32>
  func.return %r : vector<4xi32>
}

// It stays: both operands have one word.
// CHECK-LABEL: @split_buffer_words_3_to_3_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
func.func @split_buffer_words_3_to_3_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 0 dst_offset 8 width 8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @split_wide_source(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.bitfield_extract %u offset 7 width 4 : ui64 to i32
// CHECK-NEXT: %r = rrexpr.bitfield_combine %[[V0]], %x src_offset 0 dst_offset 3 width 4 : i32, ui32
// CHECK-NEXT: func.return %r
func.func @split_wide_source(%u: ui64, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 3 width 4 : ui64, ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @split_wide_source_near_miss(
// CHECK: %r = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 3 width 4 : ui32, ui32
func.func @split_wide_source_near_miss(%u: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.bitfield_combine %u, %x src_offset 7 dst_offset 3 width 4 : ui32, ui32
  func.return %r : ui32
}
