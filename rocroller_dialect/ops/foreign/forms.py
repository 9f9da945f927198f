"""The custom forms of MLIR 22 that xDSL lacks, or knows only in part. `formats.py` explains the notation."""

from .formats import Form

_FASTMATH = "(? fastmath #fastmath:#arith.fastmath<…> ?)"
_OVERFLOW = "(? overflow #overflowFlags:#arith.overflow<…> ?)"
_CAST = Form("%source:S {} : !S to !T", "T")
_PLACE = "%base:M [ %indices*:index ]"
_TRIPLE = "in ( %{0}_x:T , %{0}_y:T , %{0}_z:T )"
_VIEW_SEGMENTS = "source offsets sizes strides"


def _each(dialect: str, names: str, form: Form) -> dict[str, Form]:
    return {f"{dialect}.{name}": form for name in names.split()}


# fmt: off
_ARITH = {
    "arith.constant": Form("{} @constant:T", "T"),
    **_each("arith", "divsi divui shrsi shrui", Form("%a:T , %b:T exact=isExact {} : !T", "T")),
    **_each("arith", "bitcast extsi extui fptosi fptoui index_cast index_castui sitofp uitofp", _CAST),
    "arith.trunci": Form(f"%source:S {_OVERFLOW} {{}} : !S to !T", "T"),
    **_each("arith", "extf truncf",
            Form(f"%source:S (? #roundingmode:rounding_mode ?) {_FASTMATH} {{}} : !S to !T", "T")),
    "arith.remf": Form(f"%a:T , %b:T {_FASTMATH} {{}} : !T", "T"),
    "arith.cmpi": Form("#predicate:integer_predicate , %a:T , %b:T {} : !T", "truths(T)"),
    "arith.cmpf": Form(f"#predicate:float_predicate , %a:T , %b:T {_FASTMATH} {{}} : !T", "truths(T)"),
    "arith.select": Form("%condition:C , %a:T , %b:T {} : @bind:C:i1 !T (? , @bind:C:T !T ?)", "T"),
    "arith.addui_extended": Form("%a:T , %b:T {} : !T , !C", "T C"),
    **_each("math", "isfinite isinf isnan isnormal", Form(f"%a:T {_FASTMATH} {{}} : !T", "truths(T)")),
    "math.erfc": Form(f"%a:T {_FASTMATH} {{}} : !T", "T"),
    "math.clampf": Form(f"%a:T to [ %low:T , %high:T ] {_FASTMATH} {{}} : !T", "T"),
}

_INDEX = {
    **_each("index", "add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu shl shrs shru "
            "and or xor", Form("%a:index , %b:index {}", "index")),
    **_each("index", "casts castu", _CAST),
    "index.cmp": Form("#pred:#index<cmp_predicate…> ( %a:index , %b:index ) {}", "i1"),
    "index.constant": Form("{} #value:index", "index"),
    "index.bool.constant": Form("{} #value:i1", "i1"),
    "index.sizeof": Form("{}", "index"),
}

_AFFINE = {
    **_each("affine", "apply min max", Form("@applied:map {}", "index")),
    "affine.load": Form("%base:M @subscripts:indices {} : !M", "element(M)"),
    "affine.store": Form("%value:element(M) , %base:M @subscripts:indices {} : !M"),
    "affine.vector_load": Form("%base:M @subscripts:indices {} : !M , !V", "V"),
    "affine.vector_store": Form("%value:V , %base:M @subscripts:indices {} : !M , !V"),
    "affine.delinearize_index": Form("%linear:index into @mixed:basis:() {} : !R*", "R"),
    "affine.linearize_index": Form(
        "disjoint=disjoint [ %indices*:index ] by @mixed:basis:() {} : !R", "R", "indices basis"),
    "affine.for": Form(
        "@counter = @bound:lowerBoundMap:max to @bound:upperBoundMap:min (? step #step:index ?) @default:step:1:index "
        "(? iter_args @carried:inits ?) @region:affine.yield {}", "inits", "lowerBoundMap upperBoundMap inits"),
    "affine.if": Form("@applied:condition @result_types:R @region:affine.yield @else_region:affine.yield {}", "R"),
    "affine.yield": Form("{} %values*:T (? : !T* ?)"),
}

_SCF = {
    "scf.for": Form(
        "unsigned=unsignedCmp @counter = %low:T to %high:T step %step:T (? iter_args @carried:inits ?) "
        "@bind:T:index (? : !T @counter_type:T ?) @region:scf.yield {}", "inits"),
    "scf.index_switch": Form("%index:index {} (? -> !R* ?) @cases:scf.yield", "R"),
}

_MEMREF = {
    **_each("memref", "cast memory_space_cast", _CAST),
    "memref.copy": Form("%source:S , %target:T {} : !S to !T"),
    "memref.load": Form(f"{_PLACE} {{}} : !M", "element(M)"),
    "memref.store": Form(f"%value:element(M) , {_PLACE} {{}} : !M"),
    "memref.atomic_rmw": Form(f"#kind:atomic_kind %value:T , {_PLACE} {{}} : ( !T , !M ) -> !R", "R"),
    "memref.assume_alignment": Form("%base:M , #alignment:i32 {} : !M", "M"),
    "memref.expand_shape": Form(
        "%source:S #reassociation:attribute output_shape @mixed:output_shape {} : !S into !T", "T"),
    "memref.subview": Form(
        "%source:S @mixed:offsets @mixed:sizes @mixed:strides {} : !S to !T", "T", _VIEW_SEGMENTS),
    "memref.reinterpret_cast": Form(
        "%source:S to offset : @mixed:offsets , sizes : @mixed:sizes , strides : @mixed:strides {} : !S to !T",
        "T", _VIEW_SEGMENTS),
    "memref.global": Form(
        "(? #sym_visibility:string ?) constant=constant #sym_name:symbol : #type:type (? = @initial_value ?) {}"),
}

