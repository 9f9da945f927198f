// Where the first of two conditions is undefined and the second is false, the first bounds nothing.
// launch: workgroups=1 in=zeros:64 out=zeros:64
rrexpr.kernel @undefined_guard workgroup_size [64, 1, 1] {
  %in = rrexpr.command_arg "in" : !rrexpr.ptr<ui32>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  %zero = rrexpr.load %in[%i] : !rrexpr.ptr<ui32>, ui32
  %c40 = rrexpr.constant 40 : ui32
  %c100 = rrexpr.constant 100 : ui32
  %x = rrexpr.add %i, %c100 : ui32
  %y = rrexpr.xor %x, %zero : ui32
  %bound = rrexpr.div %c40, %zero : ui32
  %first = rrexpr.cmp lt, %y, %bound : ui32
  %second = rrexpr.cmp lt, %y, %c100 : ui32
  %both = rrexpr.and %first, %second : i1
  %r = rrexpr.select %both, %c40, %c100 : ui32
  rrexpr.store %r, %out[%i] : !rrexpr.ptr<ui32>, ui32
}
