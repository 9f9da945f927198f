// RUN: rr-opt %s --verify-diagnostics -p rr-fast-arithmetic | filecheck %s
// RUN: rr-opt %s --verify-diagnostics -p 'rr-fast-arithmetic{transforms=fast-division,fast-multiplication}' | filecheck %s --check-prefix CHOSEN
// RUN: rr-opt %s --verify-diagnostics -p 'rr-fast-arithmetic{transforms=simplfy}' | filecheck %s --check-prefix UNKNOWN

// CHECK-LABEL: @f
// CHECK-NEXT: %[[MASK:.*]] = rrexpr.constant 252 : ui32
// CHECK-NEXT: rrexpr.and %x, %[[MASK]]
// CHECK-NEXT: func.return
// CHOSEN: rrexpr.lshr
// CHOSEN: rrexpr.shl
// CHOSEN: rrexpr.and
// UNKNOWN: error: there is no transformation 'simplfy'; did you mean 'rr-simplify'?
func.func @f(%x: ui32) -> ui32 {
  %four = rrexpr.constant 4 : ui32
  %byte = rrexpr.constant 255 : ui32
  %q = rrexpr.div %x, %four : ui32
  %rounded = rrexpr.mul %q, %four : ui32
  %r = rrexpr.and %rounded, %byte : ui32
  func.return %r : ui32
}
