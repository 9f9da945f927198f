// RUN: rr-opt %s --split-input-file --verify-diagnostics -p rr-replace-kernel-args | filecheck %s

// Each argument is aligned to its size, and a narrow one has a word to itself. One load serves each name.
// CHECK-LABEL: @layout
// CHECK: rrexpr.define_arg "flag" = %flag offset 0 : ui8
// CHECK-NEXT: rrexpr.define_arg "p" = %p offset 8 :
// CHECK-NEXT: rrexpr.define_arg "n" = %n offset 16 : ui32
// CHECK-NEXT: } execute {
// CHECK-NEXT: %[[N:.*]] = rrexpr.load_kernarg offset 16 {comment = "first; second"} : ui32
// CHECK-NEXT: %[[P:.*]] = rrexpr.load_kernarg offset 8 :
// CHECK-NEXT: rrexpr.store %[[N]], %[[P]][%[[N]]]
rrexpr.kernel @layout workgroup_size [64, 1, 1] launch {
  %flag = rrexpr.command_arg "flag" : ui8
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "flag" = %flag : ui8
  rrexpr.define_arg "p" = %p : !rrexpr.ptr<ui32>
  rrexpr.define_arg "n" = %n : ui32
} execute {
  %first = rrexpr.kernel_arg "n" {comment = "first"} : ui32
  %out = rrexpr.kernel_arg "p" : !rrexpr.ptr<ui32>
  %second = rrexpr.kernel_arg "n" {comment = "second"} : ui32
  rrexpr.store %first, %out[%second] : !rrexpr.ptr<ui32>, ui32
}

// -----

// It stays: an offset that is given, a `kernel_arg` that the host reads, and a `command_arg`.
// CHECK-LABEL: @near_misses
// CHECK: rrexpr.define_arg "n" = %n offset 32 : ui32
// CHECK-NEXT: %again = rrexpr.kernel_arg "n"
// CHECK-NEXT: rrexpr.define_arg "copy" = %again offset 36 : ui32
// CHECK-NEXT: } execute {
// CHECK-NEXT: %p = rrexpr.command_arg "p"
// CHECK-NEXT: %v = rrexpr.load_kernarg offset 36
rrexpr.kernel @near_misses workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "n" = %n offset 32 : ui32
  %again = rrexpr.kernel_arg "n" : ui32
  rrexpr.define_arg "copy" = %again : ui32
} execute {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %v = rrexpr.kernel_arg "copy" : ui32
  rrexpr.store %v, %p[%v] : !rrexpr.ptr<ui32>, ui32
}

// A function has no kernarg segment.
// CHECK-LABEL: @function
// CHECK-NEXT: rrexpr.kernel_arg "n"
func.func @function() -> ui32 {
  %v = rrexpr.kernel_arg "n" : ui32
  func.return %v : ui32
}

// -----

// A load within a loop cannot serve the code after it.
// CHECK-LABEL: @in_a_loop
// CHECK: rrexpr.for
// CHECK-NEXT: %inner = rrexpr.load_kernarg offset 0
// CHECK-NEXT: rrexpr.store %inner
// CHECK: %outer = rrexpr.load_kernarg offset 0
rrexpr.kernel @in_a_loop workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui32
  rrexpr.define_arg "n" = %n : ui32
} execute {
  %p = rrexpr.command_arg "p" : !rrexpr.ptr<ui32>
  %one = rrexpr.constant 1 : ui32
  %t = rrexpr.workitem_id x : ui32
  rrexpr.for %i = %one to %t step %one : ui32 {
    %inner = rrexpr.kernel_arg "n" : ui32
    rrexpr.store %inner, %p[%i] : !rrexpr.ptr<ui32>, ui32
    rrexpr.yield
  }
  %outer = rrexpr.kernel_arg "n" : ui32
  rrexpr.store %outer, %p[%t] : !rrexpr.ptr<ui32>, ui32
}

// -----

// CHECK: error: kernel argument 'n' at offset 4 is misaligned or overlaps another
rrexpr.kernel @misaligned workgroup_size [64, 1, 1] launch {
  %n = rrexpr.command_arg "n" : ui64
  rrexpr.define_arg "n" = %n offset 4 : ui64
} execute {
}
