// Fused instructions that are right only for disjoint bits or ordered bounds, and a 64-bit shift by exactly 32.
// launch: workgroups=1 in=random:64 low=900 high=100 out=zeros:64
rrexpr.kernel @word_selection workgroup_size [64, 1, 1] {
  %in = rrexpr.command_arg "in" : !rrexpr.ptr<si64>
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<vector<4xui32>>
  %low = rrexpr.command_arg "low" in [0, 1000] : ui32
  %high = rrexpr.command_arg "high" in [0, 1000] : ui32
  %i = rrexpr.workitem_id x : ui32
  %wide = rrexpr.load %in[%i] : !rrexpr.ptr<si64>, ui32
  %x = rrexpr.convert %wide : si64 to ui32
  %masked = rrexpr.and %x, %low : ui32
  %sum = rrexpr.add %masked, %i : ui32
  %raised = rrexpr.max %x, %low : ui32
  %clamped = rrexpr.min %raised, %high : ui32
  %c32 = rrexpr.constant 32 : ui32
  %moved = rrexpr.shl %wide, %c32 : si64, ui32
  %narrow = rrexpr.convert %x : ui32 to si64
  %raised_word = rrexpr.shl %narrow, %c32 : si64, ui32
  %both = rrexpr.mul %moved, %wide : si64
  %total = rrexpr.sub %raised_word, %both : si64
  %v = rrexpr.concatenate %sum, %clamped, %total : (ui32, ui32, si64) -> vector<4xui32>
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<vector<4xui32>>, ui32
}
