; A helper of sequential and parallel code is copied: a slot for the team, and the stack in the nested region.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='call {{.*}}_shared('
; CHECK: @row = internal addrspace(3) global [64 x i8] undef
; CHECK: %row = alloca [64 x i8]
;
; RUN: %in-generic %s | %place -passes='offload-globalization<no-specialize>' 2>&1 | FileCheck %s --check-prefix=OFF --implicit-check-not='addrspace(3) global'
; OFF: runs both on one thread and on several
; OFF: %row = call ptr @__kmpc_alloc_shared(

define internal void @sequential() {
  call void @helper()
  call void @__kmpc_parallel_51(ptr null, i32 0, i32 1, i32 -1, i32 -1, ptr @region, ptr @wrapper, ptr null, i64 0)
  ret void
}

define internal void @region(ptr %global_id, ptr %bound_id) {
  call void @helper()
  ret void
}

define internal void @wrapper(i16 %level, i32 %thread) {
  call void @region(ptr null, ptr null)
  ret void
}

define internal void @helper() {
  %row = call ptr @__kmpc_alloc_shared(i64 64)
  call void @in_parallel(ptr %row)
  call void @__kmpc_free_shared(ptr %row, i64 64)
  ret void
}
