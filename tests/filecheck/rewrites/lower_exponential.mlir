// RUN: rr-opt %s -p rr-lower-exponential | filecheck %s

// CHECK-LABEL: @scalar
// CHECK-NEXT: %[[C:.*]] = rrexpr.constant 1.442695{{0*[24]?}} : f32
// CHECK-NEXT: %[[PRODUCT:.*]] = rrexpr.mul %x, %[[C]]
// CHECK-NEXT: %r = rrexpr.exp2 %[[PRODUCT]] {comment = "softmax"} : f32
func.func @scalar(%x: f32) -> f32 {
  %r = rrexpr.exp %x {comment = "softmax"} : f32
  func.return %r : f32
}

// CHECK-LABEL: @widened
// CHECK: %[[POWER:.*]] = rrexpr.exp2 %{{.*}} : vector<2xf32>
// CHECK-NEXT: %r = rrexpr.convert %[[POWER]] : vector<2xf32> to vector<2xbf16>
func.func @widened(%x: vector<2xbf16>) -> vector<2xbf16> {
  %r = rrexpr.exp %x : vector<2xbf16>
  func.return %r : vector<2xbf16>
}