_VECTOR = {
    **_each("vector", "broadcast bitcast shape_cast extract_strided_slice", _CAST),
    "vector.insert_strided_slice": Form("%part:S , %whole:T {} : !S into !T", "T"),
    "vector.load": Form(f"{_PLACE} {{}} : !M , !V", "V"),
    "vector.store": Form(f"%value:V , {_PLACE} {{}} : !M , !V"),
    "vector.maskedload": Form(f"{_PLACE} , %mask:K , %otherwise:V {{}} : !M , !K , !V into !R", "R"),
    "vector.maskedstore": Form(f"{_PLACE} , %mask:K , %value:V {{}} : !M , !K , !V"),
    "vector.transfer_read": Form(
        f"{_PLACE} , %padding:element(M) (? , %mask:K ?) {{}} : !M , !V @transfer_defaults:M:V:K",
        "V", "base indices padding mask"),
    "vector.transfer_write": Form(
        f"%value:V , {_PLACE} (? , %mask:K ?) {{}} : !V , !M @transfer_defaults:M:V:K",
        "tensor", "value base indices mask"),
    "vector.create_mask": Form("%sizes*:index {} : !K", "K"),
    "vector.constant_mask": Form("#mask_dim_sizes:integers {} : !K", "K"),
    "vector.step": Form("{} : !V", "V"),
    "vector.extract": Form("%whole:V @mixed:position {} : !T from !V", "T"),
    "vector.insert": Form("%part:T , %whole:V @mixed:position {} : !T into !V", "V"),
    "vector.from_elements": Form("%elements*:element(V) {} : !V", "V"),
    "vector.to_elements": Form("%whole:V {} : !V @elements_of:V:R", "R"),
    "vector.reduction": Form(
        f"#kind:#vector.kind<…> , %whole:V (? , %start:T ?) {_FASTMATH} {{}} : !V into !T", "T"),
    "vector.print": Form(
        "(? %value:T : !T ?) (? str #stringLiteral:string ?) (? punctuation #punctuation:#vector.punctuation<…> ?) {}"),
}

_GPU = {
    "gpu.module": Form(
        "#sym_name:symbol (? < #offloadingHandler:attribute > ?) @optional_list:targets @keyword_attributes @block"),
    "gpu.func": Form("#sym_name:symbol @gpu_signature @keyword_attributes @region"),
    **_each("gpu", "return yield", Form("{} %values*:T (? : !T* ?)")),
    **_each("gpu", "thread_id block_id global_id block_dim grid_dim",
            Form("#dimension:#gpu<dim…> (? upper_bound #upper_bound:index ?) {}", "index")),
    **_each("gpu", "lane_id subgroup_id subgroup_size num_subgroups",
            Form("(? upper_bound #upper_bound:index ?) {} (? : index ?)", "index")),
    "gpu.barrier": Form("{}"),
    "gpu.shuffle": Form("#mode:#gpu<shuffle_mode…> %value:T , %offset:i32 , %width:i32 {} : !T", "T i1"),
    "gpu.subgroup_reduce": Form(
        "#op:#gpu<all_reduce_op…> %value:T uniform=uniform "
        "(? cluster ( size = #cluster_size:i32 (? , stride = #cluster_stride:i32 ?) ) ?) {} : @function_type:T:R", "R"),
    "gpu.all_reduce": Form(
        "(? #op:#gpu<all_reduce_op…> ?) %value:T uniform=uniform @region {} : @function_type:T:R", "R"),
    "gpu.printf": Form("#format:string {} (? , %values*:T : !T* ?)"),
    "gpu.launch_func": Form(
        f"@token #kernel:attribute blocks {_TRIPLE.format('grid')} threads {_TRIPLE.format('block')} "
        "@bind:T:index (? : !T ?) (? dynamic_shared_memory_size %bytes:i32 ?) (? args @typed_operands:args ?) {}",
        "token", "awaited grid_x grid_y grid_z block_x block_y block_z cluster_x cluster_y cluster_z bytes args queue"),
    "gpu.wait": Form("@token {}", "token"),
    "gpu.alloc": Form(
        "@token host_shared=hostShared ( %sizes*:index ) (? [ %symbols*:index ] ?) {} : !M",
        "M token", "awaited sizes symbols"),
    "gpu.dealloc": Form("@token %base:M {} : !M", "token"),
    "gpu.memcpy": Form("@token %target:T , %source:S {} : !T , !S", "token"),
    "gpu.memset": Form("@token %target:M , %value:T {} : !M , !T", "token"),
    **_each("gpu", "host_register host_unregister", Form("%base:M {} : !M")),
}

_AMDGPU = {
    "amdgpu.lds_barrier": Form("{}"),
    "amdgpu.mfma": Form(
        "@matrix_shape %a:A * %b:B + %c:C {} blgp = #blgp:#amdgpu<mfma_perm_b…> : !A , !B , !C", "C"),
    "amdgpu.wmma": Form("@matrix_shape %a:A * %b:B + %c:C {} : !A , !B , !C", "C"),
}
# fmt: on

FORMS = _ARITH | _INDEX | _AFFINE | _SCF | _MEMREF | _VECTOR | _GPU | _AMDGPU
