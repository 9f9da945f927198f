func.func @f(%a: vector<4xi8>) -> vector<4xi32> {
  %r = arith.extui %a : vector<4xi8> to vector<4xi32>
  return %r : vector<4xi32>
}
