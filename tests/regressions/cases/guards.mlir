// A guard bounds a value on its own side only, up to its very limit, and not for a user outside it.
// launch: workgroups=1 in=random:64 out=zeros:64
rrexpr.kernel @guards workgroup_size [64, 1, 1] {
  %in = rrexpr.command_arg "in" : !rrexpr.ptr<ui32>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<4xui32>>
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %in[%i] : !rrexpr.ptr<ui32>, ui32
  %c5 = rrexpr.constant 5 : ui32
  %c7 = rrexpr.constant 7 : ui32
  %c32 = rrexpr.constant 32 : ui32
  %small = rrexpr.cmp lt, %x, %c32 : ui32
  %elsewhere = rrexpr.lshr %x, %c5 : ui32, ui32
  %a = rrexpr.select %small, %i, %elsewhere : ui32
  %at_most = rrexpr.cmp le, %i, %c32 : ui32
  %at_the_limit = rrexpr.lshr %i, %c5 : ui32, ui32
  %b = rrexpr.select %at_most, %at_the_limit, %c7 : ui32
  %shared = rrexpr.lshr %x, %c7 : ui32, ui32
  %c = rrexpr.select %small, %shared, %i : ui32
  %v = rrexpr.concatenate %a, %b, %c, %shared : (ui32, ui32, ui32, ui32) -> vector<4xui32>
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<vector<4xui32>>, ui32
}
