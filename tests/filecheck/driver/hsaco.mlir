// REQUIRES: llvm-mc, ld.lld
// RUN: rr-opt %s -p 'rr-compile{target=gfx942}' -t hsaco -o %t.hsaco
// RUN: python -c "import sys; print(open(sys.argv[1], 'rb').read())" %t.hsaco | filecheck %s

// An ELF file whose metadata names the target and the kernel's descriptor.
// CHECK: \x7fELF
// CHECK-DAG: amdgcn-amd-amdhsa--gfx942
// CHECK-DAG: fill.kd
rrexpr.kernel @fill workgroup_size [64, 1, 1] {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %i = rrexpr.workitem_id x : ui32
  rrexpr.store %i, %p[%i] : !rrexpr.ptr<ui32>, ui32
}
