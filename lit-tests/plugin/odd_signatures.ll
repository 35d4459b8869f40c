; A function with a runtime name and another signature is not the runtime's.
; RUN: opt -S %s > %t.before
; RUN: %opt -S -passes=openmp-offload %s | diff - %t.before

declare i32 @__kmpc_alloc_shared()
declare i64 @__kmpc_free_shared(float)
declare void @__kmpc_target_init()
declare void @__kmpc_parallel_51(ptr)
@__kmpc_get_shared_variables = global i32 0

define void @kernel() "kernel" {
  call void @__kmpc_target_init()
  call i32 @__kmpc_alloc_shared()
  call ptr @__kmpc_alloc_shared(i64 4)
  call i64 @__kmpc_free_shared(float 1.0)
  call void @__kmpc_parallel_51(ptr @kernel)
  ret void
}
