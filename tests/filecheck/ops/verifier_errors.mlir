// RUN: rr-opt %s --split-input-file --verify-diagnostics | filecheck %s

// -----
func.func @f(%r: i32) {
  %0 = rrexpr.add %r, %r : i32
  func.return
}
// CHECK:      error: rrexpr.add is not defined on i32
// CHECK-NEXT: %0 = rrexpr.add %r, %r : i32

// -----
func.func @f(%x: f32) {
  %0 = rrexpr.rem %x, %x : f32
  func.return
}
// CHECK:      error: rrexpr.rem is not defined on f32
// CHECK-NEXT: %0 = rrexpr.rem %x, %x : f32

// -----
func.func @f(%a: si32, %r: i32) {
  %0 = rrexpr.ashr %r, %a : i32, si32
  func.return
}
// CHECK:      error: rrexpr.ashr is not defined on i32
// CHECK-NEXT: %0 = rrexpr.ashr %r, %a : i32, si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.exp %a : si32
  func.return
}
// CHECK:      error: rrexpr.exp is not defined on si32
// CHECK-NEXT: %0 = rrexpr.exp %a : si32

// -----
func.func @f() {
  %0 = rrexpr.add %0, %0 : si32
  func.return
}
// CHECK:      error: rrexpr.add uses a value before its definition
// CHECK-NEXT: %0 = rrexpr.add %0, %0 : si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.add %a, %a {comment = 3} : si32
  func.return
}
// CHECK:      error: rrexpr.add has a comment that is not a string
// CHECK-NEXT: %0 = rrexpr.add %a, %a {comment = 3} : si32

// -----
func.func @f(%a: si32, %x: f32) {
  %0 = rrexpr.shl %a, %x : si32, f32
  func.return
}
// CHECK:      error: rrexpr.shl cannot shift by f32
// CHECK-NEXT: %0 = rrexpr.shl %a, %x : si32, f32

// -----
func.func @f(%r: i32, %p: !rrexpr.ptr<f32>) {
  %0 = rrexpr.load %p[%r] : !rrexpr.ptr<f32>, i32
  func.return
}
// CHECK:      error: rrexpr.load cannot index by i32
// CHECK-NEXT: %0 = rrexpr.load %p[%r] : !rrexpr.ptr<f32>, i32

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n" in [0, 1] : f32
  func.return
}
// CHECK:      error: rrexpr.command_arg cannot have a range
// CHECK-NEXT: %0 = rrexpr.command_arg "n" in [0, 1] : f32

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n" in [2, 1] : ui32
  func.return
}
// CHECK:      error: rrexpr.command_arg has the range [2, 1], which is empty or does not fit ui32
// CHECK-NEXT: %0 = rrexpr.command_arg "n" in [2, 1] : ui32

// -----
func.func @f() {
  %0 = rrexpr.register "v0" in [0, 256] : ui8
  func.return
}
// CHECK:      error: rrexpr.register has the range [0, 256]
// CHECK-NEXT: %0 = rrexpr.register "v0" in [0, 256] : ui8

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n" noalias : ui64
  func.return
}
// CHECK:      error: rrexpr.command_arg cannot be noalias
// CHECK-NEXT: %0 = rrexpr.command_arg "n" noalias : ui64

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n" multiple_of 2 : f32
  func.return
}
// CHECK:      error: rrexpr.command_arg cannot have multiple_of
// CHECK-NEXT: %0 = rrexpr.command_arg "n" multiple_of 2 : f32

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n" in [5, 7] multiple_of 4 : ui32
  func.return
}
// CHECK:      error: rrexpr.command_arg cannot be a multiple of 4 between 5 and 7
// CHECK-NEXT: %0 = rrexpr.command_arg "n" in [5, 7] multiple_of 4 : ui32

// -----
func.func @f() {
  %0 = rrexpr.workitem_id x : ui64
  func.return
}
// CHECK:      error: rrexpr.workitem_id must be ui32, not ui64
// CHECK-NEXT: %0 = rrexpr.workitem_id x : ui64

