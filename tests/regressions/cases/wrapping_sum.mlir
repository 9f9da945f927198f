// A sum that wraps in 32 bits must not be carried on in 64, though its terms never go below zero.
// launch: workgroups=1 n=4294967290 scale=3 out=zeros:64
rrexpr.kernel @wrapping_sum workgroup_size [64, 1, 1] {
  %out = rrexpr.command_arg "out" : !rrexpr.ptr<ui64>
  %n = rrexpr.command_arg "n" : ui32
  %scale = rrexpr.command_arg "scale" in [1, 100] : ui64
  %i = rrexpr.workitem_id x : ui32
  %sum = rrexpr.add %i, %n : ui32
  %wide = rrexpr.convert %sum : ui32 to ui64
  %v = rrexpr.mul_add %wide, %scale, %scale : ui64
  rrexpr.store %v, %out[%i] : !rrexpr.ptr<ui64>, ui32
}
