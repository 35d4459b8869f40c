; What the hand-written tests share. RUN lines put this file in front of the test and name the triple.
%Configuration = type { i8, i8, i8, i32, i32, i32, i32, i32, i32 }
%Environment = type { %Configuration, ptr, ptr }

@generic = weak_odr protected constant %Environment { %Configuration { i8 1, i8 1, i8 1, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }
@spmd = weak_odr protected constant %Environment { %Configuration { i8 0, i8 1, i8 2, i32 1, i32 128, i32 0, i32 0, i32 0, i32 0 }, ptr null, ptr null }

; A pointer that is stored here may reach any thread until it is freed.
@mailbox = external global ptr

declare i32 @__kmpc_target_init(ptr, ptr)
declare align 16 ptr @__kmpc_alloc_shared(i64)
declare void @__kmpc_free_shared(ptr, i64)
declare void @__kmpc_parallel_51(ptr, i32, i32, i32, i32, ptr, ptr, ptr, i64)
declare void @__kmpc_get_shared_variables(ptr)
declare i32 @__kmpc_get_hardware_thread_id_in_block()

; Opens a parallel region that captures %variable, and reads and writes its first byte.
define internal void @in_parallel(ptr %variable) {
  %captures = alloca [1 x ptr]
  store ptr %variable, ptr %captures
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @increment, ptr @increment_wrapper, ptr %captures, i64 1)
  ret void
}

define internal void @increment(ptr %global_id, ptr %bound_id, ptr %variable) {
  %old = load volatile i8, ptr %variable
  %new = add i8 %old, 1
  store volatile i8 %new, ptr %variable
  ret void
}

define internal void @increment_wrapper(i16 %level, i32 %thread) {
  %place = alloca ptr
  call void @__kmpc_get_shared_variables(ptr %place)
  %captures = load ptr, ptr %place
  %variable = load ptr, ptr %captures
  call void @increment(ptr null, ptr null, ptr %variable)
  ret void
}
