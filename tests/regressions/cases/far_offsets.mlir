// Offsets of 4 GiB and more, and negative ones, do not fit the 32 unsigned bits beside a scalar base.
// The pointer is moved back by as much, so that the last work-item reaches the buffer.
// launch: workgroups=1 back=8455716864 stride=33554432 in=random:64 out=zeros:64
rrexpr.kernel @far_offsets workgroup_size [64, 1, 1] {
  %in = rrexpr.command_arg "in" : !rrexpr.ptr<ui32>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<2xui32>>
  %back = rrexpr.command_arg "back" : ui64
  %stride = rrexpr.command_arg "stride" in [0, 33554432] : ui32
  %i = rrexpr.workitem_id x : ui32
  %c63 = rrexpr.constant 63 : ui32
  %last = rrexpr.cmp eq, %i, %c63 : ui32
  %start = rrexpr.reinterpret %in : !rrexpr.ptr<ui32> to ui64
  %moved = rrexpr.sub %start, %back : ui64
  %p = rrexpr.reinterpret %moved : ui64 to !rrexpr.ptr<ui32>
  %lane = rrexpr.lane_id : ui32
  %c32 = rrexpr.constant 32 : ui32
  %row = rrexpr.or %lane, %c32 : ui32
  %j = rrexpr.mul %row, %stride : ui32
  %far = rrexpr.load %p[%j] if %last : !rrexpr.ptr<ui32>, ui32
  %c256 = rrexpr.constant 256 : ui64
  %end = rrexpr.add %start, %c256 : ui64
  %q = rrexpr.reinterpret %end : ui64 to !rrexpr.ptr<ui32>
  %signed = rrexpr.convert %i : ui32 to si32
  %below = rrexpr.not %signed : si32
  %behind = rrexpr.load %q[%below] : !rrexpr.ptr<ui32>, si32
  %v = rrexpr.concatenate %far, %behind : (ui32, ui32) -> vector<2xui32>
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<vector<2xui32>>, ui32
}
