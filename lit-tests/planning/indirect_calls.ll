; An indirect call keeps no pointer if none of its targets does. A table that others may write has unknown targets.
; RUN: %in-spmd %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: escapes through an indirect call{{.*}}'to_open_table'
; CHECK-DAG: %to_harmless = alloca
; CHECK-DAG: %to_mixed = call
; CHECK-DAG: %to_open_table = call

@harmless = internal constant [2 x ptr] [ptr @clear, ptr @set]
@mixed = internal constant [2 x ptr] [ptr @clear, ptr @publish]
@open = global ptr @set

define internal void @clear(ptr %p) {
  store i32 0, ptr %p
  ret void
}

define internal void @set(ptr %p) {
  store i32 1, ptr %p
  ret void
}

define internal void @publish(ptr %p) {
  store ptr %p, ptr @mailbox
  ret void
}

define internal void @everyone() {
  %to_harmless = call ptr @__kmpc_alloc_shared(i64 4)
  %to_mixed = call ptr @__kmpc_alloc_shared(i64 4)
  %to_open_table = call ptr @__kmpc_alloc_shared(i64 4)
  %index = load i64, ptr @mailbox
  %in_harmless = getelementptr ptr, ptr @harmless, i64 %index
  %first = load ptr, ptr %in_harmless
  call void %first(ptr %to_harmless)
  %in_mixed = getelementptr ptr, ptr @mixed, i64 %index
  %second = load ptr, ptr %in_mixed
  call void %second(ptr %to_mixed)
  %third = load ptr, ptr @open
  call void %third(ptr %to_open_table)
  call void @__kmpc_free_shared(ptr %to_open_table, i64 4)
  call void @__kmpc_free_shared(ptr %to_mixed, i64 4)
  call void @__kmpc_free_shared(ptr %to_harmless, i64 4)
  ret void
}
