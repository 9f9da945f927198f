// RUN: rr-opt %s -p rr-fuse-ternary | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @fuse_shl_add(
// CHECK-NEXT: %r = rrexpr.shl_add %x, %s, %y : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @fuse_shl_add(%s: ui32, %x: ui32, %y: ui32) -> ui32 {
  %up = rrexpr.shl %x, %s : ui32, ui32
  %r = rrexpr.add %up, %y : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_shl_add_near_miss(
// CHECK: %r = rrexpr.add %up, %y : ui32
func.func @fuse_shl_add_near_miss(%s: ui32, %x: ui32, %y: ui32) -> (ui32, ui32) {
  %up = rrexpr.shl %x, %s : ui32, ui32
  %r = rrexpr.add %up, %y : ui32
  func.return %r, %up : ui32, ui32
}

// CHECK-LABEL: @fuse_shl_sub_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %r = rrexpr.shl_add %x, %s, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @fuse_shl_sub_constant(%s: ui32, %x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %up = rrexpr.shl %x, %s : ui32, ui32
  %r = rrexpr.sub %up, %c3 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_shl_sub_constant_near_miss(
// CHECK: %r = rrexpr.sub %up, %c3 : ui32
func.func @fuse_shl_sub_constant_near_miss(%s: ui32, %x: ui32) -> (ui32, ui32) {
  %c3 = rrexpr.constant 3 : ui32
  %up = rrexpr.shl %x, %s : ui32, ui32
  %r = rrexpr.sub %up, %c3 : ui32
  func.return %r, %up : ui32, ui32
}

// CHECK-LABEL: @fuse_mul_add(
// CHECK-NEXT: %r = rrexpr.mul_add %x, %y, %z : ui32
// CHECK-NEXT: func.return %r
func.func @fuse_mul_add(%x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %product = rrexpr.mul %x, %y : ui32
  %r = rrexpr.add %product, %z : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_mul_add_near_miss(
// CHECK: %r = rrexpr.add %product, %z : ui32
func.func @fuse_mul_add_near_miss(%x: ui32, %y: ui32, %z: ui32) -> (ui32, ui32) {
  %product = rrexpr.mul %x, %y : ui32
  %r = rrexpr.add %product, %z : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @fuse_mul_sub_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %r = rrexpr.mul_add %x, %y, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @fuse_mul_sub_constant(%x: ui32, %y: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %product = rrexpr.mul %x, %y : ui32
  %r = rrexpr.sub %product, %c3 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_mul_sub_constant_near_miss(
// CHECK: %r = rrexpr.sub %product, %c3 : ui32
func.func @fuse_mul_sub_constant_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c3 = rrexpr.constant 3 : ui32
  %product = rrexpr.mul %x, %y : ui32
  %r = rrexpr.sub %product, %c3 : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @fuse_sub_scaled(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %r = rrexpr.mul_add %x, %[[V0]], %z : ui32
// CHECK-NEXT: func.return %r
func.func @fuse_sub_scaled(%x: ui32, %z: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %product = rrexpr.mul %x, %c3 : ui32
  %r = rrexpr.sub %z, %product : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_sub_scaled_near_miss(
// CHECK: %r = rrexpr.sub %z, %product : ui32
func.func @fuse_sub_scaled_near_miss(%x: ui32, %z: ui32) -> (ui32, ui32) {
  %c3 = rrexpr.constant 3 : ui32
  %product = rrexpr.mul %x, %c3 : ui32
  %r = rrexpr.sub %z, %product : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @fuse_add_shl(
// CHECK-NEXT: %r = rrexpr.add_shl %x, %y, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @fuse_add_shl(%s: ui32, %x: ui32, %y: ui32) -> ui32 {
  %sum = rrexpr.add %x, %y : ui32
  %r = rrexpr.shl %sum, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_add_shl_near_miss(
// CHECK: %r = rrexpr.shl %sum, %s : ui32, ui32
func.func @fuse_add_shl_near_miss(%s: ui32, %x: ui32, %y: ui32) -> (ui32, ui32) {
  %sum = rrexpr.add %x, %y : ui32
  %r = rrexpr.shl %sum, %s : ui32, ui32
  func.return %r, %sum : ui32, ui32
}

// CHECK-LABEL: @fuse_sub_constant_shl(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %r = rrexpr.add_shl %x, %[[V0]], %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @fuse_sub_constant_shl(%s: ui32, %x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %difference = rrexpr.sub %x, %c3 : ui32
  %r = rrexpr.shl %difference, %s : ui32, ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @fuse_sub_constant_shl_near_miss(
// CHECK: %r = rrexpr.shl %difference, %s : ui32, ui32
func.func @fuse_sub_constant_shl_near_miss(%s: ui32, %x: ui32) -> (ui32, ui32) {
  %c3 = rrexpr.constant 3 : ui32
  %difference = rrexpr.sub %x, %c3 : ui32
  %r = rrexpr.shl %difference, %s : ui32, ui32
  func.return %r, %difference : ui32, ui32
}
