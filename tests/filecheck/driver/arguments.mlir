// RUN: rr-opt %s -p 'convert-rrexpr-to-rrgpu{target=gfx942},rrgpu-constant-arguments,rrgpu-preload-arguments' | filecheck %s

// On gfx9 a product cannot hold a literal, so its constant becomes an argument. An `xor` can, so its constant stays.
rrexpr.kernel @hash workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %factor = rrexpr.constant 0x9E3779B1 : ui32
  %salt = rrexpr.constant 0x12345678 : ui32
  %product = rrexpr.mul %i, %factor : ui32
  %hash = rrexpr.xor %product, %salt : ui32
  rrexpr.store %hash, %p[%i] : !rrexpr.ptr<ui32>, ui32
}

// The pointer and the constant are three words.
// CHECK-LABEL: rrexpr.kernel @hash
// CHECK-SAME:    rrgpu.preload = 3
// CHECK:         %[[VALUE:.*]] = rrexpr.constant 2654435761 : ui32
// CHECK-NEXT:    rrexpr.define_arg "constant_1" = %[[VALUE]] offset 8 : ui32
// CHECK-NEXT:  } execute {
// CHECK-NEXT:    %[[FACTOR:.*]] = rrgpu.kernarg offset(8)
// CHECK:         rrgpu.v_mul_lo_u32 {{.*}}%[[FACTOR]]
// CHECK:         rrgpu.v_xor_b32 {{.*}}0x12345678
