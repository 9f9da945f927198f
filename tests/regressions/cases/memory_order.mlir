// Two pointers to one buffer keep their order, though a third is noalias; and no store moves past a load of its bytes.
// launch: workgroups=1 a=random:256 b=same:a out=zeros:64
rrexpr.kernel @memory_order workgroup_size [64, 1, 1] {
  %a = rrexpr.command_arg "a" : !rrexpr.ptr<ui32>
  %b = rrexpr.command_arg "b" : !rrexpr.ptr<ui32>
  %out = rrexpr.command_arg "out" noalias : !rrexpr.ptr<vector<2xui32>>
  %i = rrexpr.workitem_id x : ui32
  %c1 = rrexpr.constant 1 : ui32
  %c2 = rrexpr.constant 2 : ui32
  %c3 = rrexpr.constant 3 : ui32
  %first = rrexpr.shl %i, %c2 : ui32, ui32
  %second = rrexpr.add %first, %c1 : ui32
  %fourth = rrexpr.add %first, %c3 : ui32
  // This load's address is late, so the store after it is ready first.
  %choice = rrexpr.load %a[%fourth] : !rrexpr.ptr<ui32>, ui32
  %bit = rrexpr.and %choice, %c1 : ui32
  %either = rrexpr.add %first, %bit : ui32
  %old = rrexpr.load %b[%either] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %i, %a[%first] : !rrexpr.ptr<ui32>, ui32
  %new = rrexpr.load %b[%first] : !rrexpr.ptr<ui32>, ui32
  rrexpr.store %first, %a[%second] : !rrexpr.ptr<ui32>, ui32
  %v = rrexpr.concatenate %old, %new : (ui32, ui32) -> vector<2xui32>
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<vector<2xui32>>, ui32
}
