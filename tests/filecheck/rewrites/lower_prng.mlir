// RUN: rr-opt %s --verify-diagnostics -p rr-lower-prng | filecheck %s
// RUN: rr-opt %s --verify-diagnostics -p 'rr-lower-prng{target=gfx950}' | filecheck %s --check-prefix NATIVE
// RUN: rr-opt %s --verify-diagnostics -p 'rr-lower-prng{target=gfx1}' | filecheck %s --check-prefix UNKNOWN

// CHECK-NOT: rrexpr.random_number
// CHECK: rrexpr.constant 197
// CHECK: %r = rrexpr.xor
// NATIVE: %r = rrexpr.random_number %x
// UNKNOWN: error: {{.*}}gfx1
func.func @f(%x: ui32) -> ui32 {
  %r = rrexpr.random_number %x : ui32
  func.return %r : ui32
}
