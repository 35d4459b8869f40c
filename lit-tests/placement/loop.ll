; A site in a loop gets a slot only if each iteration frees it.
; RUN: %in-generic %s | %place -passes=offload-globalization 2>&1 | FileCheck %s
; CHECK: allocated again before it is freed{{.*}}'piled'
; CHECK: @freed = internal addrspace(3) global [4 x i8] undef
; CHECK: %piled = call

define internal void @sequential() {
  br label %loop
loop:
  %piled = call ptr @__kmpc_alloc_shared(i64 4)
  %freed = call ptr @__kmpc_alloc_shared(i64 4)
  call void @in_parallel(ptr %piled)
  call void @in_parallel(ptr %freed)
  call void @__kmpc_free_shared(ptr %freed, i64 4)
  br label %latch
latch:
  %again = load volatile i1, ptr @mailbox
  br i1 %again, label %loop, label %exit
exit:
  call void @__kmpc_free_shared(ptr %piled, i64 4)
  ret void
}
