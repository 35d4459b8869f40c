; Pointers are followed into callees and back out. Code out of sight keeps them unless it promises not to.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global'
; CHECK: escapes through the call of 'unknown'{{.*}}noescape{{.*}}'to_unknown'
; CHECK-LABEL: define internal void @everyone()
; CHECK-DAG: %returned_and_kept = alloca
; CHECK-DAG: %to_promise = alloca
; CHECK-DAG: %to_runtime = alloca
; CHECK-DAG: %returned_and_sent = call
; CHECK-DAG: %to_unknown = call
; CHECK-DAG: %to_replaceable = call
; CHECK-DAG: %to_variadic = call

declare void @unknown(ptr)
declare void @promises(ptr nocapture)
declare void @__kmpc_for_static_init_4(ptr, i32, i32, ptr, ptr, ptr, ptr, i32, i32)

define internal ptr @identity(ptr %p) {
  ret ptr %p
}

define weak void @replaceable(ptr %p) {
  ret void
}

define internal void @variadic(...) {
  ret void
}

define internal void @everyone() {
  %returned_and_kept = call ptr @__kmpc_alloc_shared(i64 4)
  %to_promise = call ptr @__kmpc_alloc_shared(i64 4)
  %to_runtime = call ptr @__kmpc_alloc_shared(i64 4)
  %returned_and_sent = call ptr @__kmpc_alloc_shared(i64 4)
  %to_unknown = call ptr @__kmpc_alloc_shared(i64 4)
  %to_replaceable = call ptr @__kmpc_alloc_shared(i64 4)
  %to_variadic = call ptr @__kmpc_alloc_shared(i64 4)
  %kept = call ptr @identity(ptr %returned_and_kept)
  store i32 1, ptr %kept
  %sent = call ptr @identity(ptr %returned_and_sent)
  store ptr %sent, ptr @mailbox
  call void @promises(ptr %to_promise)
  call void @__kmpc_for_static_init_4(ptr null, i32 0, i32 34, ptr %to_runtime, ptr %to_runtime, ptr %to_runtime, ptr %to_runtime, i32 1, i32 1)
  call void @unknown(ptr %to_unknown)
  call void @replaceable(ptr %to_replaceable)
  call void (...) @variadic(ptr %to_variadic)
  call void @__kmpc_free_shared(ptr %to_variadic, i64 4)
  call void @__kmpc_free_shared(ptr %to_replaceable, i64 4)
  call void @__kmpc_free_shared(ptr %to_unknown, i64 4)
  call void @__kmpc_free_shared(ptr %returned_and_sent, i64 4)
  call void @__kmpc_free_shared(ptr %to_runtime, i64 4)
  call void @__kmpc_free_shared(ptr %to_promise, i64 4)
  call void @__kmpc_free_shared(ptr %returned_and_kept, i64 4)
  ret void
}
