; Lifetimes come from the uses: the arms of a branch and the scope after them share bytes.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s --implicit-check-not='addrspace(3) global' --implicit-check-not='call {{.*}}_shared('
; CHECK: addrspace(3) global [64 x i8] undef

define internal void @sequential() {
  %left = call ptr @__kmpc_alloc_shared(i64 64)
  %right = call ptr @__kmpc_alloc_shared(i64 64)
  %later = call ptr @__kmpc_alloc_shared(i64 64)
  %way = load i1, ptr @mailbox
  br i1 %way, label %then, label %else
then:
  call void @in_parallel(ptr %left)
  br label %after
else:
  call void @in_parallel(ptr %right)
  br label %after
after:
  call void @in_parallel(ptr %later)
  call void @__kmpc_free_shared(ptr %later, i64 64)
  call void @__kmpc_free_shared(ptr %right, i64 64)
  call void @__kmpc_free_shared(ptr %left, i64 64)
  ret void
}