// -----
func.func @f(%b: ui8) {
  %0 = rrexpr.magic_multiple %b : ui8
  func.return
}
// CHECK:      error: rrexpr.magic_multiple is not defined on ui8: the divisor must have 32 or 64 bits
// CHECK-NEXT: %0 = rrexpr.magic_multiple %b : ui8

// -----
func.func @f(%r: i32) {
  %0 = rrexpr.cmp lt, %r, %r : i32
  func.return
}
// CHECK:      error: rrexpr.cmp lt is not defined on i32
// CHECK-NEXT: %0 = rrexpr.cmp lt, %r, %r : i32

// -----
func.func @f(%v: vector<4xf32>) {
  %0 = rrexpr.convert %v : vector<4xf32> to f32
  func.return
}
// CHECK:      error: rrexpr.convert cannot turn vector<4xf32> into f32
// CHECK-NEXT: %0 = rrexpr.convert %v : vector<4xf32> to f32

// -----
func.func @f(%x: f32) {
  %0 = rrexpr.convert %x saturate : f32 to si32
  func.return
}
// CHECK:      error: rrexpr.convert cannot saturate
// CHECK-NEXT: %0 = rrexpr.convert %x saturate : f32 to si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.reinterpret %a : si32 to f64
  func.return
}
// CHECK:      error: rrexpr.reinterpret cannot make f64, which has 64 bits, from 32 bits
// CHECK-NEXT: %0 = rrexpr.reinterpret %a : si32 to f64

// -----
func.func @f(%c: i1, %b: ui8) {
  %0 = rrexpr.concatenate %c, %b : (i1, ui8) -> ui16
  func.return
}
// CHECK:      error: rrexpr.concatenate is not defined on i1
// CHECK-NEXT: %0 = rrexpr.concatenate %c, %b : (i1, ui8) -> ui16

// -----
func.func @f(%u: ui32, %x: f32) {
  %0 = rrexpr.sr_convert %x, %u : f32 to f16
  func.return
}
// CHECK:      error: rrexpr.sr_convert turns f32 into an 8-bit float, not f32 into f16
// CHECK-NEXT: %0 = rrexpr.sr_convert %x, %u : f32 to f16

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.bitfield_extract %a offset 30 width 3 : si32 to si32
  func.return
}
// CHECK:      error: rrexpr.bitfield_extract has a field of 3 bits at 30, which does not fit si32
// CHECK-NEXT: %0 = rrexpr.bitfield_extract %a offset 30 width 3 : si32 to

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.bitfield_extract %a offset 0 width 9 : si32 to ui8
  func.return
}
// CHECK:      error: rrexpr.bitfield_extract cannot turn a field of 9 bits into ui8
// CHECK-NEXT: %0 = rrexpr.bitfield_extract %a offset 0 width 9 : si32 to

// -----
func.func @f(%v: vector<4xf32>) {
  %0 = rrexpr.bitfield_extract %v offset 0 width 9 : vector<4xf32> to ui32
  func.return
}
// CHECK:      error: rrexpr.bitfield_extract is not defined on vector<4xf32>
// CHECK-NEXT: %0 = rrexpr.bitfield_extract %v offset 0 width 9 :

// -----
func.func @f(%a: si32, %x: f32) {
  %0 = rrexpr.bitfield_combine %x, %a src_offset 0 dst_offset 0 width 1 : f32, si32
  func.return
}
// CHECK:      error: rrexpr.bitfield_combine cannot take a field from f32
// CHECK-NEXT: %0 = rrexpr.bitfield_combine %x, %a src_offset 0 dst_offset

// -----
func.func @f(%a: si32, %b: ui8) {
  %0 = rrexpr.bitfield_combine %a, %b src_offset 0 dst_offset 8 width 1 : si32, ui8
  func.return
}
// CHECK:      error: rrexpr.bitfield_combine has a field of 1 bits at 8
// CHECK-NEXT: %0 = rrexpr.bitfield_combine %a, %b src_offset 0 dst_offset

// -----
func.func @f(%v: vector<4xf32>) {
  %0 = rrexpr.element %v[4] : vector<4xf32>
  func.return
}
// CHECK:      error: rrexpr.element 4 is outside vector<4xf32>
// CHECK-NEXT: %0 = rrexpr.element %v[4] : vector<4xf32>

