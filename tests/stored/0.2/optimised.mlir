builtin.module {
  rrexpr.kernel @transpose workgroup_size [16, 8, 1] max_workgroups [256, 256, 1] launch {
    %src = rrexpr.command_arg "src" : !rrexpr.ptr<f32>
    %dst = rrexpr.command_arg "dst" : !rrexpr.ptr<f32>
    %rows = rrexpr.command_arg "rows" in [1, 4096] : ui32
    %cols = rrexpr.command_arg "cols" in [1, 4096] : ui32
    rrexpr.define_arg "src_0" = %src offset 0 : !rrexpr.ptr<f32>
    %0 = rrexpr.reinterpret %src : !rrexpr.ptr<f32> to ui64
    %1 = rrexpr.convert %cols : ui32 to ui64
    %2 = rrexpr.constant 5 : ui32
    %3 = rrexpr.shl %1, %2 : ui64, ui32
    %4 = rrexpr.add %0, %3 : ui64
    rrexpr.define_arg "src_plus_cols_times_32" = %4 offset 8 : ui64
    %5 = rrexpr.assume_noalias %dst : !rrexpr.ptr<f32>
    %6 = rrexpr.reinterpret %5 : !rrexpr.ptr<f32> to ui64
    rrexpr.define_arg "dst" = %6 offset 16 : ui64
    rrexpr.define_arg "rows_3" = %rows offset 24 : ui32
    rrexpr.define_arg "cols_4" = %cols offset 28 : ui32
    %7 = rrexpr.reinterpret %dst : !rrexpr.ptr<f32> to ui64
    %8 = rrexpr.sub %7, %0 : ui64
    %9 = rrexpr.constant 4294967295 : ui32
    %10 = rrexpr.add %rows, %9 : ui32
    %11 = rrexpr.mul %10, %cols : ui32
    %12 = rrexpr.constant 2 : ui32
    %13 = rrexpr.shl %11, %12 : ui32, ui32
    %14 = rrexpr.constant 16384 : ui32
    %15 = rrexpr.add %13, %14 : ui32
    %16 = rrexpr.convert %15 : ui32 to ui64
    %17 = rrexpr.cmp ge, %8, %16 : ui64
    %18 = rrexpr.sub %0, %7 : ui64
    %19 = rrexpr.add %cols, %9 : ui32
    %20 = rrexpr.mul %19, %rows : ui32
    %21 = rrexpr.add %rows, %20 : ui32
    %22 = rrexpr.shl %21, %12 : ui32, ui32
    %23 = rrexpr.constant 60 : ui32
    %24 = rrexpr.add %22, %23 : ui32
    %25 = rrexpr.convert %24 : ui32 to ui64
    %26 = rrexpr.cmp ge, %18, %25 : ui64
    %27 = rrexpr.and %17, %26 : i1
    %28 = rrexpr.constant 0 : ui32
    %29 = rrexpr.select %27, %9, %28 : ui32
    rrexpr.define_arg "dst_src_etc_test" = %29 offset 32 : ui32
    %30 = rrexpr.shl %cols, %12 : ui32, ui32
    rrexpr.define_arg "cols_times_4" = %30 offset 36 : ui32
    %31 = rrexpr.shl %rows, %12 : ui32, ui32
    rrexpr.define_arg "rows_times_4" = %31 offset 40 : ui32
    %32 = rrexpr.constant 16 : ui32
    %33 = rrexpr.max %rows, %32 : ui32
    %34 = rrexpr.constant 4294967280 : ui32
    %35 = rrexpr.add %33, %34 : ui32
    rrexpr.define_arg "max_rows_16_minus_16" = %35 offset 44 : ui32
    rrexpr.define_arg "dst_9" = %dst offset 48 : !rrexpr.ptr<f32>
    %36 = rrexpr.constant 15 : ui32
    %37 = rrexpr.add %cols, %36 : ui32
    %38 = rrexpr.div %37, %32 : ui32
    %39 = rrexpr.constant 1 : ui32
    rrexpr.workgroups %38, %39, %39 : ui32
  } execute {
    %40 = rrexpr.workitem_id x : ui32
    %41 = rrexpr.workitem_id y : ui32
    %42 = rrexpr.workgroup_id x : ui32
    %rows_1 = rrexpr.load_kernarg offset 24 : ui32
    %cols_1 = rrexpr.load_kernarg offset 28 : ui32
    %43 = rrexpr.constant 16 : ui32
    %44 = rrexpr.constant 4 : ui32
    %45 = rrexpr.shl %42, %44 : ui32, ui32
    %46 = rrexpr.alloc_lds count 272 align 4 : !rrexpr.ptr<f32, lds>
    %47 = rrexpr.constant 0 : ui32
    %48 = rrexpr.constant 8 : ui32
    %49 = rrexpr.add %40, %45 : ui32
    %50 = rrexpr.cmp lt, %49, %cols_1 : ui32
    %51 = rrexpr.constant 2 : ui32
    %52 = rrexpr.load_kernarg offset 0 : !rrexpr.ptr<f32>
    %53 = rrexpr.reinterpret %52 : !rrexpr.ptr<f32> to ui64
    %54 = rrexpr.reinterpret %46 : !rrexpr.ptr<f32, lds> to ui32
    %55 = rrexpr.constant 68 : ui32
    %56 = rrexpr.mul %41, %55 : ui32
    %57 = rrexpr.shl %40, %51 : ui32, ui32
    %58 = rrexpr.add %56, %57 : ui32
    %59 = rrexpr.add %58, %54 : ui32
    %60 = rrexpr.reinterpret %59 : ui32 to !rrexpr.ptr<f32, lds>
    %61 = rrexpr.add %41, %48 : ui32
    %62 = rrexpr.constant 544 : ui32
    %63 = rrexpr.add %59, %62 : ui32
    %64 = rrexpr.reinterpret %63 : ui32 to !rrexpr.ptr<f32, lds>
    %65 = rrexpr.load_kernarg offset 48 : !rrexpr.ptr<f32>
    %66 = rrexpr.load_kernarg offset 16 : ui64
    %67 = rrexpr.load_kernarg offset 36 : ui32
    %68 = rrexpr.constant 6 : ui32
    %69 = rrexpr.shl %42, %68 : ui32, ui32
    %70 = rrexpr.add %57, %69 : ui32
    %71 = rrexpr.load_kernarg offset 8 : ui64
    %72 = rrexpr.load_kernarg offset 44 : ui32
    %73 = rrexpr.constant 24 : ui32
    %74 = rrexpr.mul %40, %55 : ui32
    %75 = rrexpr.load_kernarg offset 40 : ui32
    %76 = rrexpr.load_kernarg offset 32 : ui32
    %77 = rrexpr.cmp ne, %76, %47 : ui32
    scf.if %77 {
      %78 = rrexpr.mul %41, %67 : ui32
      %79 = rrexpr.add %78, %70 : ui32
      %80 = rrexpr.convert %79 : ui32 to ui64
      %81 = rrexpr.add %53, %80 : ui64
      %82 = rrexpr.reinterpret %81 : ui64 to !rrexpr.ptr<f32>
      %83 = rrexpr.cmp lt, %41, %rows_1 : ui32
      %84 = rrexpr.and %83, %50 : i1
      %85 = rrexpr.load %82[%47] if %84 : !rrexpr.ptr<f32>, ui32
      %86 = rrexpr.add %71, %80 : ui64
      %87 = rrexpr.reinterpret %86 : ui64 to !rrexpr.ptr<f32>
      %88 = rrexpr.cmp lt, %61, %rows_1 : ui32
      %89 = rrexpr.and %88, %50 : i1
      %90 = rrexpr.load %87[%47] if %89 : !rrexpr.ptr<f32>, ui32
      %91, %92 = rrexpr.for %93 = %47 to %rows_1 step %43 iter_args(%94 = %85, %95 = %90) -> (f32, f32) : ui32 {
        %96 = rrexpr.add %93, %41 : ui32
        %97 = rrexpr.cmp lt, %96, %rows_1 : ui32
        %98 = rrexpr.and %97, %50 : i1
        rrexpr.store %94, %60[%47] if %98 : !rrexpr.ptr<f32, lds>, ui32
        %99 = rrexpr.add %93, %61 : ui32
        %100 = rrexpr.cmp lt, %99, %rows_1 : ui32
        %101 = rrexpr.and %100, %50 : i1
        rrexpr.store %95, %64[%47] if %101 : !rrexpr.ptr<f32, lds>, ui32
        %102 = rrexpr.add %96, %43 : ui32
        %103 = rrexpr.assume %102 in [16, 4087] : ui32
        %104 = rrexpr.mul %103, %67 : ui32
        %105 = rrexpr.add %104, %70 : ui32
        %106 = rrexpr.convert %105 : ui32 to ui64
        %107 = rrexpr.add %53, %106 : ui64
        %108 = rrexpr.reinterpret %107 : ui64 to !rrexpr.ptr<f32>
        %109 = rrexpr.cmp lt, %103, %rows_1 : ui32
        %110 = rrexpr.and %109, %50 : i1
        %111 = rrexpr.cmp lt, %93, %72 : ui32
        %112 = rrexpr.and %111, %110 : i1
        %113 = rrexpr.load %108[%47] if %112 : !rrexpr.ptr<f32>, ui32
        %114 = rrexpr.add %96, %73 : ui32
        %115 = rrexpr.assume %114 in [24, 4095] : ui32
        %116 = rrexpr.mul %115, %67 : ui32
        %117 = rrexpr.add %116, %70 : ui32
        %118 = rrexpr.convert %117 : ui32 to ui64
        %119 = rrexpr.add %53, %118 : ui64
        %120 = rrexpr.reinterpret %119 : ui64 to !rrexpr.ptr<f32>
        %121 = rrexpr.cmp lt, %115, %rows_1 : ui32
        %122 = rrexpr.and %121, %50 : i1
        %123 = rrexpr.and %111, %122 : i1
        %124 = rrexpr.load %120[%47] if %123 : !rrexpr.ptr<f32>, ui32
        rrexpr.barrier
        %125 = rrexpr.add %93, %40 : ui32
        %126 = rrexpr.cmp lt, %125, %rows_1 : ui32
        %127 = rrexpr.shl %93, %51 : ui32, ui32
        %128 = rrexpr.add %127, %57 : ui32
        %129, %130 = scf.while (%131 = %41) : (ui32) -> (ui32, ui32) {
          %132 = rrexpr.cmp lt, %131, %43 : ui32
          %133 = rrexpr.assume %131 in [0, 15] : ui32
          %134 = rrexpr.add %133, %45 : ui32
          %135 = rrexpr.cmp lt, %134, %cols_1 : ui32
          %136 = rrexpr.and %132, %135 : i1
          %137 = rrexpr.and %136, %126 : i1
          scf.condition(%137) %133, %134 : ui32, ui32
        } do {
        ^bb0(%138: ui32, %139: ui32):
          %140 = rrexpr.shl %138, %51 : ui32, ui32
          %141 = rrexpr.add %140, %74 : ui32
          %142 = rrexpr.add %141, %54 : ui32
          %143 = rrexpr.reinterpret %142 : ui32 to !rrexpr.ptr<f32, lds>
          %144 = rrexpr.load %143[%47] : !rrexpr.ptr<f32, lds>, ui32
          %145 = rrexpr.mul %139, %75 : ui32
          %146 = rrexpr.add %145, %128 : ui32
          %147 = rrexpr.convert %146 : ui32 to ui64
          %148 = rrexpr.add %66, %147 : ui64
          %149 = rrexpr.reinterpret %148 : ui64 to !rrexpr.ptr<f32>
          %150 = rrexpr.atomic add, %144, %149[%47] : !rrexpr.ptr<f32>, ui32
          %151 = rrexpr.add %138, %48 : ui32
          scf.yield %151 : ui32
        }
        rrexpr.barrier
        rrexpr.yield %113, %124 : f32, f32
      }
    } else {
      %152 = rrexpr.reinterpret %65 : !rrexpr.ptr<f32> to ui64
      rrexpr.for %153 = %47 to %rows_1 step %43 : ui32 {
        %154 = rrexpr.add %153, %41 : ui32
        %155 = rrexpr.cmp lt, %154, %rows_1 : ui32
        %156 = rrexpr.and %155, %50 : i1
        %157 = rrexpr.mul %154, %67 : ui32
        %158 = rrexpr.add %157, %70 : ui32
        %159 = rrexpr.convert %158 : ui32 to ui64
        %160 = rrexpr.add %53, %159 : ui64
        %161 = rrexpr.reinterpret %160 : ui64 to !rrexpr.ptr<f32>
        %162 = rrexpr.load %161[%47] if %156 : !rrexpr.ptr<f32>, ui32
        rrexpr.store %162, %60[%47] if %156 : !rrexpr.ptr<f32, lds>, ui32
        %163 = rrexpr.add %153, %61 : ui32
        %164 = rrexpr.cmp lt, %163, %rows_1 : ui32
        %165 = rrexpr.and %164, %50 : i1
        %166 = rrexpr.mul %163, %67 : ui32
        %167 = rrexpr.add %166, %70 : ui32
        %168 = rrexpr.convert %167 : ui32 to ui64
        %169 = rrexpr.add %53, %168 : ui64
        %170 = rrexpr.reinterpret %169 : ui64 to !rrexpr.ptr<f32>
        %171 = rrexpr.load %170[%47] if %165 : !rrexpr.ptr<f32>, ui32
        rrexpr.store %171, %64[%47] if %165 : !rrexpr.ptr<f32, lds>, ui32
        rrexpr.barrier
        %172 = rrexpr.add %153, %40 : ui32
        %173 = rrexpr.cmp lt, %172, %rows_1 : ui32
        %174 = rrexpr.shl %153, %51 : ui32, ui32
        %175 = rrexpr.add %174, %57 : ui32
        %176, %177 = scf.while (%178 = %41) : (ui32) -> (ui32, ui32) {
          %179 = rrexpr.cmp lt, %178, %43 : ui32
          %180 = rrexpr.assume %178 in [0, 15] : ui32
          %181 = rrexpr.add %180, %45 : ui32
          %182 = rrexpr.cmp lt, %181, %cols_1 : ui32
          %183 = rrexpr.and %179, %182 : i1
          %184 = rrexpr.and %183, %173 : i1
          scf.condition(%184) %180, %181 : ui32, ui32
        } do {
        ^bb0(%185: ui32, %186: ui32):
          %187 = rrexpr.shl %185, %51 : ui32, ui32
          %188 = rrexpr.add %187, %74 : ui32
          %189 = rrexpr.add %188, %54 : ui32
          %190 = rrexpr.reinterpret %189 : ui32 to !rrexpr.ptr<f32, lds>
          %191 = rrexpr.load %190[%47] : !rrexpr.ptr<f32, lds>, ui32
          %192 = rrexpr.mul %186, %75 : ui32
          %193 = rrexpr.add %192, %175 : ui32
          %194 = rrexpr.convert %193 : ui32 to ui64
          %195 = rrexpr.add %152, %194 : ui64
          %196 = rrexpr.reinterpret %195 : ui64 to !rrexpr.ptr<f32>
          %197 = rrexpr.atomic add, %191, %196[%47] : !rrexpr.ptr<f32>, ui32
          %198 = rrexpr.add %185, %48 : ui32
          scf.yield %198 : ui32
        }
        rrexpr.barrier
      }
    }
  }
}

