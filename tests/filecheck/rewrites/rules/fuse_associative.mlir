// RUN: rr-opt %s -p rr-fuse-associative | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @add_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @add_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.add %sum, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @add_constants_near_miss(
// CHECK: %r = rrexpr.add %sum, %k : ui32
func.func @add_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.add %sum, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_constants_paired(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.add %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 8 : ui32
// CHECK-NEXT: %r = rrexpr.add %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @add_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %sum2 = rrexpr.add %y, %c4 : ui32
  %r = rrexpr.add %sum, %sum2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @add_constants_paired_near_miss(
// CHECK: %r = rrexpr.add %sum, %sum2 : ui32
func.func @add_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %sum2 = rrexpr.add %y, %c4 : ui32
  %r = rrexpr.add %sum, %sum2 : ui32
  func.return %r, %sum : ui32, ui32
}

// CHECK-LABEL: @add_constants_apart(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.add %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 8 : ui32
// CHECK-NEXT: %r = rrexpr.add %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @add_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %sum2 = rrexpr.add %sum, %y : ui32
  %r = rrexpr.add %sum2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @add_constants_apart_near_miss(
// CHECK: %r = rrexpr.add %sum2, %c4 : ui32
func.func @add_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %sum2 = rrexpr.add %sum, %y : ui32
  %r = rrexpr.add %sum2, %c4 : ui32
  func.return %r, %sum2 : ui32, ui32
}

// CHECK-LABEL: @mul_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 32 : ui32
// CHECK-NEXT: %r = rrexpr.mul %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @mul_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %r = rrexpr.mul %product, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @mul_constants_near_miss(
// CHECK: %r = rrexpr.mul %product, %k : ui32
func.func @mul_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %r = rrexpr.mul %product, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_constants_paired(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.mul %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 16 : ui32
// CHECK-NEXT: %r = rrexpr.mul %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @mul_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %product2 = rrexpr.mul %y, %c4 : ui32
  %r = rrexpr.mul %product, %product2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @mul_constants_paired_near_miss(
// CHECK: %r = rrexpr.mul %product, %product2 : ui32
func.func @mul_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %product2 = rrexpr.mul %y, %c4 : ui32
  %r = rrexpr.mul %product, %product2 : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @mul_constants_apart(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.mul %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 16 : ui32
// CHECK-NEXT: %r = rrexpr.mul %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @mul_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %product2 = rrexpr.mul %product, %y : ui32
  %r = rrexpr.mul %product2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @mul_constants_apart_near_miss(
// CHECK: %r = rrexpr.mul %product2, %c4 : ui32
func.func @mul_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %product2 = rrexpr.mul %product, %y : ui32
  %r = rrexpr.mul %product2, %c4 : ui32
  func.return %r, %product2 : ui32, ui32
}

// CHECK-LABEL: @min_constants(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %least = rrexpr.min %x, %c4 : ui32
// CHECK-NEXT: func.return %least
func.func @min_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %least = rrexpr.min %x, %c4 : ui32
  %r = rrexpr.min %least, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @min_constants_near_miss(
// CHECK: %r = rrexpr.min %least, %k : ui32
func.func @min_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %least = rrexpr.min %x, %c4 : ui32
  %r = rrexpr.min %least, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @min_constants_paired(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.min %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.min %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @min_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %least = rrexpr.min %x, %c4 : ui32
  %least2 = rrexpr.min %y, %c4 : ui32
  %r = rrexpr.min %least, %least2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @min_constants_paired_near_miss(
// CHECK: %r = rrexpr.min %least, %least2 : ui32
func.func @min_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %least = rrexpr.min %x, %c4 : ui32
  %least2 = rrexpr.min %y, %c4 : ui32
  %r = rrexpr.min %least, %least2 : ui32
  func.return %r, %least : ui32, ui32
}

// CHECK-LABEL: @min_constants_apart(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.min %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.min %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @min_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %least = rrexpr.min %x, %c4 : ui32
  %least2 = rrexpr.min %least, %y : ui32
  %r = rrexpr.min %least2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @min_constants_apart_near_miss(
// CHECK: %r = rrexpr.min %least2, %c4 : ui32
func.func @min_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %least = rrexpr.min %x, %c4 : ui32
  %least2 = rrexpr.min %least, %y : ui32
  %r = rrexpr.min %least2, %c4 : ui32
  func.return %r, %least2 : ui32, ui32
}

// CHECK-LABEL: @max_constants(
// CHECK-NEXT: %c8 = rrexpr.constant 8 : ui32
// CHECK-NEXT: %r = rrexpr.max %x, %c8 : ui32
// CHECK-NEXT: func.return %r
func.func @max_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %greatest = rrexpr.max %x, %c4 : ui32
  %r = rrexpr.max %greatest, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @max_constants_near_miss(
// CHECK: %r = rrexpr.max %greatest, %k : ui32
func.func @max_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %greatest = rrexpr.max %x, %c4 : ui32
  %r = rrexpr.max %greatest, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @max_constants_paired(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.max %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.max %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @max_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %greatest = rrexpr.max %x, %c4 : ui32
  %greatest2 = rrexpr.max %y, %c4 : ui32
  %r = rrexpr.max %greatest, %greatest2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @max_constants_paired_near_miss(
// CHECK: %r = rrexpr.max %greatest, %greatest2 : ui32
func.func @max_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %greatest = rrexpr.max %x, %c4 : ui32
  %greatest2 = rrexpr.max %y, %c4 : ui32
  %r = rrexpr.max %greatest, %greatest2 : ui32
  func.return %r, %greatest : ui32, ui32
}

// CHECK-LABEL: @max_constants_apart(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.max %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.max %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @max_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %greatest = rrexpr.max %x, %c4 : ui32
  %greatest2 = rrexpr.max %greatest, %y : ui32
  %r = rrexpr.max %greatest2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @max_constants_apart_near_miss(
// CHECK: %r = rrexpr.max %greatest2, %c4 : ui32
func.func @max_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %greatest = rrexpr.max %x, %c4 : ui32
  %greatest2 = rrexpr.max %greatest, %y : ui32
  %r = rrexpr.max %greatest2, %c4 : ui32
  func.return %r, %greatest2 : ui32, ui32
}

// CHECK-LABEL: @and_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 0 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @and_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %both = rrexpr.and %x, %c4 : ui32
  %r = rrexpr.and %both, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @and_constants_near_miss(
// CHECK: %r = rrexpr.and %both, %k : ui32
func.func @and_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %both = rrexpr.and %x, %c4 : ui32
  %r = rrexpr.and %both, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @and_constants_paired(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.and %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.and %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @and_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %both = rrexpr.and %x, %c4 : ui32
  %both2 = rrexpr.and %y, %c4 : ui32
  %r = rrexpr.and %both, %both2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @and_constants_paired_near_miss(
// CHECK: %r = rrexpr.and %both, %both2 : ui32
func.func @and_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %both = rrexpr.and %x, %c4 : ui32
  %both2 = rrexpr.and %y, %c4 : ui32
  %r = rrexpr.and %both, %both2 : ui32
  func.return %r, %both : ui32, ui32
}

// CHECK-LABEL: @and_constants_apart(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.and %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.and %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @and_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %both = rrexpr.and %x, %c4 : ui32
  %both2 = rrexpr.and %both, %y : ui32
  %r = rrexpr.and %both2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @and_constants_apart_near_miss(
// CHECK: %r = rrexpr.and %both2, %c4 : ui32
func.func @and_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %both = rrexpr.and %x, %c4 : ui32
  %both2 = rrexpr.and %both, %y : ui32
  %r = rrexpr.and %both2, %c4 : ui32
  func.return %r, %both2 : ui32, ui32
}

// CHECK-LABEL: @or_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.or %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @or_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %either = rrexpr.or %x, %c4 : ui32
  %r = rrexpr.or %either, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @or_constants_near_miss(
// CHECK: %r = rrexpr.or %either, %k : ui32
func.func @or_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %either = rrexpr.or %x, %c4 : ui32
  %r = rrexpr.or %either, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @or_constants_paired(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.or %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.or %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @or_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %either = rrexpr.or %x, %c4 : ui32
  %either2 = rrexpr.or %y, %c4 : ui32
  %r = rrexpr.or %either, %either2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @or_constants_paired_near_miss(
// CHECK: %r = rrexpr.or %either, %either2 : ui32
func.func @or_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %either = rrexpr.or %x, %c4 : ui32
  %either2 = rrexpr.or %y, %c4 : ui32
  %r = rrexpr.or %either, %either2 : ui32
  func.return %r, %either : ui32, ui32
}

// CHECK-LABEL: @or_constants_apart(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.or %x, %y : ui32
// CHECK-NEXT: %r = rrexpr.or %[[V0]], %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @or_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %either = rrexpr.or %x, %c4 : ui32
  %either2 = rrexpr.or %either, %y : ui32
  %r = rrexpr.or %either2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @or_constants_apart_near_miss(
// CHECK: %r = rrexpr.or %either2, %c4 : ui32
func.func @or_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %either = rrexpr.or %x, %c4 : ui32
  %either2 = rrexpr.or %either, %y : ui32
  %r = rrexpr.or %either2, %c4 : ui32
  func.return %r, %either2 : ui32, ui32
}

// CHECK-LABEL: @xor_constants(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.xor %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @xor_constants(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %flipped = rrexpr.xor %x, %c4 : ui32
  %r = rrexpr.xor %flipped, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @xor_constants_near_miss(
// CHECK: %r = rrexpr.xor %flipped, %k : ui32
func.func @xor_constants_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %flipped = rrexpr.xor %x, %c4 : ui32
  %r = rrexpr.xor %flipped, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @xor_constants_paired(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.xor %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 0 : ui32
// CHECK-NEXT: %r = rrexpr.xor %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @xor_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %flipped = rrexpr.xor %x, %c4 : ui32
  %flipped2 = rrexpr.xor %y, %c4 : ui32
  %r = rrexpr.xor %flipped, %flipped2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @xor_constants_paired_near_miss(
// CHECK: %r = rrexpr.xor %flipped, %flipped2 : ui32
func.func @xor_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %flipped = rrexpr.xor %x, %c4 : ui32
  %flipped2 = rrexpr.xor %y, %c4 : ui32
  %r = rrexpr.xor %flipped, %flipped2 : ui32
  func.return %r, %flipped : ui32, ui32
}

// CHECK-LABEL: @xor_constants_apart(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.xor %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 0 : ui32
// CHECK-NEXT: %r = rrexpr.xor %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @xor_constants_apart(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %flipped = rrexpr.xor %x, %c4 : ui32
  %flipped2 = rrexpr.xor %flipped, %y : ui32
  %r = rrexpr.xor %flipped2, %c4 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @xor_constants_apart_near_miss(
// CHECK: %r = rrexpr.xor %flipped2, %c4 : ui32
func.func @xor_constants_apart_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %flipped = rrexpr.xor %x, %c4 : ui32
  %flipped2 = rrexpr.xor %flipped, %y : ui32
  %r = rrexpr.xor %flipped2, %c4 : ui32
  func.return %r, %flipped2 : ui32, ui32
}

// CHECK-LABEL: @sum_minus_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967292 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @sum_minus_constant(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.sub %sum, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @sum_minus_constant_near_miss(
// CHECK: %r = rrexpr.sub %sum, %k : ui32
func.func @sum_minus_constant_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %r = rrexpr.sub %sum, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @constant_minus_sum(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967292 : ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V0]], %x : ui32
// CHECK-NEXT: func.return %r
func.func @constant_minus_sum(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %sum = rrexpr.add %x, %c8 : ui32
  %r = rrexpr.sub %c4, %sum : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @constant_minus_sum_near_miss(
// CHECK: %r = rrexpr.sub %c4, %sum : ui32
func.func @constant_minus_sum_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %k : ui32
  %r = rrexpr.sub %c4, %sum : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @difference_minus_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967284 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @difference_minus_constant(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %difference = rrexpr.sub %x, %c4 : ui32
  %r = rrexpr.sub %difference, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @difference_minus_constant_near_miss(
// CHECK: %r = rrexpr.sub %difference, %k : ui32
func.func @difference_minus_constant_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %difference = rrexpr.sub %x, %c4 : ui32
  %r = rrexpr.sub %difference, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @constant_minus_difference(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V0]], %x : ui32
// CHECK-NEXT: func.return %r
func.func @constant_minus_difference(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %difference = rrexpr.sub %x, %c8 : ui32
  %r = rrexpr.sub %c4, %difference : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @constant_minus_difference_near_miss(
// CHECK: %r = rrexpr.sub %c4, %difference : ui32
func.func @constant_minus_difference_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %difference = rrexpr.sub %x, %k : ui32
  %r = rrexpr.sub %c4, %difference : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @difference_plus_constant(
// CHECK-NEXT: %c4 = rrexpr.constant 4 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %c4 : ui32
// CHECK-NEXT: func.return %r
func.func @difference_plus_constant(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %difference = rrexpr.sub %x, %c4 : ui32
  %r = rrexpr.add %difference, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @difference_plus_constant_near_miss(
// CHECK: %r = rrexpr.add %difference, %k : ui32
func.func @difference_plus_constant_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %difference = rrexpr.sub %x, %c4 : ui32
  %r = rrexpr.add %difference, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @reversed_plus_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V0]], %x : ui32
// CHECK-NEXT: func.return %r
func.func @reversed_plus_constant(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %difference = rrexpr.sub %c4, %x : ui32
  %r = rrexpr.add %difference, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @reversed_plus_constant_near_miss(
// CHECK: %r = rrexpr.add %difference, %k : ui32
func.func @reversed_plus_constant_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %difference = rrexpr.sub %c4, %x : ui32
  %r = rrexpr.add %difference, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @reversed_minus_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967292 : ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V0]], %x : ui32
// CHECK-NEXT: func.return %r
func.func @reversed_minus_constant(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %difference = rrexpr.sub %c4, %x : ui32
  %r = rrexpr.sub %difference, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @reversed_minus_constant_near_miss(
// CHECK: %r = rrexpr.sub %difference, %k : ui32
func.func @reversed_minus_constant_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %difference = rrexpr.sub %c4, %x : ui32
  %r = rrexpr.sub %difference, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @constant_minus_reversed(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967292 : ui32
// CHECK-NEXT: %r = rrexpr.add %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @constant_minus_reversed(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %difference = rrexpr.sub %c8, %x : ui32
  %r = rrexpr.sub %c4, %difference : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @constant_minus_reversed_near_miss(
// CHECK: %r = rrexpr.sub %c4, %difference : ui32
func.func @constant_minus_reversed_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %difference = rrexpr.sub %k, %x : ui32
  %r = rrexpr.sub %c4, %difference : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sub_constants_paired(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.sub %x, %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 0 : ui32
// CHECK-NEXT: %r = rrexpr.add %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @sub_constants_paired(%x: ui32, %y: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %sum2 = rrexpr.add %y, %c4 : ui32
  %r = rrexpr.sub %sum, %sum2 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @sub_constants_paired_near_miss(
// CHECK: %r = rrexpr.sub %sum, %sum2 : ui32
func.func @sub_constants_paired_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %sum = rrexpr.add %x, %c4 : ui32
  %sum2 = rrexpr.add %y, %c4 : ui32
  %r = rrexpr.sub %sum, %sum2 : ui32
  func.return %r, %sum : ui32, ui32
}

// CHECK-LABEL: @scaled_sum_plus_constant(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.mul %x, %c3 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 24 : ui32
// CHECK-NEXT: %r = rrexpr.add %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @scaled_sum_plus_constant(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %sum = rrexpr.add %x, %c7 : ui32
  %product = rrexpr.mul %sum, %c3 : ui32
  %r = rrexpr.add %product, %c3 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @scaled_sum_plus_constant_near_miss(
// CHECK: %r = rrexpr.add %product, %c3 : ui32
func.func @scaled_sum_plus_constant_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %sum = rrexpr.add %x, %c7 : ui32
  %product = rrexpr.mul %sum, %c3 : ui32
  %r = rrexpr.add %product, %c3 : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @shifted_sum_plus_constant(
// CHECK-NEXT: %c3 = rrexpr.constant 3 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.shl %x, %c3 : ui32, ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 59 : ui32
// CHECK-NEXT: %r = rrexpr.add %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @shifted_sum_plus_constant(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %sum = rrexpr.add %x, %c7 : ui32
  %up = rrexpr.shl %sum, %c3 : ui32, ui32
  %r = rrexpr.add %up, %c3 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @shifted_sum_plus_constant_near_miss(
// CHECK: %r = rrexpr.add %up, %c3 : ui32
func.func @shifted_sum_plus_constant_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %sum = rrexpr.add %x, %c7 : ui32
  %up = rrexpr.shl %sum, %c3 : ui32, ui32
  %r = rrexpr.add %up, %c3 : ui32
  func.return %r, %up : ui32, ui32
}

// CHECK-LABEL: @mul_of_shl(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 128 : ui32
// CHECK-NEXT: %r = rrexpr.mul %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @mul_of_shl(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c4 : ui32, ui32
  %r = rrexpr.mul %up, %c8 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @mul_of_shl_near_miss(
// CHECK: %r = rrexpr.mul %up, %k : ui32
func.func @mul_of_shl_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c4 : ui32, ui32
  %r = rrexpr.mul %up, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_of_mul(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1024 : ui32
// CHECK-NEXT: %r = rrexpr.mul %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @shl_of_mul(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %r = rrexpr.shl %product, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @shl_of_mul_near_miss(
// CHECK: %r = rrexpr.shl %product, %c8 : ui32, ui32
func.func @shl_of_mul_near_miss(%x: ui32) -> (ui32, ui32) {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %product = rrexpr.mul %x, %c4 : ui32
  %r = rrexpr.shl %product, %c8 : ui32, ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @shl_shl(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @shl_shl(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c4 : ui32, ui32
  %r = rrexpr.shl %up, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @shl_shl_near_miss(
// CHECK: %r = rrexpr.shl %up, %k : ui32, ui32
func.func @shl_shl_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c4 : ui32, ui32
  %r = rrexpr.shl %up, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_shl_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @shl_shl_out(%x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c24 : ui32, ui32
  %r = rrexpr.shl %up, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @shl_shl_out_near_miss(
// CHECK: %r = rrexpr.shl %up, %k : ui32, ui32
func.func @shl_shl_out_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %up = rrexpr.shl %x, %c24 : ui32, ui32
  %r = rrexpr.shl %up, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_lshr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @lshr_lshr(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.lshr %x, %c4 : ui32, ui32
  %r = rrexpr.lshr %down, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @lshr_lshr_near_miss(
// CHECK: %r = rrexpr.lshr %down, %k : ui32, ui32
func.func @lshr_lshr_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %down = rrexpr.lshr %x, %c4 : ui32, ui32
  %r = rrexpr.lshr %down, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_lshr_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @lshr_lshr_out(%x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.lshr %x, %c24 : ui32, ui32
  %r = rrexpr.lshr %down, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @lshr_lshr_out_near_miss(
// CHECK: %r = rrexpr.lshr %down, %k : ui32, ui32
func.func @lshr_lshr_out_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %down = rrexpr.lshr %x, %c24 : ui32, ui32
  %r = rrexpr.lshr %down, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @unsigned_ashr_ashr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 7 : ui32
// CHECK-NEXT: %r = rrexpr.ashr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @unsigned_ashr_ashr(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %down = rrexpr.ashr %x, %c4 : ui32, ui32
  %r = rrexpr.ashr %down, %c3 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @unsigned_ashr_ashr_near_miss(
// CHECK: %r = rrexpr.ashr %down, %k : ui32, ui32
func.func @unsigned_ashr_ashr_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %down = rrexpr.ashr %x, %c4 : ui32, ui32
  %r = rrexpr.ashr %down, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @unsigned_ashr_ashr_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @unsigned_ashr_ashr_out(%x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.ashr %x, %c24 : ui32, ui32
  %r = rrexpr.ashr %down, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @unsigned_ashr_ashr_out_near_miss(
// CHECK: %r = rrexpr.ashr %down, %k : ui32, ui32
func.func @unsigned_ashr_ashr_out_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %down = rrexpr.ashr %x, %c24 : ui32, ui32
  %r = rrexpr.ashr %down, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @unsigned_lshr_ashr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 7 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @unsigned_lshr_ashr(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %down = rrexpr.ashr %x, %c4 : ui32, ui32
  %r = rrexpr.lshr %down, %c3 : ui32, ui32
  func.return %r : ui32
}

// It stays: the type is signed.
// CHECK-LABEL: @unsigned_lshr_ashr_near_miss(
// CHECK: %r = rrexpr.lshr %down, %c3 : si32, ui32
func.func @unsigned_lshr_ashr_near_miss(%x: si32) -> si32 {
  %c4 = rrexpr.constant 4 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %down = rrexpr.ashr %x, %c4 : si32, ui32
  %r = rrexpr.lshr %down, %c3 : si32, ui32
  func.return %r : si32
}

// CHECK-LABEL: @unsigned_lshr_ashr_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @unsigned_lshr_ashr_out(%x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.ashr %x, %c24 : ui32, ui32
  %r = rrexpr.lshr %down, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: the type is signed.
// CHECK-LABEL: @unsigned_lshr_ashr_out_near_miss(
// CHECK: %r = rrexpr.lshr %down, %c8 : si32, ui32
func.func @unsigned_lshr_ashr_out_near_miss(%x: si32) -> si32 {
  %c24 = rrexpr.constant 24 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.ashr %x, %c24 : si32, ui32
  %r = rrexpr.lshr %down, %c8 : si32, ui32
  func.return %r : si32
}

// CHECK-LABEL: @ashr_ashr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 7 : ui32
// CHECK-NEXT: %r = rrexpr.ashr %x, %[[V0]] : si32, ui32
// CHECK-NEXT: func.return %r
func.func @ashr_ashr(%x: si32) -> si32 {
  %c4 = rrexpr.constant 4 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %down = rrexpr.ashr %x, %c4 : si32, ui32
  %r = rrexpr.ashr %down, %c3 : si32, ui32
  func.return %r : si32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ashr_ashr_near_miss(
// CHECK: %r = rrexpr.ashr %down, %k : si32, ui32
func.func @ashr_ashr_near_miss(%k: ui32, %x: si32) -> si32 {
  %c4 = rrexpr.constant 4 : ui32
  %down = rrexpr.ashr %x, %c4 : si32, ui32
  %r = rrexpr.ashr %down, %k : si32, ui32
  func.return %r : si32
}

// CHECK-LABEL: @ashr_lshr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 12 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @ashr_lshr(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.lshr %x, %c4 : ui32, ui32
  %r = rrexpr.ashr %down, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ashr_lshr_near_miss(
// CHECK: %r = rrexpr.ashr %down, %k : ui32, ui32
func.func @ashr_lshr_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %down = rrexpr.lshr %x, %c4 : ui32, ui32
  %r = rrexpr.ashr %down, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @ashr_lshr_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @ashr_lshr_out(%x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %down = rrexpr.lshr %x, %c24 : ui32, ui32
  %r = rrexpr.ashr %down, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @ashr_lshr_out_near_miss(
// CHECK: %r = rrexpr.ashr %down, %k : ui32, ui32
func.func @ashr_lshr_out_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %c24 = rrexpr.constant 24 : ui32
  %down = rrexpr.lshr %x, %c24 : ui32, ui32
  %r = rrexpr.ashr %down, %k : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @sign_of_ashr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : si32, ui32
// CHECK-NEXT: func.return %r
func.func @sign_of_ashr(%x: si32) -> si32 {
  %c2 = rrexpr.constant 2 : ui32
  %c63 = rrexpr.constant 63 : ui32
  %down = rrexpr.ashr %x, %c2 : si32, ui32
  %r = rrexpr.lshr %down, %c63 : si32, ui32
  func.return %r : si32
}

// It stays: 64 stands in place of 63.
// CHECK-LABEL: @sign_of_ashr_near_miss(
// CHECK: %r = rrexpr.lshr %down, %c64 : si32, ui32
func.func @sign_of_ashr_near_miss(%x: si32) -> si32 {
  %c2 = rrexpr.constant 2 : ui32
  %c64 = rrexpr.constant 64 : ui32
  %down = rrexpr.ashr %x, %c2 : si32, ui32
  %r = rrexpr.lshr %down, %c64 : si32, ui32
  func.return %r : si32
}