// -----
func.func @f(%v: vector<4xf32>) {
  %0 = rrexpr.matrix_multiply %v, %v, %v shape [-16, -16, -16] : vector<4xf32>, vector<4xf32>, vector<4xf32>
  func.return
}
// CHECK:      error: rrexpr.matrix_multiply cannot spread the shape
// CHECK-NEXT: %0 = rrexpr.matrix_multiply %v, %v, %v shape [-16, -16,

// -----
func.func @f(%p: !rrexpr.ptr<f32>, %v: vector<4xf32>) {
  %0 = rrexpr.matrix_multiply %p, %p, %v shape [16, 16, 4] : !rrexpr.ptr<f32>, !rrexpr.ptr<f32>, vector<4xf32>
  func.return
}
// CHECK:      error: rrexpr.matrix_multiply is not defined on !rrexpr.ptr<f32>
// CHECK-NEXT: %0 = rrexpr.matrix_multiply %p, %p, %v shape [16, 16, 4] :

// -----
func.func @f(%a: si32) {
  %0 = "rrexpr.add"(%a) : (si32) -> si32
  func.return
}
// CHECK:      error: rrexpr.add does not take 1 operands
// CHECK-NEXT: %0 = "rrexpr.add"(%a) : (si32) -> si32

// -----
func.func @f(%a: si32, %u: ui32) {
  %0 = "rrexpr.add"(%a, %u) : (si32, ui32) -> si32
  func.return
}
// CHECK:      error: rrexpr.add has ui32 where it needs si32
// CHECK-NEXT: %0 = "rrexpr.add"(%a, %u) : (si32, ui32) -> si32

// -----
func.func @f(%a: si32) {
  %0 = "rrexpr.neg"(%a) : (si32) -> index
  func.return
}
// CHECK:      error: rrexpr.neg is not defined on index
// CHECK-NEXT: %0 = "rrexpr.neg"(%a) : (si32) -> index

// -----
func.func @f(%a: si32) {
  "rrexpr.add"(%a, %a) : (si32, si32) -> ()
  func.return
}
// CHECK:      error: rrexpr.add must have one result and no regions
// CHECK-NEXT: "rrexpr.add"(%a, %a) : (si32, si32) -> ()

// -----
func.func @f(%a: si32) {
  %0 = "rrexpr.neg"(%a) <{fast}> : (si32) -> si32
  func.return
}
// CHECK:      error: rrexpr.neg has no property 'fast'
// CHECK-NEXT: %0 = "rrexpr.neg"(%a) <{fast}> : (si32) -> si32

// -----
func.func @f(%a: si32) {
  %0 = "rrexpr.cmp"(%a, %a) : (si32, si32) -> i1
  func.return
}
// CHECK:      error: rrexpr.cmp needs a valid 'predicate'
// CHECK-NEXT: %0 = "rrexpr.cmp"(%a, %a) : (si32, si32) -> i1

// -----
func.func @f() {
  %0 = "rrexpr.constant"() <{value = 3 : si64}> : () -> si32
  func.return
}
// CHECK:      error: rrexpr.constant needs a 'value' of si32
// CHECK-NEXT: %0 = "rrexpr.constant"() <{value = 3 : si64}> : () -> si32

// -----
func.func @f(%c: i1) {
  scf.if %c {
    %0 = rrexpr.neg %1 : si32
  }
  %1 = "test.op"() : () -> si32
  func.return
}
// CHECK:      error: rrexpr.neg uses a value that is not defined before it
// CHECK-NEXT: %0 = rrexpr.neg %1 : si32

// -----
func.func @f(%c: i1) {
  %0 = rrexpr.neg %1 : si32
  scf.if %c {
    %1 = rrexpr.constant 1 : si32
  }
  func.return
}
// CHECK:      error: rrexpr.neg uses a value that is not defined before it
// CHECK-NEXT: %0 = rrexpr.neg %1 : si32

// -----
func.func @f() {
  %0 = rrexpr.constant 1 : si32
}
// CHECK:      error: rrexpr.constant: its block must end in a terminator
// CHECK-NEXT: %0 = rrexpr.constant 1 : si32

