// Two lane masks that are live at once cannot both be in vcc, and DPP must wait for the value that it reads.
// launch: workgroups=1 n=25 out=zeros:128 sums=zeros:128
rrexpr.kernel @masks_and_lanes workgroup_size [128, 1, 1] {
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xui32>>
  %sums = rrexpr.command_arg "sums" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  %i = rrexpr.workitem_id x : ui32
  %c99 = rrexpr.constant 99 : ui32
  %other = rrexpr.cmp ne, %i, %n : ui32
  %late = rrexpr.cmp ge, %i, %c99 : ui32
  %a = rrexpr.convert %other : i1 to ui32
  %b = rrexpr.convert %late : i1 to ui32
  %v = rrexpr.concatenate %a, %b : (ui32, ui32) -> vector<2xui32>
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<vector<2xui32>>, ui32
  %sum = rrexpr.wave_reduce add, %i : ui32
  rrexpr.store %sum, %sums[%i] : !rrexpr.ptr<ui32>, ui32
}
