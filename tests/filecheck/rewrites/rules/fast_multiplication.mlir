// RUN: rr-opt %s -p rr-fast-multiplication | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @mul_power_of_two(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 2 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @mul_power_of_two(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %r = rrexpr.mul %x, %c4 : ui32
  func.return %r : ui32
}

// It stays: 6 stands in place of 4.
// CHECK-LABEL: @mul_power_of_two_near_miss(
// CHECK: %r = rrexpr.mul %x, %c6 : ui32
func.func @mul_power_of_two_near_miss(%x: ui32) -> ui32 {
  %c6 = rrexpr.constant 6 : ui32
  %r = rrexpr.mul %x, %c6 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @mul_shifted_one(
// CHECK-NEXT: %r = rrexpr.shl %x, %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @mul_shifted_one(%s: ui32, %x: ui32) -> ui32 {
  %c1 = rrexpr.constant 1 : ui32
  %up = rrexpr.shl %c1, %s : ui32, ui32
  %r = rrexpr.mul %x, %up : ui32
  func.return %r : ui32
}

// It stays: 2 stands in place of 1.
// CHECK-LABEL: @mul_shifted_one_near_miss(
// CHECK: %r = rrexpr.mul %x, %up : ui32
func.func @mul_shifted_one_near_miss(%s: ui32, %x: ui32) -> ui32 {
  %c2 = rrexpr.constant 2 : ui32
  %up = rrexpr.shl %c2, %s : ui32, ui32
  %r = rrexpr.mul %x, %up : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @add_negative_power(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 2 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %r = rrexpr.sub %y, %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @add_negative_power(%x: ui32, %y: ui32) -> ui32 {
  %c = rrexpr.constant 4294967292 : ui32
  %product = rrexpr.mul %x, %c : ui32
  %r = rrexpr.add %y, %product : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @add_negative_power_near_miss(
// CHECK: %r = rrexpr.add %y, %product : ui32
func.func @add_negative_power_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c = rrexpr.constant 4294967292 : ui32
  %product = rrexpr.mul %x, %c : ui32
  %r = rrexpr.add %y, %product : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @sub_negative_power(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 2 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %r = rrexpr.add %y, %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @sub_negative_power(%x: ui32, %y: ui32) -> ui32 {
  %c = rrexpr.constant 4294967292 : ui32
  %product = rrexpr.mul %x, %c : ui32
  %r = rrexpr.sub %y, %product : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @sub_negative_power_near_miss(
// CHECK: %r = rrexpr.sub %y, %product : ui32
func.func @sub_negative_power_near_miss(%x: ui32, %y: ui32) -> (ui32, ui32) {
  %c = rrexpr.constant 4294967292 : ui32
  %product = rrexpr.mul %x, %c : ui32
  %r = rrexpr.sub %y, %product : ui32
  func.return %r, %product : ui32, ui32
}

// CHECK-LABEL: @mul_power_plus_one(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %r = rrexpr.shl_add %x, %[[V0]], %x : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @mul_power_plus_one(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %r = rrexpr.mul %x, %c3 : ui32
  func.return %r : ui32
}

// It stays: 6 stands in place of 3.
// CHECK-LABEL: @mul_power_plus_one_near_miss(
// CHECK: %r = rrexpr.mul %x, %c6 : ui32
func.func @mul_power_plus_one_near_miss(%x: ui32) -> ui32 {
  %c6 = rrexpr.constant 6 : ui32
  %r = rrexpr.mul %x, %c6 : ui32
  func.return %r : ui32
}
