// RUN: rr-opt %s -p rr-convert-propagation | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @narrow_add(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.add %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_add(%x: ui64, %y: ui64) -> ui32 {
  %sum = rrexpr.add %x, %y : ui64
  %r = rrexpr.convert %sum : ui64 to ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @narrow_add_near_miss(
// CHECK: %r = rrexpr.convert %sum : f32 to ui32
func.func @narrow_add_near_miss(%x: f32, %y: f32) -> ui32 {
  %sum = rrexpr.add %x, %y : f32
  %r = rrexpr.convert %sum : f32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_sub(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.sub %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_sub(%x: ui64, %y: ui64) -> ui32 {
  %difference = rrexpr.sub %x, %y : ui64
  %r = rrexpr.convert %difference : ui64 to ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @narrow_sub_near_miss(
// CHECK: %r = rrexpr.convert %difference : f32 to ui32
func.func @narrow_sub_near_miss(%x: f32, %y: f32) -> ui32 {
  %difference = rrexpr.sub %x, %y : f32
  %r = rrexpr.convert %difference : f32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_mul(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.mul %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_mul(%x: ui64, %y: ui64) -> ui32 {
  %product = rrexpr.mul %x, %y : ui64
  %r = rrexpr.convert %product : ui64 to ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @narrow_mul_near_miss(
// CHECK: %r = rrexpr.convert %product : f32 to ui32
func.func @narrow_mul_near_miss(%x: f32, %y: f32) -> ui32 {
  %product = rrexpr.mul %x, %y : f32
  %r = rrexpr.convert %product : f32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_and(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.and %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_and(%x: ui64, %y: ui64) -> ui32 {
  %both = rrexpr.and %x, %y : ui64
  %r = rrexpr.convert %both : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_and_near_miss(
// CHECK: %r = rrexpr.convert %both : ui32 to ui32
func.func @narrow_and_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %both = rrexpr.and %x, %y : ui32
  %r = rrexpr.convert %both : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_or(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.or %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_or(%x: ui64, %y: ui64) -> ui32 {
  %either = rrexpr.or %x, %y : ui64
  %r = rrexpr.convert %either : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_or_near_miss(
// CHECK: %r = rrexpr.convert %either : ui32 to ui32
func.func @narrow_or_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %either = rrexpr.or %x, %y : ui32
  %r = rrexpr.convert %either : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_xor(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.xor %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_xor(%x: ui64, %y: ui64) -> ui32 {
  %flipped = rrexpr.xor %x, %y : ui64
  %r = rrexpr.convert %flipped : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_xor_near_miss(
// CHECK: %r = rrexpr.convert %flipped : ui32 to ui32
func.func @narrow_xor_near_miss(%x: ui32, %y: ui32) -> ui32 {
  %flipped = rrexpr.xor %x, %y : ui32
  %r = rrexpr.convert %flipped : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_neg(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.neg %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_neg(%x: ui64) -> ui32 {
  %negated = rrexpr.neg %x : ui64
  %r = rrexpr.convert %negated : ui64 to ui32
  func.return %r : ui32
}

// It stays: these are floats.
// CHECK-LABEL: @narrow_neg_near_miss(
// CHECK: %r = rrexpr.convert %negated : f32 to ui32
func.func @narrow_neg_near_miss(%x: f32) -> ui32 {
  %negated = rrexpr.neg %x : f32
  %r = rrexpr.convert %negated : f32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_not(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.not %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_not(%x: ui64) -> ui32 {
  %inverse = rrexpr.not %x : ui64
  %r = rrexpr.convert %inverse : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_not_near_miss(
// CHECK: %r = rrexpr.convert %inverse : ui32 to ui32
func.func @narrow_not_near_miss(%x: ui32) -> ui32 {
  %inverse = rrexpr.not %x : ui32
  %r = rrexpr.convert %inverse : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_mul_add(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.convert %z : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.mul_add %[[V0]], %[[V1]], %[[V2]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_mul_add(%x: ui64, %y: ui64, %z: ui64) -> ui32 {
  %inner = rrexpr.mul_add %x, %y, %z : ui64
  %r = rrexpr.convert %inner : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_mul_add_near_miss(
// CHECK: %r = rrexpr.convert %inner : ui32 to ui32
func.func @narrow_mul_add_near_miss(%x: ui32, %y: ui32, %z: ui32) -> ui32 {
  %inner = rrexpr.mul_add %x, %y, %z : ui32
  %r = rrexpr.convert %inner : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_to_scalar(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.to_scalar %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_to_scalar(%x: ui64) -> ui32 {
  %inner = rrexpr.to_scalar %x : ui64
  %r = rrexpr.convert %inner : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_to_scalar_near_miss(
// CHECK: %r = rrexpr.convert %inner : ui32 to ui32
func.func @narrow_to_scalar_near_miss(%x: ui32) -> ui32 {
  %inner = rrexpr.to_scalar %x : ui32
  %r = rrexpr.convert %inner : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_select(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.select %p, %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_select(%p: i1, %x: ui64, %y: ui64) -> ui32 {
  %choice = rrexpr.select %p, %x, %y : ui64
  %r = rrexpr.convert %choice : ui64 to ui32
  func.return %r : ui32
}

// It stays: the types differ.
// CHECK-LABEL: @narrow_select_near_miss(
// CHECK: %r = rrexpr.convert %choice : ui32 to ui32
func.func @narrow_select_near_miss(%p: i1, %x: ui32, %y: ui32) -> ui32 {
  %choice = rrexpr.select %p, %x, %y : ui32
  %r = rrexpr.convert %choice : ui32 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_shl(
// CHECK-NEXT: %s = rrexpr.command_arg "s" in [0, 31] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : si64 to ui32
// CHECK-NEXT: %r = rrexpr.shl %[[V0]], %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @narrow_shl(%x: si64) -> ui32 {
  %s = rrexpr.command_arg "s" in [0, 31] : ui32
  %up = rrexpr.shl %x, %s : si64, ui32
  %r = rrexpr.convert %up : si64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %s.
// CHECK-LABEL: @narrow_shl_near_miss(
// CHECK: %r = rrexpr.convert %up : si64 to ui32
func.func @narrow_shl_near_miss(%s: ui32, %x: si64) -> ui32 {
  %up = rrexpr.shl %x, %s : si64, ui32
  %r = rrexpr.convert %up : si64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_add_shl(
// CHECK-NEXT: %s = rrexpr.command_arg "s" in [0, 15] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.add_shl %[[V0]], %[[V1]], %s : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @narrow_add_shl(%x: ui64, %y: ui64) -> ui32 {
  %s = rrexpr.command_arg "s" in [0, 15] : ui32
  %inner = rrexpr.add_shl %x, %y, %s : ui64, ui32
  %r = rrexpr.convert %inner : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %s.
// CHECK-LABEL: @narrow_add_shl_near_miss(
// CHECK: %r = rrexpr.convert %inner : ui64 to ui32
func.func @narrow_add_shl_near_miss(%s: ui32, %x: ui64, %y: ui64) -> ui32 {
  %inner = rrexpr.add_shl %x, %y, %s : ui64, ui32
  %r = rrexpr.convert %inner : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_shl_add(
// CHECK-NEXT: %s = rrexpr.command_arg "s" in [0, 31] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.shl_add %[[V0]], %s, %[[V1]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @narrow_shl_add(%x: ui64, %y: ui64) -> ui32 {
  %s = rrexpr.command_arg "s" in [0, 31] : ui32
  %inner = rrexpr.shl_add %x, %s, %y : ui64, ui32
  %r = rrexpr.convert %inner : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %s.
// CHECK-LABEL: @narrow_shl_add_near_miss(
// CHECK: %r = rrexpr.convert %inner : ui64 to ui32
func.func @narrow_shl_add_near_miss(%s: ui32, %x: ui64, %y: ui64) -> ui32 {
  %inner = rrexpr.shl_add %x, %s, %y : ui64, ui32
  %r = rrexpr.convert %inner : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_shl_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_shl_out(%x: ui64) -> ui32 {
  %c = rrexpr.constant 4294967292 : ui32
  %up = rrexpr.shl %x, %c : ui64, ui32
  %r = rrexpr.convert %up : ui64 to ui32
  func.return %r : ui32
}

// It stays: an operand is not constant.
// CHECK-LABEL: @narrow_shl_out_near_miss(
// CHECK: %r = rrexpr.convert %up : ui64 to ui32
func.func @narrow_shl_out_near_miss(%k: ui32, %x: ui64) -> ui32 {
  %up = rrexpr.shl %x, %k : ui64, ui32
  %r = rrexpr.convert %up : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_add_shl_out(
// CHECK-NEXT: %r = rrexpr.constant 0 : ui16
// CHECK-NEXT: func.return %r
func.func @narrow_add_shl_out(%x: ui32, %y: ui32) -> ui16 {
  %c16 = rrexpr.constant 16 : ui32
  %inner = rrexpr.add_shl %x, %y, %c16 : ui32, ui32
  %r = rrexpr.convert %inner : ui32 to ui16
  func.return %r : ui16
}

// It stays: an operand is not constant.
// CHECK-LABEL: @narrow_add_shl_out_near_miss(
// CHECK: %r = rrexpr.convert %inner : ui32 to ui16
func.func @narrow_add_shl_out_near_miss(%k: ui32, %x: ui32, %y: ui32) -> ui16 {
  %inner = rrexpr.add_shl %x, %y, %k : ui32, ui32
  %r = rrexpr.convert %inner : ui32 to ui16
  func.return %r : ui16
}

// CHECK-LABEL: @narrow_shl_add_out(
// CHECK-NEXT: %r = rrexpr.convert %y : ui32 to ui16
// CHECK-NEXT: func.return %r
func.func @narrow_shl_add_out(%x: ui32, %y: ui32) -> ui16 {
  %c16 = rrexpr.constant 16 : ui32
  %inner = rrexpr.shl_add %x, %c16, %y : ui32, ui32
  %r = rrexpr.convert %inner : ui32 to ui16
  func.return %r : ui16
}

// It stays: an operand is not constant.
// CHECK-LABEL: @narrow_shl_add_out_near_miss(
// CHECK: %r = rrexpr.convert %inner : ui32 to ui16
func.func @narrow_shl_add_out_near_miss(%k: ui32, %x: ui32, %y: ui32) -> ui16 {
  %inner = rrexpr.shl_add %x, %k, %y : ui32, ui32
  %r = rrexpr.convert %inner : ui32 to ui16
  func.return %r : ui16
}

// CHECK-LABEL: @narrow_lshr(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [0, 15] : ui64
// CHECK-NEXT: %s = rrexpr.command_arg "s" in [0, 15] : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.lshr %[[V0]], %s : ui32, ui64
// CHECK-NEXT: func.return %r
func.func @narrow_lshr() -> ui32 {
  %x = rrexpr.command_arg "x" in [0, 15] : ui64
  %s = rrexpr.command_arg "s" in [0, 15] : ui64
  %down = rrexpr.lshr %x, %s : ui64, ui64
  %r = rrexpr.convert %down : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @narrow_lshr_near_miss(
// CHECK: %r = rrexpr.convert %down : ui64 to ui32
func.func @narrow_lshr_near_miss(%x: ui64) -> ui32 {
  %s = rrexpr.command_arg "s" in [0, 15] : ui64
  %down = rrexpr.lshr %x, %s : ui64, ui64
  %r = rrexpr.convert %down : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_ashr(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [0, 15] : ui64
// CHECK-NEXT: %s = rrexpr.command_arg "s" in [0, 15] : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.ashr %[[V0]], %s : ui32, ui64
// CHECK-NEXT: func.return %r
func.func @narrow_ashr() -> ui32 {
  %x = rrexpr.command_arg "x" in [0, 15] : ui64
  %s = rrexpr.command_arg "s" in [0, 15] : ui64
  %down = rrexpr.ashr %x, %s : ui64, ui64
  %r = rrexpr.convert %down : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @narrow_ashr_near_miss(
// CHECK: %r = rrexpr.convert %down : ui64 to ui32
func.func @narrow_ashr_near_miss(%x: ui64) -> ui32 {
  %s = rrexpr.command_arg "s" in [0, 15] : ui64
  %down = rrexpr.ashr %x, %s : ui64, ui64
  %r = rrexpr.convert %down : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_div(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [2, 100] : ui64
// CHECK-NEXT: %y = rrexpr.command_arg "y" in [2, 100] : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.div %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_div() -> ui32 {
  %x = rrexpr.command_arg "x" in [2, 100] : ui64
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %quotient = rrexpr.div %x, %y : ui64
  %r = rrexpr.convert %quotient : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @narrow_div_near_miss(
// CHECK: %r = rrexpr.convert %quotient : ui64 to ui32
func.func @narrow_div_near_miss(%x: ui64) -> ui32 {
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %quotient = rrexpr.div %x, %y : ui64
  %r = rrexpr.convert %quotient : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_rem(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [2, 100] : ui64
// CHECK-NEXT: %y = rrexpr.command_arg "y" in [2, 100] : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.rem %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_rem() -> ui32 {
  %x = rrexpr.command_arg "x" in [2, 100] : ui64
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %remainder = rrexpr.rem %x, %y : ui64
  %r = rrexpr.convert %remainder : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @narrow_rem_near_miss(
// CHECK: %r = rrexpr.convert %remainder : ui64 to ui32
func.func @narrow_rem_near_miss(%x: ui64) -> ui32 {
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %remainder = rrexpr.rem %x, %y : ui64
  %r = rrexpr.convert %remainder : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_min(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [2, 100] : ui64
// CHECK-NEXT: %y = rrexpr.command_arg "y" in [2, 100] : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.min %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_min() -> ui32 {
  %x = rrexpr.command_arg "x" in [2, 100] : ui64
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %least = rrexpr.min %x, %y : ui64
  %r = rrexpr.convert %least : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @narrow_min_near_miss(
// CHECK: %r = rrexpr.convert %least : ui64 to ui32
func.func @narrow_min_near_miss(%x: ui64) -> ui32 {
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %least = rrexpr.min %x, %y : ui64
  %r = rrexpr.convert %least : ui64 to ui32
  func.return %r : ui32
}

// CHECK-LABEL: @narrow_max(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [2, 100] : ui64
// CHECK-NEXT: %y = rrexpr.command_arg "y" in [2, 100] : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.convert %x : ui64 to ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.convert %y : ui64 to ui32
// CHECK-NEXT: %r = rrexpr.max %[[V0]], %[[V1]] : ui32
// CHECK-NEXT: func.return %r
func.func @narrow_max() -> ui32 {
  %x = rrexpr.command_arg "x" in [2, 100] : ui64
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %greatest = rrexpr.max %x, %y : ui64
  %r = rrexpr.convert %greatest : ui64 to ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @narrow_max_near_miss(
// CHECK: %r = rrexpr.convert %greatest : ui64 to ui32
func.func @narrow_max_near_miss(%x: ui64) -> ui32 {
  %y = rrexpr.command_arg "y" in [2, 100] : ui64
  %greatest = rrexpr.max %x, %y : ui64
  %r = rrexpr.convert %greatest : ui64 to ui32
  func.return %r : ui32
}
