// Other ways to write the same thing, and how they print.
// RUN: rr-opt %s | filecheck %s

func.func @ядро(%größe: si32) {
  // 注释
  %0 = rrexpr.constant 1e-3 : f32
  %1 = rrexpr.constant 2 : f16
  %2 = rrexpr.constant 0xFF : si8
  %3 = rrexpr.constant -1 : i32
  %4 = rrexpr.constant [3, 3] : vector<2xui16>
	%строка = rrexpr.neg	%größe {comment = "é"} : si32
  %x_1_0 = rrexpr.neg %строка : si32
  %x_2 = rrexpr.neg %x_1_0 : si32
  %x_3 = rrexpr.neg %x_2 : si32 loc(#later)
  return
}
#later = loc("kernel.py":1:2)
// CHECK:      func.func @"\D1\8F\D0\B4\D1\80\D0\BE"(%0: si32) {
// CHECK-NEXT:   rrexpr.constant 0.001 : f32
// CHECK-NEXT:   rrexpr.constant 2.0 : f16
// CHECK-NEXT:   rrexpr.constant -1 : si8
// CHECK-NEXT:   rrexpr.constant 4294967295 : i32
// CHECK-NEXT:   rrexpr.constant 3 : vector<2xui16>
// CHECK-NEXT:   %6 = rrexpr.neg %0 {comment = "\C3\A9"} : si32
// CHECK-NEXT:   %x = rrexpr.neg %6 : si32
// CHECK-NEXT:   %x_1 = rrexpr.neg %x : si32
// CHECK-NEXT:   %x_2 = rrexpr.neg %x_1 : si32

// A minus before a whole zero gives a float its sign.
func.func @zeros() {
  %0 = rrexpr.constant -0 : f32
  %1 = rrexpr.constant [0, -0] : vector<2xf16>
  %2 = rrexpr.constant -0 : ui8
  %3 = rrexpr.constant -0x10 : si8
  return
}
// CHECK-LABEL: @zeros
// CHECK-NEXT:   rrexpr.constant -0.0 : f32
// CHECK-NEXT:   rrexpr.constant [0.0, -0.0] : vector<2xf16>
// CHECK-NEXT:   rrexpr.constant 0 : ui8
// CHECK-NEXT:   rrexpr.constant -16 : si8
