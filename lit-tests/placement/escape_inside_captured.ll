; What a captured variable points to reaches the workers too.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='call {{.*}}_shared('
; CHECK-DAG: @holder = internal addrspace(3) global [8 x i8] undef
; CHECK-DAG: @held = internal addrspace(3) global [4 x i8] undef
; CHECK: %apart = alloca [4 x i8]

define internal void @sequential() {
  %holder = call ptr @__kmpc_alloc_shared(i64 8)
  %held = call ptr @__kmpc_alloc_shared(i64 4)
  %apart = call ptr @__kmpc_alloc_shared(i64 4)
  store i32 1, ptr %apart
  store ptr %held, ptr %holder
  call void @in_parallel(ptr %holder)
  call void @__kmpc_free_shared(ptr %apart, i64 4)
  call void @__kmpc_free_shared(ptr %held, i64 4)
  call void @__kmpc_free_shared(ptr %holder, i64 8)
  ret void
}
