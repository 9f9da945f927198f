// x / (a * b) is not x / a / b where the product wraps.
// launch: workgroups=1 a=65537 b=65537 in=random:64 out=zeros:64
rrexpr.kernel @wrapping_divisor workgroup_size [64, 1, 1] {
  %in = rrexpr.command_arg "in" : !rrexpr.ptr<ui32>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xui32>>
  %a = rrexpr.command_arg "a" in [1, 65537] : ui32
  %b = rrexpr.command_arg "b" in [1, 65537] : ui32
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.load %in[%i] : !rrexpr.ptr<ui32>, ui32
  %ab = rrexpr.mul %a, %b : ui32
  %first = rrexpr.div %x, %a : ui32
  %second = rrexpr.div %x, %ab : ui32
  %v = rrexpr.concatenate %first, %second : (ui32, ui32) -> vector<2xui32>
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<vector<2xui32>>, ui32
}
