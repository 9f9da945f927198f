// RUN: xdsl-opt %s -p convert-arith-to-rrexpr | filecheck %s --check-prefix=IN
// RUN: rr-opt %s -p convert-arith-to-rrexpr,rr-fast-division,convert-rrexpr-to-arith | filecheck %s --check-prefix=OUT
// RUN: rr-opt %s -p convert-rrexpr-to-arith | filecheck %s --check-prefix=BACK

func.func @quotient(%a: i32) -> i32 {
  %c7 = arith.constant 7 : i32
  %q = arith.divui %a, %c7 {comment = "row"} : i32
  return %q : i32
}
// IN-LABEL: @quotient
// IN-NEXT:    %[[A:.*]] = rrexpr.reinterpret %a : i32 to ui32
// IN-NEXT:    %[[SEVEN:.*]] = rrexpr.constant 7 : ui32
// IN-NEXT:    %q = rrexpr.div %[[A]], %[[SEVEN]] {comment = "row"} : ui32
// IN-NEXT:    rrexpr.reinterpret %q : ui32 to i32
// OUT-LABEL: @quotient
// OUT-NOT:     rrexpr
// OUT:         arith.mului_extended %a,
// OUT-NOT:     arith.divui
// OUT:         comment = "row"
// OUT:         func.return

// What has no counterpart stays, and so does a constant that another dialect uses.
func.func @mixed(%m: memref<?xf32>, %n: index, %odd: i7) -> i7 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %j = arith.addi %i, %c1 : index
    %x = memref.load %m[%j] : memref<?xf32>
    %y = math.atan %x : f32
    %z = math.exp %y : f32
    memref.store %z, %m[%i] : memref<?xf32>
  }
  %sum = arith.addi %odd, %odd : i7
  return %sum : i7
}
// IN-LABEL: @mixed
// IN:         %c1 = arith.constant 1 : index
// IN:         builtin.unrealized_conversion_cast %i : index to si64
// IN:         %j = rrexpr.add {{.*}} : si64
// IN-NEXT:    builtin.unrealized_conversion_cast %j : si64 to index
// IN:         %y = math.atan
// IN-NEXT:    %z = rrexpr.exp %y : f32
// IN:         arith.addi %odd, %odd : i7
// OUT-LABEL: @mixed
// OUT:         arith.index_cast %i : index to i64
// OUT:         %j = arith.addi {{.*}} : i64
// OUT-NEXT:    arith.index_cast %j : i64 to index
// OUT:         %z = math.exp %y : f32

// An amount or a divisor is guarded only where its range does not make that needless.
func.func @guards(%a: ui32, %n: ui32) -> (ui32, ui32, ui32) {
  %small = rrexpr.command_arg "small" in [1, 31] : ui32
  %free = rrexpr.shl %a, %n : ui32, ui32
  %bounded = rrexpr.shl %a, %small : ui32, ui32
  %q = rrexpr.div %a, %small : ui32
  return %free, %bounded, %q : ui32, ui32, ui32
}
// BACK-LABEL: @guards
// BACK:        rrexpr.command_arg "small"
// BACK:        %[[MASKED:.*]] = arith.andi
// BACK-NEXT:   %free = arith.shli %{{.*}}, %[[MASKED]] : i32
// BACK-NOT:    arith.andi
// BACK:        %bounded = arith.shli
// BACK-NOT:    arith.maxui
// BACK:        func.return
