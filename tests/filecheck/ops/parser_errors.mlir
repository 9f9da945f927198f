// RUN: rr-opt %s --split-input-file --parsing-diagnostics | filecheck %s

// -----
func.func @f(%a: si32, %u: ui32) {
  %0 = rrexpr.add %a, %u : si32
  func.return
}
// CHECK:      error: this is ui32, but is used as si32
// CHECK-NEXT: %0 = rrexpr.add %a, %u : si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.add %a : si32
  func.return
}
// CHECK:      error: ',' expected
// CHECK-NEXT: %0 = rrexpr.add %a : si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.add %a, %a
  func.return
}
// CHECK:      error: expected ':'
// CHECK-NEXT: %0 = rrexpr.add %a, %a

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.add %a, %missing : si32
  func.return
}
// CHECK:      error: %missing is not defined
// CHECK-NEXT: %0 = rrexpr.add %a, %missing : si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.addd %a, %a : si32
  func.return
}
// CHECK:      error: unknown operation 'rrexpr.addd'; did you mean 'rrexpr.add'?
// CHECK-NEXT: %0 = rrexpr.addd %a, %a : si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.add %a, %a : sl32
  func.return
}
// CHECK:      error: expected a type; did you mean 'si32'?
// CHECK-NEXT: %0 = rrexpr.add %a, %a : sl32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.add %a, %a : i64
  func.return
}
// CHECK:      error: i64 is not an rrexpr type; use si64 or ui64
// CHECK-NEXT: %0 = rrexpr.add %a, %a : i64

// -----
func.func @f(%a: si32) {
  %a = rrexpr.add %a, %a : si32
  func.return
}
// CHECK:      error: SSA value %a is already defined
// CHECK-NEXT: %a = rrexpr.add %a, %a : si32

// -----
func.func @f(%a: si32, %x: f32, %p: !rrexpr.ptr<f32>) {
  %0 = rrexpr.store %x, %p[%a] : !rrexpr.ptr<f32>, si32
  func.return
}
// CHECK:      error: this operation has 0 results, not 1
// CHECK-NEXT: %0 = rrexpr.store %x, %p[%a] : !rrexpr.ptr<f32>, si32

// -----
func.func @f() {
  %0 = rrexpr.constant 256 : ui8
  func.return
}
// CHECK:      error: 256 is not a value of ui8
// CHECK-NEXT: %0 = rrexpr.constant 256 : ui8

// -----
func.func @f() {
  %0 = rrexpr.constant 0x100 : ui8
  func.return
}
// CHECK:      error: 0x100 is not a value of ui8
// CHECK-NEXT: %0 = rrexpr.constant 0x100 : ui8

// -----
func.func @f() {
  %0 = rrexpr.constant 1.5 : ui8
  func.return
}
// CHECK:      error: 1.5 is not a value of ui8
// CHECK-NEXT: %0 = rrexpr.constant 1.5 : ui8

// -----
func.func @f() {
  %0 = rrexpr.constant true : si32
  func.return
}
// CHECK:      error: true is not a value of si32
// CHECK-NEXT: %0 = rrexpr.constant true : si32

// -----
func.func @f() {
  %0 = rrexpr.constant [1, 2] : vector<3xsi32>
  func.return
}
// CHECK:      error: 2 elements do not make a vector<3xsi32>
// CHECK-NEXT: %0 = rrexpr.constant [1, 2] : vector<3xsi32>

// -----
func.func @f() {
  %0 = rrexpr.constant 0 : vector<257xsi32>
  func.return
}
// CHECK:      error: vector<257xsi32> is not an rrexpr type: a vector has 1 to 256 numbers
// CHECK-NEXT: %0 = rrexpr.constant 0 : vector<257xsi32>

// -----
func.func @f() {
  %0 = rrexpr.constant 0 : !rrexpr.ptr<f4E2M1FN>
  func.return
}
// CHECK:      error: cannot point to f4E2M1FN
// CHECK-NEXT: %0 = rrexpr.constant 0 : !rrexpr.ptr<f4E2M1FN>

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.cmp lte, %a, %a : si32
  func.return
}
// CHECK:      error: expected the predicate: one of lt, le, gt, ge, eq, ne; did you mean
// CHECK-NEXT: %0 = rrexpr.cmp lte, %a, %a : si32

// -----
func.func @f() {
  %0 = rrexpr.workitem_id w : ui32
  func.return
}
// CHECK:      error: expected the axis: one of x, y, z
// CHECK-NEXT: %0 = rrexpr.workitem_id w : ui32

// -----
func.func @f() {
  %0 = rrexpr.command_arg n : ui32
  func.return
}
// CHECK:      error: expected a string in quotes for the name
// CHECK-NEXT: %0 = rrexpr.command_arg n : ui32

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n : ui32
  func.return
}
// CHECK:      error: the string is not closed
// CHECK-NEXT: %0 = rrexpr.command_arg "n : ui32

// -----
func.func @f() {
  %0 = rrexpr.command_arg "\FF" : ui32
  func.return
}
// CHECK:      error: this string is not UTF-8
// CHECK-NEXT: %0 = rrexpr.command_arg "\FF" : ui32

// -----
func.func @f() {
  %0 = rrexpr.command_arg "n" in [1] : ui32
  func.return
}
// CHECK:      error: expected 2 integers of at most 64 bits
// CHECK-NEXT: %0 = rrexpr.command_arg "n" in [1] : ui32

// -----
func.func @f() {
  %0 = rrexpr.positional_arg 18446744073709551616 : ui32
  func.return
}
// CHECK:      error: the index is too large
// CHECK-NEXT: %0 = rrexpr.positional_arg 18446744073709551616 : ui32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.load %a[%a] : si32, si32
  func.return
}
// CHECK:      error: rrexpr.load is not defined on si32
// CHECK-NEXT: %0 = rrexpr.load %a[%a] : si32, si32

// -----
func.func @f(%a: si32) {
  %0 = rrexpr.concatenate %a, %a : (si32) -> si64
  func.return
}
// CHECK:      error: expected 2 types, one for each operand
// CHECK-NEXT: %0 = rrexpr.concatenate %a, %a : (si32) -> si64

// -----
rrexpr.kernel @k workgroup_size [64, 1] {
}
// CHECK:      error: expected 3 integers
// CHECK-NEXT: rrexpr.kernel @k workgroup_size [64, 1] {

// -----
rrexpr.kernel @k [64, 1, 1] {
}
// CHECK:      error: expected 'workgroup_size'
// CHECK-NEXT: rrexpr.kernel @k [64, 1, 1] {

// -----
rrexpr.kernel @k workgroup_size [1, 1, 1] launch { %a = rrexpr.constant 1 : si32 } execute {
  %b = rrexpr.neg %a : si32
}
// CHECK:      error: %a is not defined
// CHECK-NEXT: %b = rrexpr.neg %a : si32

// -----
%0 = rrexpr.constant -0x3F800000 : f32
// CHECK: error: hexadecimal digits are the bits of f32, and cannot have a sign

// -----
func.func private @f(!rrexpr.ptr<f32, shared>)
// CHECK: error: a pointer's address space is global or lds, not shared

// -----
func.func @f(%i: ui32) {
  %r = rrexpr.for %j = %i to %i step %i iter_args(%a = %i) -> (ui32, f32) : ui32 {}
  func.return
}
// CHECK: error: expected 1 types, one for each carried value
