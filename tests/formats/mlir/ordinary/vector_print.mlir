func.func @f(%a: i32) {
  %r = arith.addi %a, %a : i32
  vector.print %r : i32
  return
}
