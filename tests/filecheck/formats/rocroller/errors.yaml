# RUN: rr-opt %s -f rocroller --split-input-file --parsing-diagnostics | filecheck %s
{type: LiteralValue.Int32, dataType: Int32, value: 1}
# CHECK: func.func @expression() -> si32 {
# CHECK-NEXT: rrexpr.constant 1 : si32

// -----
{type: Ad, lhs: 1}
# CHECK: errors.yaml:7:{{[0-9]+}}: error: unknown kind of expression 'Ad'; did you mean 'Add'?

// -----
{type: Negate, args: 1}
# CHECK: errors.yaml:11:{{[0-9]+}}: error: the key 'arg' is missing; is it 'args'?

// -----
{type: Negate, arg: {is-null: true}}
# CHECK: errors.yaml:15:{{[0-9]+}}: error: an operand is missing

// -----
{type: Negate, arg: [1]}
# CHECK: errors.yaml:19:{{[0-9]+}}: error: expected a mapping

// -----
{type: Negate, type: Add}
# CHECK: errors.yaml:23:{{[0-9]+}}: error: the key 'type' is repeated

// -----
{type: Negate, arg: }}
# CHECK: errors.yaml:27:{{[0-9]+}}: error: this is not YAML

// -----
&self {type: Negate, arg: *self }
# CHECK: errors.yaml:31:{{[0-9]+}}: error: *self names no anchor that ends before it

// -----
!!python/name:print ''
# CHECK: errors.yaml:35:{{[0-9]+}}: error: the tag 'tag:yaml.org,2002:python/name:print' is not allowed

// -----
[1, 2]
# CHECK: errors.yaml:39:{{[0-9]+}}: error: expected an expression with a 'type', a kernel's metadata

// -----
{type: WaveTile}
# CHECK: errors.yaml:43:{{[0-9]+}}: error: cannot import a WaveTile

// -----
{type: MatrixMultiply}
# CHECK: errors.yaml:47:{{[0-9]+}}: error: cannot import a MatrixMultiply: the file does not give its shape

// -----
{type: LiteralValue, dataType: ComplexFloat, value: 1}
# CHECK: errors.yaml:51:{{[0-9]+}}: error: the data type 'ComplexFloat' is unknown or not supported

// -----
{type: LiteralValue, dataType: UInt32, value: -1}
# CHECK: errors.yaml:55:{{[0-9]+}}: error: -1 is not a value of ui32

// -----
{type: LiteralValue, dataType: UInt32, value: 1.5}
# CHECK: errors.yaml:59:{{[0-9]+}}: error: expected an integer, not '1.5'

// -----
{type: LiteralValue, dataType: Float, value: one}
# CHECK: errors.yaml:63:{{[0-9]+}}: error: expected a number, not 'one'

// -----
{type: PositionalArgument, slot: 0}
# CHECK: errors.yaml:67:{{[0-9]+}}: error: this has no type yet

// -----
{type: CommandArgument, name: p, variableType: {dataType: Float, pointerType: PointerLocal}}
# CHECK: errors.yaml:71:{{[0-9]+}}: error: the pointer type 'PointerLocal' is unknown or not supported

// -----
{type: Add, lhs: {type: LiteralValue.Int32, dataType: Int32, value: 1}, rhs: {type: LiteralValue.Float, dataType: Float, value: 0.5}}
# CHECK: errors.yaml:75:{{[0-9]+}}: error: cannot combine si32 with f32

// -----
{type: BitwiseNegate, arg: {type: LiteralValue.Float, dataType: Float, value: 0.5}}
# CHECK: errors.yaml:79:{{[0-9]+}}: error: rrexpr.not is not defined on f32

// -----
.args: [{.name: a, .size: 4}, {.name: a, .size: 4}]
# CHECK: errors.yaml:83:{{[0-9]+}}: error: the name 'a' is used twice

// -----
.amdgpu_metadata
# CHECK: errors.yaml:87:{{[0-9]+}}: error: .amdgpu_metadata and .end_amdgpu_metadata must come in pairs