// -----
rrexpr.kernel @k workgroup_size [64, 4, 5] {
}
// CHECK:      error: rrexpr.kernel needs a workgroup of 1 to 1024 work-items
// CHECK-NEXT: rrexpr.kernel @k workgroup_size [64, 4, 5] {

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] max_workgroups [0, 1, 1] {
}
// CHECK:      error: rrexpr.kernel needs each of max_workgroups to be at least 1
// CHECK-NEXT: rrexpr.kernel @k workgroup_size [1, 1, 1] max_workgroups

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
}
rrexpr.kernel @k workgroup_size [64, 1, 1] {
}
// CHECK:      error: rrexpr.kernel @k is defined twice
// CHECK-NEXT: rrexpr.kernel @k workgroup_size [64, 1, 1] {

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  rrexpr.kernel @inner workgroup_size [1, 1, 1] {}
}
// CHECK:      error: rrexpr.kernel cannot stand inside another kernel
// CHECK-NEXT: rrexpr.kernel @inner workgroup_size [1, 1, 1] {}

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  ^first:
  ^second:
}
// CHECK:      error: rrexpr.kernel must have one block in each region
// CHECK-NEXT: rrexpr.kernel @k workgroup_size [64, 1, 1] {

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  ^first(%a: si32):
}
// CHECK:      error: rrexpr.kernel takes its arguments from rrexpr.command_arg
// CHECK-NEXT: rrexpr.kernel @k workgroup_size [64, 1, 1] {

// -----
"rrexpr.kernel"() <{sym_name = "k"}> : () -> ()
// CHECK:      error: rrexpr.kernel needs a name and two regions
// CHECK-NEXT: "rrexpr.kernel"() <{sym_name = "k"}> : () -> ()

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %a = rrexpr.neg %b : si32
  %b = rrexpr.neg %a : si32
}
// CHECK:      error: rrexpr.neg uses a value before its definition
// CHECK-NEXT: %a = rrexpr.neg %b : si32

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] launch {
  %b = rrexpr.neg %a : si32
} execute {
  %a = rrexpr.constant 1 : si32
}
// CHECK:      error: rrexpr.neg uses a value that is not defined before it
// CHECK-NEXT: %b = rrexpr.neg %a : si32

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %n = rrexpr.command_arg "n" : ui32
  %m = rrexpr.command_arg "n" in [1, 2] : ui32
}
// CHECK:      error: rrexpr.command_arg 'n' was declared with another type or other promises
// CHECK-NEXT: %m = rrexpr.command_arg "n" in [1, 2] : ui32

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "n" = %n : ui32
}
// CHECK:      error: rrexpr.define_arg belongs in the kernel's launch region
// CHECK-NEXT: rrexpr.define_arg "n" = %n : ui32

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "n" = %n : ui32
  rrexpr.define_arg "n" = %n : ui32
} execute {
}
// CHECK:      error: rrexpr.define_arg 'n' is defined twice
// CHECK-NEXT: rrexpr.define_arg "n" = %n : ui32

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "rows" = %n : ui32
} execute {
  %m = rrexpr.kernel_arg "rowz" : ui32
}
// CHECK:      error: rrexpr.kernel_arg 'rowz' has no define_arg before it; did you mean 'rows'?
// CHECK-NEXT: %m = rrexpr.kernel_arg "rowz" : ui32

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "n" = %n : ui32
} execute {
  %m = rrexpr.kernel_arg "n" : si32
}
// CHECK:      error: rrexpr.kernel_arg 'n' was defined as ui32
// CHECK-NEXT: %m = rrexpr.kernel_arg "n" : si32

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] launch {
  %i = rrexpr.workitem_id x : ui32
} execute {
}
// CHECK:      error: rrexpr.workitem_id cannot be computed at launch
// CHECK-NEXT: %i = rrexpr.workitem_id x : ui32

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  rrexpr.workgroups %i, %i, %i : ui32
}
// CHECK:      error: rrexpr.workgroups may stand once in a kernel, and needs values known at launch
// CHECK-NEXT: rrexpr.workgroups %i, %i, %i : ui32
