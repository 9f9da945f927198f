func.func @f(%i: index) -> (index, index) {
  %p:2 = affine.delinearize_index %i into (6, 10) : index, index
  return %p#0, %p#1 : index, index
}
