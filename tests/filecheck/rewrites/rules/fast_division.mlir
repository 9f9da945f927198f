// RUN: rr-opt %s -p rr-fast-division | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @div_power_of_two(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 2 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @div_power_of_two(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %r = rrexpr.div %x, %c4 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @div_power_of_two_near_miss(
// CHECK: %r = rrexpr.div %x, %k : ui32
func.func @div_power_of_two_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.div %x, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @rem_power_of_two(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @rem_power_of_two(%x: ui32) -> ui32 {
  %c4 = rrexpr.constant 4 : ui32
  %r = rrexpr.rem %x, %c4 : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @rem_power_of_two_near_miss(
// CHECK: %r = rrexpr.rem %x, %k : ui32
func.func @rem_power_of_two_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.rem %x, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_least(
// CHECK-NEXT: %c = rrexpr.constant -2147483648 : si32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.cmp eq, %x, %c : si32
// CHECK-NEXT: %r = rrexpr.convert %[[V0]] : i1 to si32
// CHECK-NEXT: func.return %r
func.func @div_least(%x: si32) -> si32 {
  %c = rrexpr.constant -2147483648 : si32
  %r = rrexpr.div %x, %c : si32
  func.return %r : si32
}

// It stays: the type is unsigned.
// CHECK-LABEL: @div_least_near_miss(
// CHECK: %r = rrexpr.div %x, %c0 : ui32
func.func @div_least_near_miss(%x: ui32) -> ui32 {
  %c0 = rrexpr.constant 0 : ui32
  %r = rrexpr.div %x, %c0 : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_signed_power(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.ashr %x, %[[V0]] : si32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 30 : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.lshr %[[V1]], %[[V2]] : si32, ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.add %x, %[[V3]] : si32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 2 : ui32
// CHECK-NEXT: %r = rrexpr.ashr %[[V4]], %[[V5]] : si32, ui32
// CHECK-NEXT: func.return %r
func.func @div_signed_power(%x: si32) -> si32 {
  %c4 = rrexpr.constant 4 : si32
  %r = rrexpr.div %x, %c4 : si32
  func.return %r : si32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @div_signed_power_near_miss(
// CHECK: %r = rrexpr.div %x, %k : si32
func.func @div_signed_power_near_miss(%k: si32, %x: si32) -> si32 {
  %r = rrexpr.div %x, %k : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_negative_power(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.ashr %x, %[[V0]] : si32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 30 : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.lshr %[[V1]], %[[V2]] : si32, ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.add %x, %[[V3]] : si32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 2 : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.ashr %[[V4]], %[[V5]] : si32, ui32
// CHECK-NEXT: %r = rrexpr.neg %[[V6]] : si32
// CHECK-NEXT: func.return %r
func.func @div_negative_power(%x: si32) -> si32 {
  %cm4 = rrexpr.constant -4 : si32
  %r = rrexpr.div %x, %cm4 : si32
  func.return %r : si32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @div_negative_power_near_miss(
// CHECK: %r = rrexpr.div %x, %k : si32
func.func @div_negative_power_near_miss(%k: si32, %x: si32) -> si32 {
  %r = rrexpr.div %x, %k : si32
  func.return %r : si32
}

// CHECK-LABEL: @rem_signed_power(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.ashr %x, %[[V0]] : si32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 30 : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.lshr %[[V1]], %[[V2]] : si32, ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.add %x, %[[V3]] : si32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant -4 : si32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.and %[[V4]], %[[V5]] : si32
// CHECK-NEXT: %r = rrexpr.sub %x, %[[V6]] : si32
// CHECK-NEXT: func.return %r
func.func @rem_signed_power(%x: si32) -> si32 {
  %c4 = rrexpr.constant 4 : si32
  %r = rrexpr.rem %x, %c4 : si32
  func.return %r : si32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @rem_signed_power_near_miss(
// CHECK: %r = rrexpr.rem %x, %k : si32
func.func @rem_signed_power_near_miss(%k: si32, %x: si32) -> si32 {
  %r = rrexpr.rem %x, %k : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_above_half(
// CHECK-NEXT: %c = rrexpr.constant 4294967293 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.cmp ge, %x, %c : ui32
// CHECK-NEXT: %r = rrexpr.convert %[[V0]] : i1 to ui32
// CHECK-NEXT: func.return %r
func.func @div_above_half(%x: ui32) -> ui32 {
  %c = rrexpr.constant 4294967293 : ui32
  %r = rrexpr.div %x, %c : ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @div_above_half_near_miss(
// CHECK: %r = rrexpr.div %x, %k : ui32
func.func @div_above_half_near_miss(%k: ui32, %x: ui32) -> ui32 {
  %r = rrexpr.div %x, %k : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_magic_unsigned(
// CHECK-NEXT: %y = rrexpr.command_arg "y" in [2, 100] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.magic_multiple %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.mul_hi %x, %[[V0]] : ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.sub %x, %[[V1]] : ui32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.lshr %[[V2]], %[[V3]] : ui32, ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.add %[[V4]], %[[V1]] : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.magic_shifts %y : ui32
// CHECK-NEXT: %r = rrexpr.lshr %[[V5]], %[[V6]] : ui32, si32
// CHECK-NEXT: func.return %r
func.func @div_magic_unsigned(%x: ui32) -> ui32 {
  %y = rrexpr.command_arg "y" in [2, 100] : ui32
  %r = rrexpr.div %x, %y : ui32
  func.return %r : ui32
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @div_magic_unsigned_near_miss(
// CHECK: %r = rrexpr.div %x, %y : ui32
func.func @div_magic_unsigned_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %r = rrexpr.div %x, %y : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_magic_unsigned_or_one(
// CHECK-NEXT: %y = rrexpr.command_arg "y" : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.magic_shifts %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 0 : si32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.cmp lt, %[[V0]], %[[V1]] : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.magic_multiple %y : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.mul_hi %x, %[[V3]] : ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.sub %x, %[[V4]] : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.lshr %[[V5]], %[[V6]] : ui32, ui32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.add %[[V7]], %[[V4]] : ui32
// CHECK-NEXT: %[[V9:.*]] = rrexpr.lshr %[[V8]], %[[V0]] : ui32, si32
// CHECK-NEXT: %r = rrexpr.select %[[V2]], %x, %[[V9]] : ui32
// CHECK-NEXT: func.return %r
func.func @div_magic_unsigned_or_one(%x: ui32) -> ui32 {
  %y = rrexpr.command_arg "y" : ui32
  %r = rrexpr.div %x, %y : ui32
  func.return %r : ui32
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @div_magic_unsigned_or_one_near_miss(
// CHECK: %r = rrexpr.div %x, %y : ui32
func.func @div_magic_unsigned_or_one_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %r = rrexpr.div %x, %y : ui32
  func.return %r : ui32
}

// CHECK-LABEL: @div_magic_positive_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant -1431655765 : si32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.mul_hi %x, %[[V0]] : si32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.add %[[V1]], %x : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.ashr %[[V2]], %[[V3]] : si32, ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.ashr %x, %[[V5]] : si32, ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V4]], %[[V6]] : si32
// CHECK-NEXT: func.return %r
func.func @div_magic_positive_constant(%x: si32) -> si32 {
  %c3 = rrexpr.constant 3 : si32
  %r = rrexpr.div %x, %c3 : si32
  func.return %r : si32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @div_magic_positive_constant_near_miss(
// CHECK: %r = rrexpr.div %x, %k : si32
func.func @div_magic_positive_constant_near_miss(%k: si32, %x: si32) -> si32 {
  %r = rrexpr.div %x, %k : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_magic_negative_constant(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.ashr %x, %[[V0]] : si32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant -1431655765 : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.mul_hi %x, %[[V2]] : si32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.add %[[V3]], %x : si32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.ashr %[[V4]], %[[V5]] : si32, ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V1]], %[[V6]] : si32
// CHECK-NEXT: func.return %r
func.func @div_magic_negative_constant(%x: si32) -> si32 {
  %cm3 = rrexpr.constant -3 : si32
  %r = rrexpr.div %x, %cm3 : si32
  func.return %r : si32
}

// It stays: 0 stands in place of -3.
// CHECK-LABEL: @div_magic_negative_constant_near_miss(
// CHECK: %r = rrexpr.div %x, %c0 : si32
func.func @div_magic_negative_constant_near_miss(%x: si32) -> si32 {
  %c0 = rrexpr.constant 0 : si32
  %r = rrexpr.div %x, %c0 : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_magic_positive(
// CHECK-NEXT: %y = rrexpr.command_arg "y" in [0, 15] : si32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.magic_multiple %y : si32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.mul_hi %x, %[[V0]] : si32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.add %[[V1]], %x : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.ashr %[[V2]], %[[V3]] : si32, ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 1 : si32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.magic_shift_and_sign %y : si32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.shl %[[V5]], %[[V6]] : si32, ui32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.constant 0 : si32
// CHECK-NEXT: %[[V9:.*]] = rrexpr.cmp eq, %[[V0]], %[[V8]] : si32
// CHECK-NEXT: %[[V10:.*]] = rrexpr.convert %[[V9]] : i1 to si32
// CHECK-NEXT: %[[V11:.*]] = rrexpr.sub %[[V7]], %[[V10]] : si32
// CHECK-NEXT: %[[V12:.*]] = rrexpr.and %[[V4]], %[[V11]] : si32
// CHECK-NEXT: %[[V13:.*]] = rrexpr.add %[[V2]], %[[V12]] : si32
// CHECK-NEXT: %r = rrexpr.ashr %[[V13]], %[[V6]] : si32, ui32
// CHECK-NEXT: func.return %r
func.func @div_magic_positive(%x: si32) -> si32 {
  %y = rrexpr.command_arg "y" in [0, 15] : si32
  %r = rrexpr.div %x, %y : si32
  func.return %r : si32
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @div_magic_positive_near_miss(
// CHECK: %r = rrexpr.div %x, %y : si32
func.func @div_magic_positive_near_miss(%x: si32, %y: si32) -> si32 {
  %r = rrexpr.div %x, %y : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_magic_signed(
// CHECK-NEXT: %y = rrexpr.command_arg "y" : si32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.magic_multiple %y : si32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.mul_hi %x, %[[V0]] : si32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.add %[[V1]], %x : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.ashr %[[V2]], %[[V3]] : si32, ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 1 : si32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.magic_shift_and_sign %y : si32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.shl %[[V5]], %[[V6]] : si32, ui32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.constant 0 : si32
// CHECK-NEXT: %[[V9:.*]] = rrexpr.cmp eq, %[[V0]], %[[V8]] : si32
// CHECK-NEXT: %[[V10:.*]] = rrexpr.convert %[[V9]] : i1 to si32
// CHECK-NEXT: %[[V11:.*]] = rrexpr.sub %[[V7]], %[[V10]] : si32
// CHECK-NEXT: %[[V12:.*]] = rrexpr.and %[[V4]], %[[V11]] : si32
// CHECK-NEXT: %[[V13:.*]] = rrexpr.add %[[V2]], %[[V12]] : si32
// CHECK-NEXT: %[[V14:.*]] = rrexpr.ashr %[[V13]], %[[V6]] : si32, ui32
// CHECK-NEXT: %[[V15:.*]] = rrexpr.reinterpret %[[V6]] : ui32 to si32
// CHECK-NEXT: %[[V16:.*]] = rrexpr.bitfield_extract %[[V15]] offset 7 width 1 : si32 to si32
// CHECK-NEXT: %[[V17:.*]] = rrexpr.xor %[[V14]], %[[V16]] : si32
// CHECK-NEXT: %r = rrexpr.sub %[[V17]], %[[V16]] : si32
// CHECK-NEXT: func.return %r
func.func @div_magic_signed(%x: si32) -> si32 {
  %y = rrexpr.command_arg "y" : si32
  %r = rrexpr.div %x, %y : si32
  func.return %r : si32
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @div_magic_signed_near_miss(
// CHECK: %r = rrexpr.div %x, %y : si32
func.func @div_magic_signed_near_miss(%x: si32, %y: si32) -> si32 {
  %r = rrexpr.div %x, %y : si32
  func.return %r : si32
}

// CHECK-LABEL: @div_widen_signed(
// CHECK-NEXT: %y = rrexpr.command_arg "y" : si16
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : si16 to si32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : si16 to si32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.magic_multiple %[[V1]] : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.mul_hi %[[V0]], %[[V2]] : si32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.add %[[V3]], %[[V0]] : si32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.constant 31 : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.ashr %[[V4]], %[[V5]] : si32, ui32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.constant 1 : si32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.magic_shift_and_sign %[[V1]] : si32
// CHECK-NEXT: %[[V9:.*]] = rrexpr.shl %[[V7]], %[[V8]] : si32, ui32
// CHECK-NEXT: %[[V10:.*]] = rrexpr.constant 0 : si32
// CHECK-NEXT: %[[V11:.*]] = rrexpr.cmp eq, %[[V2]], %[[V10]] : si32
// CHECK-NEXT: %[[V12:.*]] = rrexpr.convert %[[V11]] : i1 to si32
// CHECK-NEXT: %[[V13:.*]] = rrexpr.sub %[[V9]], %[[V12]] : si32
// CHECK-NEXT: %[[V14:.*]] = rrexpr.and %[[V6]], %[[V13]] : si32
// CHECK-NEXT: %[[V15:.*]] = rrexpr.add %[[V4]], %[[V14]] : si32
// CHECK-NEXT: %[[V16:.*]] = rrexpr.ashr %[[V15]], %[[V8]] : si32, ui32
// CHECK-NEXT: %[[V17:.*]] = rrexpr.reinterpret %[[V8]] : ui32 to si32
// CHECK-NEXT: %[[V18:.*]] = rrexpr.bitfield_extract %[[V17]] offset 7 width 1 : si32 to si32
// CHECK-NEXT: %[[V19:.*]] = rrexpr.xor %[[V16]], %[[V18]] : si32
// CHECK-NEXT: %[[V20:.*]] = rrexpr.sub %[[V19]], %[[V18]] : si32
// CHECK-NEXT: %r = rrexpr.convert %[[V20]] : si32 to si16
// CHECK-NEXT: func.return %r
func.func @div_widen_signed(%x: si16) -> si16 {
  %y = rrexpr.command_arg "y" : si16
  %r = rrexpr.div %x, %y : si16
  func.return %r : si16
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @div_widen_signed_near_miss(
// CHECK: %r = rrexpr.div %x, %y : si16
func.func @div_widen_signed_near_miss(%x: si16, %y: si16) -> si16 {
  %r = rrexpr.div %x, %y : si16
  func.return %r : si16
}

// CHECK-LABEL: @div_widen_unsigned(
// CHECK-NEXT: %y = rrexpr.command_arg "y" : ui16
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %y : ui16 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.magic_shifts %[[V0]] : ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 0 : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.cmp lt, %[[V1]], %[[V2]] : si32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.convert %x : ui16 to ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.magic_multiple %[[V0]] : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.mul_hi %[[V4]], %[[V5]] : ui32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.sub %[[V4]], %[[V6]] : ui32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V9:.*]] = rrexpr.lshr %[[V7]], %[[V8]] : ui32, ui32
// CHECK-NEXT: %[[V10:.*]] = rrexpr.add %[[V9]], %[[V6]] : ui32
// CHECK-NEXT: %[[V11:.*]] = rrexpr.lshr %[[V10]], %[[V1]] : ui32, si32
// CHECK-NEXT: %[[V12:.*]] = rrexpr.select %[[V3]], %[[V4]], %[[V11]] : ui32
// CHECK-NEXT: %r = rrexpr.convert %[[V12]] : ui32 to ui16
// CHECK-NEXT: func.return %r
func.func @div_widen_unsigned(%x: ui16) -> ui16 {
  %y = rrexpr.command_arg "y" : ui16
  %r = rrexpr.div %x, %y : ui16
  func.return %r : ui16
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @div_widen_unsigned_near_miss(
// CHECK: %r = rrexpr.div %x, %y : ui16
func.func @div_widen_unsigned_near_miss(%x: ui16, %y: ui16) -> ui16 {
  %r = rrexpr.div %x, %y : ui16
  func.return %r : ui16
}

// CHECK-LABEL: @rem_from_quotient(
// CHECK-NEXT: %y = rrexpr.command_arg "y" : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.magic_shifts %y : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.constant 0 : si32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.cmp lt, %[[V0]], %[[V1]] : si32
// CHECK-NEXT: %[[V3:.*]] = rrexpr.magic_multiple %y : ui32
// CHECK-NEXT: %[[V4:.*]] = rrexpr.mul_hi %x, %[[V3]] : ui32
// CHECK-NEXT: %[[V5:.*]] = rrexpr.sub %x, %[[V4]] : ui32
// CHECK-NEXT: %[[V6:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V7:.*]] = rrexpr.lshr %[[V5]], %[[V6]] : ui32, ui32
// CHECK-NEXT: %[[V8:.*]] = rrexpr.add %[[V7]], %[[V4]] : ui32
// CHECK-NEXT: %[[V9:.*]] = rrexpr.lshr %[[V8]], %[[V0]] : ui32, si32
// CHECK-NEXT: %[[V10:.*]] = rrexpr.select %[[V2]], %x, %[[V9]] : ui32
// CHECK-NEXT: %[[V11:.*]] = rrexpr.mul %[[V10]], %y : ui32
// CHECK-NEXT: %r = rrexpr.sub %x, %[[V11]] : ui32
// CHECK-NEXT: func.return %r
func.func @rem_from_quotient(%x: ui32) -> ui32 {
  %y = rrexpr.command_arg "y" : ui32
  %r = rrexpr.rem %x, %y : ui32
  func.return %r : ui32
}

// It stays: nothing is known of %y.
// CHECK-LABEL: @rem_from_quotient_near_miss(
// CHECK: %r = rrexpr.rem %x, %y : ui32
func.func @rem_from_quotient_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %r = rrexpr.rem %x, %y : ui32
  func.return %r : ui32
}
