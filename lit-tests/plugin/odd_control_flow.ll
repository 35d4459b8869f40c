; Irreducible loops, and unreachable blocks with a site and with values that use themselves.
; RUN: %in-generic %s | %place -passes=openmp-offload 2>&1 | FileCheck %s
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; Each is live in the other's half of the loop.
; CHECK-DAG: @a = internal addrspace(3) global [64 x i8] undef
; CHECK-DAG: @b = internal addrspace(3) global [64 x i8] undef

define internal void @sequential() {
  %a = call ptr @__kmpc_alloc_shared(i64 64)
  %b = call ptr @__kmpc_alloc_shared(i64 64)
  %way = load i1, ptr @mailbox
  br i1 %way, label %left, label %right
left:
  call void @in_parallel(ptr %a)
  br i1 %way, label %right, label %exit
right:
  call void @in_parallel(ptr %b)
  br label %left
dead:
  %itself = getelementptr i8, ptr %itself, i64 1
  %size = add i64 %size, 1
  %never = call ptr @__kmpc_alloc_shared(i64 %size)
  %cast = bitcast ptr %cast to ptr
  %loaded = load ptr, ptr %cast
  store ptr %itself, ptr %never
  br label %dead
exit:
  call void @__kmpc_free_shared(ptr %b, i64 64)
  call void @__kmpc_free_shared(ptr %a, i64 64)
  ret void
}
