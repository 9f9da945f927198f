// RUN: rr-opt %s -p rr-combine-shifts | filecheck %s

// Each rule has a function of its name, and then one that it must leave alone.

// CHECK-LABEL: @lshr_of_shl(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 536870911 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @lshr_of_shl(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %up = rrexpr.shl %x, %c3 : ui32, ui32
  %r = rrexpr.lshr %up, %c3 : ui32, ui32
  func.return %r : ui32
}

// It stays: 4 stands in place of 3.
// CHECK-LABEL: @lshr_of_shl_near_miss(
// CHECK: %r = rrexpr.lshr %up, %c4 : ui32, ui32
func.func @lshr_of_shl_near_miss(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c3 : ui32, ui32
  %r = rrexpr.lshr %up, %c4 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_of_lossless_shl_up(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [0, 255] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 8 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @lshr_of_lossless_shl_up() -> ui32 {
  %x = rrexpr.command_arg "x" in [0, 255] : ui32
  %c12 = rrexpr.constant 12 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c12 : ui32, ui32
  %r = rrexpr.lshr %up, %c4 : ui32, ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @lshr_of_lossless_shl_up_near_miss(
// CHECK: %r = rrexpr.lshr %up, %c4 : ui32, ui32
func.func @lshr_of_lossless_shl_up_near_miss(%x: ui32) -> ui32 {
  %c12 = rrexpr.constant 12 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c12 : ui32, ui32
  %r = rrexpr.lshr %up, %c4 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @lshr_of_lossless_shl_down(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [0, 15] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @lshr_of_lossless_shl_down() -> ui32 {
  %x = rrexpr.command_arg "x" in [0, 15] : ui32
  %c5 = rrexpr.constant 5 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c5 : ui32, ui32
  %r = rrexpr.lshr %up, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @lshr_of_lossless_shl_down_near_miss(
// CHECK: %r = rrexpr.lshr %up, %c8 : ui32, ui32
func.func @lshr_of_lossless_shl_down_near_miss(%x: ui32) -> ui32 {
  %c5 = rrexpr.constant 5 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c5 : ui32, ui32
  %r = rrexpr.lshr %up, %c8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @masked_lshr_of_shl_up(
// CHECK-NEXT: %c1020 = rrexpr.constant 1020 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %c1020 : ui32
// CHECK-NEXT: func.return %r
func.func @masked_lshr_of_shl_up(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.lshr %up, %c3 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_lshr_of_shl_up_near_miss(
// CHECK: %r = rrexpr.and %down, %c1020 : ui32
func.func @masked_lshr_of_shl_up_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.lshr %up, %c3 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r, %down : ui32, ui32
}

// CHECK-LABEL: @masked_lshr_of_shl_down(
// CHECK-NEXT: %c1020 = rrexpr.constant 1020 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %c1020 : ui32
// CHECK-NEXT: func.return %r
func.func @masked_lshr_of_shl_down(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.lshr %up, %c8 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_lshr_of_shl_down_near_miss(
// CHECK: %r = rrexpr.and %down, %c1020 : ui32
func.func @masked_lshr_of_shl_down_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.lshr %up, %c8 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r, %down : ui32, ui32
}

// CHECK-LABEL: @ashr_of_shl(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 536870911 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @ashr_of_shl(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %up = rrexpr.shl %x, %c3 : ui32, ui32
  %r = rrexpr.ashr %up, %c3 : ui32, ui32
  func.return %r : ui32
}

// It stays: the type is signed.
// CHECK-LABEL: @ashr_of_shl_near_miss(
// CHECK: %r = rrexpr.ashr %up, %c3 : si32, ui32
func.func @ashr_of_shl_near_miss(%x: si32) -> si32 {
  %c3 = rrexpr.constant 3 : ui32
  %up = rrexpr.shl %x, %c3 : si32, ui32
  %r = rrexpr.ashr %up, %c3 : si32, ui32
  func.return %r : si32
}

// CHECK-LABEL: @ashr_of_lossless_shl_up(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [0, 255] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 8 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @ashr_of_lossless_shl_up() -> ui32 {
  %x = rrexpr.command_arg "x" in [0, 255] : ui32
  %c12 = rrexpr.constant 12 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c12 : ui32, ui32
  %r = rrexpr.ashr %up, %c4 : ui32, ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @ashr_of_lossless_shl_up_near_miss(
// CHECK: %r = rrexpr.ashr %up, %c4 : ui32, ui32
func.func @ashr_of_lossless_shl_up_near_miss(%x: ui32) -> ui32 {
  %c12 = rrexpr.constant 12 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %up = rrexpr.shl %x, %c12 : ui32, ui32
  %r = rrexpr.ashr %up, %c4 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @ashr_of_lossless_shl_down(
// CHECK-NEXT: %x = rrexpr.command_arg "x" in [0, 15] : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 3 : ui32
// CHECK-NEXT: %r = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: func.return %r
func.func @ashr_of_lossless_shl_down() -> ui32 {
  %x = rrexpr.command_arg "x" in [0, 15] : ui32
  %c5 = rrexpr.constant 5 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c5 : ui32, ui32
  %r = rrexpr.ashr %up, %c8 : ui32, ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @ashr_of_lossless_shl_down_near_miss(
// CHECK: %r = rrexpr.ashr %up, %c8 : ui32, ui32
func.func @ashr_of_lossless_shl_down_near_miss(%x: ui32) -> ui32 {
  %c5 = rrexpr.constant 5 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %up = rrexpr.shl %x, %c5 : ui32, ui32
  %r = rrexpr.ashr %up, %c8 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @masked_ashr_of_shl_up(
// CHECK-NEXT: %c1020 = rrexpr.constant 1020 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %c1020 : ui32
// CHECK-NEXT: func.return %r
func.func @masked_ashr_of_shl_up(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.ashr %up, %c3 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_ashr_of_shl_up_near_miss(
// CHECK: %r = rrexpr.and %down, %c1020 : ui32
func.func @masked_ashr_of_shl_up_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.ashr %up, %c3 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r, %down : ui32, ui32
}

// CHECK-LABEL: @masked_ashr_of_shl_down(
// CHECK-NEXT: %c1020 = rrexpr.constant 1020 : ui32
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %c1020 : ui32
// CHECK-NEXT: func.return %r
func.func @masked_ashr_of_shl_down(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.ashr %up, %c8 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_ashr_of_shl_down_near_miss(
// CHECK: %r = rrexpr.and %down, %c1020 : ui32
func.func @masked_ashr_of_shl_down_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %up = rrexpr.shl %x, %c7 : ui32, ui32
  %down = rrexpr.ashr %up, %c8 : ui32, ui32
  %r = rrexpr.and %down, %c1020 : ui32
  func.return %r, %down : ui32, ui32
}

// CHECK-LABEL: @shl_of_lshr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967288 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @shl_of_lshr(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %down = rrexpr.lshr %x, %c3 : ui32, ui32
  %r = rrexpr.shl %down, %c3 : ui32, ui32
  func.return %r : ui32
}

// It stays: 4 stands in place of 3.
// CHECK-LABEL: @shl_of_lshr_near_miss(
// CHECK: %r = rrexpr.shl %down, %c4 : ui32, ui32
func.func @shl_of_lshr_near_miss(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %down = rrexpr.lshr %x, %c3 : ui32, ui32
  %r = rrexpr.shl %down, %c4 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_of_exact_lshr_up(
// CHECK-NEXT: %x = rrexpr.command_arg "x" multiple_of 256 : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui64, ui32
// CHECK-NEXT: func.return %r
func.func @shl_of_exact_lshr_up() -> ui64 {
  %x = rrexpr.command_arg "x" multiple_of 256 : ui64
  %c8 = rrexpr.constant 8 : ui32
  %c12 = rrexpr.constant 12 : ui32
  %down = rrexpr.lshr %x, %c8 : ui64, ui32
  %r = rrexpr.shl %down, %c12 : ui64, ui32
  func.return %r : ui64
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @shl_of_exact_lshr_up_near_miss(
// CHECK: %r = rrexpr.shl %down, %c12 : ui64, ui32
func.func @shl_of_exact_lshr_up_near_miss(%x: ui64) -> ui64 {
  %c8 = rrexpr.constant 8 : ui32
  %c12 = rrexpr.constant 12 : ui32
  %down = rrexpr.lshr %x, %c8 : ui64, ui32
  %r = rrexpr.shl %down, %c12 : ui64, ui32
  func.return %r : ui64
}

// CHECK-LABEL: @shl_of_exact_lshr_down(
// CHECK-NEXT: %x = rrexpr.command_arg "x" multiple_of 256 : ui32
// CHECK-NEXT: %c5 = rrexpr.constant 5 : ui32
// CHECK-NEXT: %down = rrexpr.lshr %x, %c5 : ui32, ui32
// CHECK-NEXT: func.return %down
func.func @shl_of_exact_lshr_down() -> ui32 {
  %x = rrexpr.command_arg "x" multiple_of 256 : ui32
  %c5 = rrexpr.constant 5 : ui32
  %c0 = rrexpr.constant 0 : ui32
  %down = rrexpr.lshr %x, %c5 : ui32, ui32
  %r = rrexpr.shl %down, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @shl_of_exact_lshr_down_near_miss(
// CHECK: %r = rrexpr.shl %down, %c0 : ui32, ui32
func.func @shl_of_exact_lshr_down_near_miss(%x: ui32) -> ui32 {
  %c5 = rrexpr.constant 5 : ui32
  %c0 = rrexpr.constant 0 : ui32
  %down = rrexpr.lshr %x, %c5 : ui32, ui32
  %r = rrexpr.shl %down, %c0 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @masked_shl_of_lshr_up(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 768 : ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %[[V2]] : ui32
// CHECK-NEXT: func.return %r
func.func @masked_shl_of_lshr_up(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.lshr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c8 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_shl_of_lshr_up_near_miss(
// CHECK: %r = rrexpr.and %up, %c1020 : ui32
func.func @masked_shl_of_lshr_up_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.lshr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c8 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r, %up : ui32, ui32
}

// CHECK-LABEL: @masked_shl_of_lshr_down(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.lshr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 1016 : ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %[[V2]] : ui32
// CHECK-NEXT: func.return %r
func.func @masked_shl_of_lshr_down(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.lshr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c3 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_shl_of_lshr_down_near_miss(
// CHECK: %r = rrexpr.and %up, %c1020 : ui32
func.func @masked_shl_of_lshr_down_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.lshr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c3 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r, %up : ui32, ui32
}

// CHECK-LABEL: @shl_of_ashr(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4294967288 : ui32
// CHECK-NEXT: %r = rrexpr.and %x, %[[V0]] : ui32
// CHECK-NEXT: func.return %r
func.func @shl_of_ashr(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %down = rrexpr.ashr %x, %c3 : ui32, ui32
  %r = rrexpr.shl %down, %c3 : ui32, ui32
  func.return %r : ui32
}

// It stays: 4 stands in place of 3.
// CHECK-LABEL: @shl_of_ashr_near_miss(
// CHECK: %r = rrexpr.shl %down, %c4 : ui32, ui32
func.func @shl_of_ashr_near_miss(%x: ui32) -> ui32 {
  %c3 = rrexpr.constant 3 : ui32
  %c4 = rrexpr.constant 4 : ui32
  %down = rrexpr.ashr %x, %c3 : ui32, ui32
  %r = rrexpr.shl %down, %c4 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @shl_of_exact_ashr_up(
// CHECK-NEXT: %x = rrexpr.command_arg "x" multiple_of 256 : ui64
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %r = rrexpr.shl %x, %[[V0]] : ui64, ui32
// CHECK-NEXT: func.return %r
func.func @shl_of_exact_ashr_up() -> ui64 {
  %x = rrexpr.command_arg "x" multiple_of 256 : ui64
  %c8 = rrexpr.constant 8 : ui32
  %c12 = rrexpr.constant 12 : ui32
  %down = rrexpr.ashr %x, %c8 : ui64, ui32
  %r = rrexpr.shl %down, %c12 : ui64, ui32
  func.return %r : ui64
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @shl_of_exact_ashr_up_near_miss(
// CHECK: %r = rrexpr.shl %down, %c12 : ui64, ui32
func.func @shl_of_exact_ashr_up_near_miss(%x: ui64) -> ui64 {
  %c8 = rrexpr.constant 8 : ui32
  %c12 = rrexpr.constant 12 : ui32
  %down = rrexpr.ashr %x, %c8 : ui64, ui32
  %r = rrexpr.shl %down, %c12 : ui64, ui32
  func.return %r : ui64
}

// CHECK-LABEL: @shl_of_exact_ashr_down(
// CHECK-NEXT: %x = rrexpr.command_arg "x" multiple_of 256 : ui32
// CHECK-NEXT: %c5 = rrexpr.constant 5 : ui32
// CHECK-NEXT: %down = rrexpr.ashr %x, %c5 : ui32, ui32
// CHECK-NEXT: func.return %down
func.func @shl_of_exact_ashr_down() -> ui32 {
  %x = rrexpr.command_arg "x" multiple_of 256 : ui32
  %c5 = rrexpr.constant 5 : ui32
  %c0 = rrexpr.constant 0 : ui32
  %down = rrexpr.ashr %x, %c5 : ui32, ui32
  %r = rrexpr.shl %down, %c0 : ui32, ui32
  func.return %r : ui32
}

// It stays: nothing is known of %x.
// CHECK-LABEL: @shl_of_exact_ashr_down_near_miss(
// CHECK: %r = rrexpr.shl %down, %c0 : ui32, ui32
func.func @shl_of_exact_ashr_down_near_miss(%x: ui32) -> ui32 {
  %c5 = rrexpr.constant 5 : ui32
  %c0 = rrexpr.constant 0 : ui32
  %down = rrexpr.ashr %x, %c5 : ui32, ui32
  %r = rrexpr.shl %down, %c0 : ui32, ui32
  func.return %r : ui32
}

// CHECK-LABEL: @masked_shl_of_ashr_up(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 1 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.shl %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 768 : ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %[[V2]] : ui32
// CHECK-NEXT: func.return %r
func.func @masked_shl_of_ashr_up(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.ashr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c8 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_shl_of_ashr_up_near_miss(
// CHECK: %r = rrexpr.and %up, %c1020 : ui32
func.func @masked_shl_of_ashr_up_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c8 = rrexpr.constant 8 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.ashr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c8 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r, %up : ui32, ui32
}

// CHECK-LABEL: @masked_shl_of_ashr_down(
// CHECK-NEXT: %[[V0:.*]] = rrexpr.constant 4 : ui32
// CHECK-NEXT: %[[V1:.*]] = rrexpr.ashr %x, %[[V0]] : ui32, ui32
// CHECK-NEXT: %[[V2:.*]] = rrexpr.constant 1016 : ui32
// CHECK-NEXT: %r = rrexpr.and %[[V1]], %[[V2]] : ui32
// CHECK-NEXT: func.return %r
func.func @masked_shl_of_ashr_down(%x: ui32) -> ui32 {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.ashr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c3 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r : ui32
}

// It stays: an inner value has another user.
// CHECK-LABEL: @masked_shl_of_ashr_down_near_miss(
// CHECK: %r = rrexpr.and %up, %c1020 : ui32
func.func @masked_shl_of_ashr_down_near_miss(%x: ui32) -> (ui32, ui32) {
  %c7 = rrexpr.constant 7 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %c1020 = rrexpr.constant 1020 : ui32
  %down = rrexpr.ashr %x, %c7 : ui32, ui32
  %up = rrexpr.shl %down, %c3 : ui32, ui32
  %r = rrexpr.and %up, %c1020 : ui32
  func.return %r, %up : ui32, ui32
}
