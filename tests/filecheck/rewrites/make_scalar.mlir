// RUN: rr-opt %s -p rr-make-scalar,rr-make-scalar | filecheck %s

// A second run adds nothing.
// CHECK-DAG: %[[X:.*]] = rrexpr.to_scalar %x
// CHECK-DAG: %[[V:.*]] = rrexpr.to_scalar %v
// CHECK: %a = rrexpr.mul_add %[[X]], %[[V]], %s
// CHECK-NEXT: rrexpr.add %a, %tag
func.func @f(%x: ui32) -> ui32 {
  %v = rrexpr.register "v1" : ui32
  %s = rrexpr.register "s1" : ui32
  %tag = rrexpr.dataflow_tag 1 : ui32
  %a = rrexpr.mul_add %x, %v, %s : ui32
  %r = rrexpr.add %a, %tag : ui32
  func.return %r : ui32
}
