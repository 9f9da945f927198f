// RUN: rr-opt %s --split-input-file --verify-diagnostics | filecheck %s

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.constant 1.0 : f32
  rrexpr.for %j = %x to %x step %x : f32 {}
}
// CHECK: error: rrexpr.for cannot count in f32

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %x = rrexpr.constant 1.0 : f32
  %r = rrexpr.for %j = %i to %i step %i iter_args(%a = %i) -> (ui32) : ui32 {
    rrexpr.yield %x : f32
  }
}
// CHECK: error: rrexpr.yield needs values of (ui32), not (f32)

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %r = rrexpr.for %j = %i to %i step %i iter_args(%a = %i) -> (ui32) : ui32 {
    %b = rrexpr.neg %a : ui32
  }
}
// CHECK: error: {{.*}}must end in a terminator

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %r = rrexpr.for %j = %i to %i step %i iter_args(%a = %i) -> (ui32) : ui32 {
    rrexpr.yield %r : ui32
  }
}
// CHECK: error: rrexpr.yield uses a value that is not defined before it

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  "rrexpr.for"(%i, %i, %i) ({
    rrexpr.yield
  }) : (ui32, ui32, ui32) -> ()
}
// CHECK: error: rrexpr.for needs a body with arguments of (ui32), not ()

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  rrexpr.yield
}
// CHECK: error: rrexpr.yield: 'rrexpr.yield' expects parent op 'rrexpr.for'

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %c = rrexpr.cmp eq, %i, %i : ui32
  %x = rrexpr.constant 1.0 : f32
  %r = scf.if %c -> (ui32) {
    scf.yield %i : ui32
  } else {
    scf.yield %x : f32
  }
}
// CHECK: error: scf.yield needs values of (ui32), not (f32)

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %c = rrexpr.cmp eq, %i, %i : ui32
  %r = scf.if %c -> (ui32) {
    scf.yield %i : ui32
  }
}
// CHECK: error: scf.if has results, so it needs an else region

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %c = rrexpr.cmp eq, %i, %i : ui32
  %r = scf.while (%a = %i) : (ui32) -> ui32 {
    scf.condition(%c) %a : ui32
  } do {
  ^bb0(%b: ui32):
    scf.yield
  }
}
// CHECK: error: scf.yield needs values of (ui32), not ()

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %c = rrexpr.cmp eq, %i, %i : ui32
  %r = scf.while (%a = %i) : (ui32) -> ui32 {
    scf.condition(%c)
  } do {
  ^bb0(%b: ui32):
    scf.yield %b : ui32
  }
}
// CHECK: error: scf.condition needs values of (ui32), not ()

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  rrexpr.for %j = %i to %i step %i : ui32 {
    %t = rrexpr.alloc_lds count 4 : !rrexpr.ptr<f32, lds>
  }
}
// CHECK: error: rrexpr.alloc_lds belongs at the kernel's top level

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %t = rrexpr.alloc_lds count 4 : !rrexpr.ptr<f32>
}
// CHECK: error: rrexpr.alloc_lds gives a pointer to LDS

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %t = rrexpr.alloc_lds count 0 : !rrexpr.ptr<f32, lds>
}
// CHECK: error: rrexpr.alloc_lds needs a count of at least 1

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %t = rrexpr.alloc_lds count 4 align 12 : !rrexpr.ptr<f32, lds>
}
// CHECK: error: rrexpr.alloc_lds cannot align to 12 bytes

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %t = rrexpr.command_arg "t" : !rrexpr.ptr<f32, lds>
}
// CHECK: error: rrexpr.command_arg cannot point to LDS

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %t = rrexpr.alloc_lds count 4 : !rrexpr.ptr<f32, lds>
  %g = rrexpr.reinterpret %t : !rrexpr.ptr<f32, lds> to !rrexpr.ptr<f32>
}
// CHECK: error: rrexpr.reinterpret cannot make !rrexpr.ptr<f32>, which has 64 bits, from 32 bits

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui8>
  %v = rrexpr.constant 1 : ui8
  %o = rrexpr.atomic add, %v, %p[%i] : !rrexpr.ptr<ui8>, ui32
}
// CHECK: error: rrexpr.atomic add needs a number of 32 or 64 bits

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<f32>
  %v = rrexpr.constant 1 : f32
  %o = rrexpr.atomic or, %v, %p[%i] : !rrexpr.ptr<f32>, ui32
}
// CHECK: error: rrexpr.atomic or needs an integer of 32 or 64 bits

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<f16>
  %v = rrexpr.constant 1 : f16
  %o = rrexpr.compare_and_swap %v, %v, %p[%i] : !rrexpr.ptr<f16>, ui32
}
// CHECK: error: rrexpr.compare_and_swap needs an element of 32 or 64 bits

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  %c = rrexpr.cmp eq, %i, %i : ui32
  %r = rrexpr.workgroup_reduce add, %c : i1
}
// CHECK: error: rrexpr.workgroup_reduce is not defined on i1

// -----
rrexpr.kernel @k workgroup_size [64, 1, 1] {
  %i = rrexpr.workitem_id x : ui32
  "rrexpr.barrier"(%i) : (ui32) -> ()
}
// CHECK: error: rrexpr.barrier does not take 1 operands
